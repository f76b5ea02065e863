"""A model: a card that describes it, and a scorer that turns documents into posteriors."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import ModelCard


class Encoder(Protocol):
    """Turns texts into sentence vectors."""

    @property
    def name(self) -> str: ...

    def encode(self, texts: Strings) -> NDArray[np.float32]: ...


class Scorer(Protocol):
    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        """Documents by labels. A row depends on its own document alone.

        The documents have been checked against the card: float32 values and int32 columns.
        """


@dataclass(frozen=True, eq=False)
class Model:
    card: ModelCard
    scorer: Scorer
