"""From a frame, the judgments and perhaps an earlier model to each answer's posteriors."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.documents import Documents
from reviewrank.values.models import BLANK
from reviewrank.values.training import TrainingJob
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.learners.coding.descriptions import Descriptions
from reviewrank_service.models.learners.coding.features import Features
from reviewrank_service.models.learners.coding.learner import fit_frame, frame_card, is_single_code
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.model import Encoder, Model, find_encoder
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.coding.frame import JudgedFrame
from reviewrank_service.rounds.coding.novelty import Novelty
from reviewrank_service.rounds.coding.prepared import CollectionFeatures
from reviewrank_service.rounds.coding.sample import FIRST_DRAWS
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.resemblance import resemble

# Examples and answers that the test of resemblance compares, of each.
_COMPARED = 1500


@dataclass(frozen=True, eq=False)
class Learnt:
    model: Model
    # Answers by codes. Where it could be done, an answer's own judgment was held out.
    posteriors: Floats
    # The judged answers for which it could not.
    in_sample: Integers
    # For each code: the sum of p(1 - p) over the examples, held out.
    example_information: Floats | float = 0.0


@dataclass(eq=False)
class Teacher:
    """What a round has to learn from."""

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

        name = "examples are alike", _digest(rows[outside]), *self._settings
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

    def learn(self, exclusive: bool, sampled: Flags) -> Learnt:
        """`sampled` marks those of the `judged` that are a random sample."""
        (rows, labels), collection = self.judged, self.inputs.collection
        taught = (rows >= collection.size) | self.learns
        rows, labels, sampled = rows[taught], labels[taught], sampled[taught]
        self.inputs.limits.check("max_examples", len(rows), "judgments.rows")
        method = self._by_the_paper if self.request.options.training == "paper" else self._fit
        if self.learns:
            return method(rows, labels, sampled, exclusive)
        name = "coding model", _digest(rows, labels, sampled), exclusive, *self._settings
        return collection.prepared(name, lambda: method(rows, labels, sampled, exclusive))

    def _fit(self, rows: Integers, labels: Integers, sampled: Flags, exclusive: bool) -> Learnt:
        collection, features, encoder = self.inputs.collection, self.features, self._encoder
        known, positives = (labels != UNKNOWN).sum(axis=0), (labels == YES).sum(axis=0)
        if len(rows) < FIRST_DRAWS and (lone := (positives == known) & (known > 0)).any():
            rows, labels, sampled = self._with_presumed(rows, labels, sampled, lone)
        prepared, taught, own = features.prepared, features.take(rows), rows < collection.size
        if taught.terms:
            size = 4 * taught.terms.matrix.shape[1] * labels.shape[1]
            self.inputs.limits.check("max_model_bytes", size, "collection.documents")
        # Random examples count a hair less, only so that the collection's own are held out first.
        weights = np.where(own, 1, np.where(sampled, 0.999, SETTINGS.foreign_weight))
        fitted = fit_frame(
            prepared.space, taught, labels, exclusive, frame=prepared.frame, sample_weight=weights
        )
        novelty = None
        if taught.words is not None and known.max() >= FIRST_DRAWS:
            novelty = Novelty.of(taught.words, positives / (known + 1))

        def score(block: Features, count: int) -> Floats:
            posteriors = fitted.scorer.read(block, count)
            return novelty.doubted(posteriors, block.words) if novelty else posteriors

        posteriors, held_own = np.concatenate(features.map(score)), own[fitted.rows]
        posteriors[rows[fitted.rows[held_own]]] = fitted.held_out[held_own]
        variances = fitted.held_out * (1 - fitted.held_out) * (labels[fitted.rows] != UNKNOWN)
        card = replace(
            frame_card(fitted, labels, sampled, collection.fingerprints(exact=False)[rows]),
            task="coding",
            labels=self.frame.names,
            input=self._form.kind,
            width=self._form.width,
            encoder=encoder.name if encoder else "",
            encoder_sha256=encoder.sha256 if encoder else "",
            examples=tuple(known.tolist()),
            positives=tuple(positives.tolist()),
        )
        model = Model(card, features.for_documents(fitted.scorer))
        in_sample = np.setdiff1d(rows[own], rows[fitted.rows])
        return Learnt(model, posteriors, in_sample, variances[~held_own].sum(axis=0))

    def _with_presumed(
        self, rows: Integers, labels: Integers, sampled: Flags, lone: Flags
    ) -> tuple[Integers, Integers, Flags]:
        """Some unjudged answers as a "no" to the `lone` codes, lest all seem to have them."""
        others = np.random.default_rng(0).integers(self.inputs.collection.size, size=FIRST_DRAWS)
        longer = np.union1d(rows, others)
        table = np.tile(np.where(lone, NO, UNKNOWN).astype(np.int8), (len(longer), 1))
        table[np.isin(longer, rows)] = labels
        return longer, table, np.isin(longer, rows[sampled])

    def _by_the_paper(
        self, rows: Integers, labels: Integers, sampled: Flags, exclusive: bool
    ) -> Learnt:
        inputs, options = self.inputs, self.request.options
        if not len(rows):
            raise InvalidInput("options.training", "the paper's learner needs examples")
        outside = rows >= inputs.collection.size
        job = TrainingJob(
            inputs.collection.take(rows),
            labels,
            labels=self.frame.names,
            picked=~sampled if sampled.any() else ~outside,
            exclusive=self.request.brief.exclusive,
            encoder=options.encoder,
            method="paper",
        )
        model = train(job, inputs.encoders, inputs.limits)
        scores = inputs.scored_by(ServedModel.tried(model, inputs.encoders, inputs.limits))
        return Learnt(model, scores.posteriors, rows[~outside])

    @cached_property
    def _encoder(self) -> Encoder | None:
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
        codes, seed, collection = (
            self.frame.codes,
            self.request.options.seed,
            self.inputs.collection,
        )
        if self._encoder and self._form.kind != "text":
            raise InvalidInput("options.encoder", "an encoder serves only to code texts")
        return CollectionFeatures.of(
            collection, Descriptions.of(codes), len(codes), self._encoder, seed
        )

    @cached_property
    def _form(self) -> Documents:
        """Any one answer."""
        return self.inputs.collection.take(np.zeros(1, np.int64))

    @property
    def _settings(self) -> tuple[object, ...]:
        options, encoder = self.request.options, self._encoder
        return self.frame.codes, options.seed, options.training, encoder and encoder.sha256


def _as_matrix(features: Features) -> Any:
    from scipy.sparse import csr_matrix

    if features.terms or features.vectors is None:
        return features.terms and features.terms.matrix
    centred = features.vectors - features.vectors.mean(axis=0, dtype=float)
    return csr_matrix(centred / (abs(centred).max(axis=0) + 1e-300), dtype=np.float32)


def _digest(*arrays: Integers | Flags) -> bytes:
    return xxhash.xxh3_128_digest(b"".join(array.tobytes() for array in arrays))
