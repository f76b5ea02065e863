"""The default coding model's scorer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents
from reviewrank_service.models.learners.coding.calibrator import Calibrator
from reviewrank_service.models.learners.coding.term_reader import TermReader
from reviewrank_service.models.learners.coding.vector_reader import VectorReader
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.stored import stored


@stored("frame")
@dataclass(frozen=True, eq=False)
class FrameScorer:
    # Codes with examples both for and against are learnt. Each of the others keeps its rate.
    learnt: NDArray[np.bool_]
    rates: NDArray[np.float32]
    exclusive: bool
    calibrator: Calibrator | None = None
    terms: TermReader | None = None
    vectors: VectorReader | None = None

    def __post_init__(self) -> None:
        if self.learnt.dtype != bool or self.learnt.shape != (self.rates.size,):
            raise ValueError("each code needs a rate, and a mark of whether it was learnt")
        if self.rates.ndim != 1 or not ((self.rates > 0) & (self.rates < 1)).all():
            raise ValueError("rates lie between 0 and 1")
        if self.calibrator and len(self.calibrator.support) != self.learnt.sum():
            raise ValueError("the calibrator is for other codes")

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        if self.calibrator is None:
            return self.completed(np.empty((len(documents), 0)))
        readings = [self.terms.read(documents)] if self.terms else []
        if self.vectors:
            readings.append(self.vectors.read(vectors_of(documents, encoder)))
        return self.completed(self.calibrator.posteriors(readings))

    def completed(self, learnt: Floats) -> NDArray[np.float32]:
        """The whole frame's posteriors, from those of the learnt codes."""
        posteriors = np.tile(self.rates.astype(np.float32), (len(learnt), 1))
        posteriors[:, self.learnt] = learnt
        if self.exclusive:
            posteriors /= posteriors.sum(axis=1, keepdims=True)
        return posteriors


def vectors_of(documents: Documents, encoder: Encoder | None) -> Floats:
    if documents.dense is not None:
        return documents.dense
    if documents.texts is None or encoder is None:
        raise ValueError("the model needs dense rows, or text and an encoder")
    return encoder.encode(documents.texts)
