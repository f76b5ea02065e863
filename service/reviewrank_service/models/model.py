"""A model: a card that describes it, and a scorer that turns documents into posteriors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import ModelCard
from reviewrank_service.errors import Unsupported

FIELD = "collection.model"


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


def find_encoder(encoders: Mapping[str, Encoder], name: str, field: str) -> Encoder | None:
    if name and name not in encoders:
        cause = f"this server has no encoder {name[:100]!r}; the operator adds one with --encoder"
        raise Unsupported(field, cause)
    return encoders.get(name)
