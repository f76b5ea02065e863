"""Scoring checked documents with a model, and the trial that a model passes before it serves."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank.values.models import ModelCard, Scores
from reviewrank_service.cards import checked_card
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits
from reviewrank_service.models.features.documents import fingerprints
from reviewrank_service.models.features.rows import in_form
from reviewrank_service.models.learners.logistic import Logistic
from reviewrank_service.models.learners.review.scorer import ReviewScorer
from reviewrank_service.models.model import FIELD, Encoder, Model, Scorer, encoder_of
from reviewrank_service.parallel import map_parallel

_BLOCK_BYTES = 1 << 22
_BLOCK_ROWS = 1 << 13
# A scorer makes a dozen tables of a block's rows by labels.
_BLOCK_CELLS = 1 << 18
_DENSE_CELLS = 1 << 22


@dataclass(frozen=True, eq=False)
class ServedModel:
    card: ModelCard
    scorer: Scorer
    encoder: Encoder | None

    @classmethod
    def tried(cls, model: Model, encoders: Mapping[str, Encoder], limits: Limits) -> "ServedModel":
        """`model`, once it has scored a document as its card says that it does."""
        card = checked_card(model.card, len(model.card.labels), f"{FIELD}.card")
        limits.check("max_labels", len(card.labels), FIELD)
        limits.check("max_width", card.width, FIELD)
        served = cls(card, model.scorer, encoder_of(card, encoders))
        try:
            served.score(_trial_document(card), FIELD)
        except Exception as error:
            raise InvalidInput(FIELD, "the model cannot score what its card describes") from error
        return served

    def score(self, documents: Documents, field: str) -> Scores:
        card = self.card
        if not len(documents):
            return Scores(np.zeros((0, len(card.labels)), np.float32), card, np.zeros(0, np.int64))
        if (documents.kind == "text") != (card.input == "text"):
            wanted = "texts" if card.input == "text" else f"rows of {card.width} features"
            raise InvalidInput(field, f"the model takes {wanted}")
        if documents.width != card.width:
            cause = f"the model takes rows of {card.width} features, not {documents.width}"
            raise InvalidInput(f"{field}.{documents.kind}.width", cause)
        most_rows = min(_BLOCK_ROWS, _BLOCK_CELLS // len(card.labels) + 1)
        if card.input == "dense":
            most_rows = max(1, min(most_rows, _DENSE_CELLS // card.width))
        blocks = map_parallel(self._posteriors, documents.chunks(_BLOCK_BYTES, most_rows))
        posteriors = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
        fits = posteriors.shape == (len(documents), len(card.labels))
        if not (fits and posteriors.min() >= 0 and posteriors.max() <= 1):
            raise InvalidInput(FIELD, "the model does not give a probability for each label")
        return Scores(posteriors, card, fingerprints(documents, card.task == "review"))

    def _posteriors(self, block: Documents) -> NDArray[np.float32]:
        # A linear model reads either form as it is, several times faster than it is converted.
        if not isinstance(self.scorer, Logistic | ReviewScorer):
            block = in_form(block, self.card.input)
        return self.scorer.posteriors(block, self.encoder)


def _trial_document(card: ModelCard) -> Documents:
    if card.input == "text":
        return Documents(texts=Strings.of(["A trial document"]))
    one = np.ones(1, np.int32)
    return Documents(sparse=SparseRows(card.width, one, one - 1, one.astype(np.float32)))
