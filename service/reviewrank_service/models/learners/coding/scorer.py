"""The default coding model's scorer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents
from reviewrank_service.models.learners.coding.calibrator import Calibrator
from reviewrank_service.models.learners.coding.descriptions import DescriptionReader
from reviewrank_service.models.learners.coding.features import Features, FeatureSpace
from reviewrank_service.models.learners.coding.term_reader import TermReader
from reviewrank_service.models.learners.coding.vector_reader import VectorReader
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.stored import stored


@stored("frame")
@dataclass(frozen=True, eq=False)
class FrameScorer:
    # Codes with a description, or examples for and against, are learnt. Others keep their rates.
    learnt: NDArray[np.bool_]
    rates: NDArray[np.float32]
    exclusive: bool
    calibrator: Calibrator | None = None
    terms: TermReader | None = None
    vectors: VectorReader | None = None
    descriptions: DescriptionReader | None = None

    def __post_init__(self) -> None:
        if self.learnt.dtype != bool or self.learnt.shape != (self.rates.size,):
            raise ValueError("each code needs a rate, and a mark of whether it was learnt")
        if self.rates.ndim != 1 or not ((self.rates > 0) & (self.rates < 1)).all():
            raise ValueError("rates lie between 0 and 1")
        if self.calibrator and len(self.calibrator.support) != self.learnt.sum():
            raise ValueError("the calibrator is for other codes")

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        return self.read(self._space.features(documents, encoder), len(documents))

    def read(self, features: Features, answers: int) -> NDArray[np.float32]:
        """The posteriors of this many answers, from their features in the scorer's own space."""
        if self.calibrator is None:
            return self.completed(np.empty((answers, 0)))
        readers = [self.terms.read(features.terms)] if self.terms and features.terms else []
        if self.vectors and features.vectors is not None:
            readers.append(self.vectors.read(features.vectors))
        matches = []
        if self.descriptions:
            matches = self.descriptions.read(features, self._space, int(self.learnt.sum()))
        return self.completed(self.calibrator.posteriors(readers, matches))

    def completed(self, learnt: Floats) -> NDArray[np.float32]:
        """The whole frame's posteriors, from those of the learnt codes."""
        posteriors = np.tile(self.rates.astype(np.float32), (len(learnt), 1))
        posteriors[:, self.learnt] = learnt
        if self.exclusive:
            posteriors /= posteriors.sum(axis=1, keepdims=True)
        return posteriors

    @property
    def _space(self) -> FeatureSpace:
        terms = self.terms.space if self.terms else None
        return FeatureSpace(terms, self.vectors.space if self.vectors else None)
