"""A scorer whose posteriors are a sigmoid or a softmax of linear scores."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.stored import stored

# "normalised" divides the sigmoids by their sum, as one-against-the-rest classifiers do.
Link = Literal["sigmoid", "normalised", "softmax"]
# exp of more than this overflows float32.
_LARGEST_EXPONENT = np.float32(80)


@stored("logistic")
@dataclass(frozen=True, eq=False)
class Logistic:
    """The outputs are members by labels, and the members' posteriors are averaged."""

    linear: Linear
    link: Link = "sigmoid"
    members: int = 1

    def __post_init__(self) -> None:
        if self.members < 1 or len(self.linear.bias) % self.members:
            raise ValueError("each member needs one output for each label")

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        labels = len(self.linear.bias) // self.members
        scores = self.linear.scores(documents).reshape(len(documents), self.members, labels)
        if self.link == "softmax":
            shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        else:
            shares = 1 / (1 + np.exp(np.minimum(-scores, _LARGEST_EXPONENT)))
        if self.link != "sigmoid":
            shares /= shares.sum(axis=2, keepdims=True)
        return np.asarray(shares[:, 0] if self.members == 1 else shares.mean(axis=1), np.float32)
