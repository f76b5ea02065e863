"""What both workflows share: examples, a collection, and what people have said about it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from reviewrank import inputs
from reviewrank.inputs import DocumentsLike
from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.models import BLANK, Scores, TrainedModel

if TYPE_CHECKING:
    from reviewrank.client import Client


class Learner:
    """Keeps a model, and the collection's scores, in step with the labels."""

    def __init__(
        self,
        client: "Client",
        examples: DocumentsLike,
        answers: Integers,
        documents: DocumentsLike,
        **training: Any,
    ) -> None:
        self._client, self._training = client, training
        self._examples, self._answers = inputs.indexable(examples, "examples"), answers
        self._documents = inputs.indexable(documents)
        self.size = inputs.count(self._documents)
        if not self.size:
            raise inputs.invalid("documents", "there are none")
        self.model: TrainedModel
        self.scores: Scores
        self.train(np.zeros(0, np.int64), answers[:0])

    def train(self, rows: Integers, answers: Integers) -> None:
        """Train on the examples and on the `answers` given for these `rows`, then score."""
        known = (answers != UNKNOWN).any(axis=1)
        self.model = self._client.train(
            inputs.stack(self._examples, inputs.take(self._documents, rows[known])),
            np.concatenate([self._answers, answers[known]]),
            picked=np.arange(len(self._answers) + known.sum()) >= len(self._answers),
            **self._training,
        )
        self.scores = self._client.score(self._documents, self.model)

    def copies_of_examples(self) -> tuple[Integers, Integers]:
        """The first row of each text that is also an example's, and its answers. Yes wins."""
        known: dict[str, Integers] = {}
        if isinstance(self._examples, list | tuple) and isinstance(self._documents, list | tuple):
            for text, answers in zip(self._examples, self._answers, strict=True):
                known[text] = np.maximum(known.get(text, answers), answers)
        rows, found = [], []
        for row, text in enumerate(self._documents if known else ()):
            if text in known and self._has_content(row):
                rows.append(row)
                found.append(known.pop(text))
        return np.array(rows, np.int64), np.reshape(found, (len(rows), self._answers.shape[1]))

    def _has_content(self, row: int) -> bool:
        return self.scores.fingerprints is None or self.scores.fingerprints[row] != BLANK

    def checked_rows(self, rows: Any) -> Integers:
        positions = np.asarray(rows)
        if positions.ndim != 1 or (len(positions) and positions.dtype.kind not in "iu"):
            raise inputs.invalid("rows", "give a list of row positions")
        if (outside := (positions < 0) | (positions >= self.size)).any():
            raise inputs.invalid("rows", f"{positions[outside][0]} is not a row of the collection")
        return positions.astype(np.int64)
