"""What a round has to learn from, and what its examples are worth."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Integers
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.documents import Documents
from reviewrank.values.models import BLANK
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.learners.coding.descriptions import Descriptions
from reviewrank_service.models.learners.coding.features import Features
from reviewrank_service.models.learners.coding.learner import is_single_code
from reviewrank_service.models.model import Encoder, find_encoder
from reviewrank_service.rounds.coding.frame import JudgedFrame
from reviewrank_service.rounds.coding.prepared import CollectionFeatures
from reviewrank_service.rounds.coding.sample import FIRST_DRAWS
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.resemblance import resemble

# Examples and answers that the test of resemblance compares, of each.
_COMPARED = 1500


@dataclass(eq=False)
class Material:
    request: CodingRoundRequest
    inputs: RoundInputs
    frame: JudgedFrame

    @cached_property
    def judged(self) -> tuple[Integers, Integers]:
        """Answers and examples that have content and a verdict, and their labels."""
        rows, values = self.frame.standing.rows, self.frame.standing.values
        has_content = self.inputs.collection.fingerprints(exact=False)[rows] != BLANK
        kept = has_content & (values >= NO).any(axis=1)
        return rows[kept], np.maximum(values[kept], np.int8(UNKNOWN))

    @cached_property
    def learns(self) -> bool:
        """Whether the collection's own judgments teach the model."""
        has_examples = (self.judged[0] >= self.inputs.collection.size).any()
        return self.request.options.learn or not (has_examples or self.inputs.model)

    def random_examples(self, order: Integers) -> Integers:
        """The examples' labels, if they pass for a random sample of the lottery's answers."""
        (rows, labels), collection = self.judged, self.inputs.collection
        outside = rows >= collection.size
        # A model from elsewhere may have been trained on these very examples.
        if self.inputs.model or not outside.any() or not len(order):
            return labels[:0]

        def compare() -> bool:
            examples = np.random.default_rng(0).permutation(rows[outside])[:_COMPARED]
            both = np.sort(np.append(order[:_COMPARED], examples))
            matrix, inside = _as_matrix(self.features.take(both)), both < collection.size
            return resemble(matrix[inside], matrix[~inside], by_feature=True)

        name = "examples are alike", digest(rows[outside]), *self.settings
        return labels[outside] if collection.prepared(name, compare) else labels[:0]

    def is_exclusive(self, drawn: Integers) -> bool:
        """Whether each answer takes exactly one code. `drawn` is the lottery's sample."""
        (rows, labels), stated = self.judged, self.request.brief.exclusive
        if stated and (several := (labels == YES).sum(axis=1) > 1).any():
            raise InvalidInput("brief.exclusive", f"row {rows[several][0]} has several codes")
        if stated is not None:
            return stated and labels.shape[1] > 1
        sampled = rows >= self.inputs.collection.size
        if not sampled.any() and len(drawn) < FIRST_DRAWS:
            return bool(self.inputs.model and self.inputs.model.card.exclusive)
        if not self.learns and sampled.any():
            return is_single_code(labels[sampled], sampled[sampled])
        return is_single_code(labels, sampled if sampled.any() else np.isin(rows, drawn))

    @cached_property
    def encoder(self) -> Encoder | None:
        """An earlier model's, if it has one: a model file names only one."""
        name, earlier = self.request.options.encoder, self.inputs.model
        encoder = find_encoder(self.inputs.encoders, name, "options.encoder")
        if not (earlier and earlier.encoder):
            return encoder
        if encoder and encoder.name != earlier.encoder.name:
            raise InvalidInput("options.encoder", f"the model has {earlier.encoder.name!r}")
        return earlier.encoder

    @cached_property
    def features(self) -> CollectionFeatures:
        codes, collection = self.frame.codes, self.inputs.collection
        seed = self.request.options.seed
        if self.encoder and self.form.kind != "text":
            raise InvalidInput("options.encoder", "an encoder serves only to code texts")
        return CollectionFeatures.of(
            collection, Descriptions.of(codes), len(codes), self.encoder, seed
        )

    @cached_property
    def form(self) -> Documents:
        """Any one answer."""
        return self.inputs.collection.take(np.zeros(1, np.int64))

    @property
    def settings(self) -> tuple[object, ...]:
        options, encoder = self.request.options, self.encoder
        return self.frame.codes, options.seed, options.training, encoder and encoder.sha256


def _as_matrix(features: Features) -> Any:
    from scipy.sparse import csr_matrix

    if features.terms or features.vectors is None:
        return features.terms and features.terms.matrix
    centred = features.vectors - features.vectors.mean(axis=0, dtype=float)
    return csr_matrix(centred / (abs(centred).max(axis=0) + 1e-300), dtype=np.float32)


def digest(*arrays: Integers | Flags) -> bytes:
    return xxhash.xxh3_128_digest(b"".join(array.tobytes() for array in arrays))
