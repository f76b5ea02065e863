"""A model: a card that describes it, and a scorer that turns documents into posteriors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import ModelCard
from reviewrank_service.errors import EncoderUnavailable

FIELD = "collection.model"


class Encoder(Protocol):
    """Turns texts into sentence vectors."""

    @property
    def name(self) -> str: ...

    @property
    def source(self) -> str:
        """What the operator gave: a name, a folder or a hub name."""

    @property
    def sha256(self) -> str:
        """Of its weights, tokenizer and settings."""

    @property
    def format_1(self) -> "Encoder": ...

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
    """By its name, or as the operator gave it. None for no name."""
    found = next((encoder for encoder in encoders.values() if encoder.source == name), None)
    if name and not (found := found or encoders.get(name)):
        cause = f"this server has no encoder {name[:100]!r}; the operator adds one with --encoder"
        raise EncoderUnavailable(field, cause)
    return found


def encoder_of(card: ModelCard, encoders: Mapping[str, Encoder]) -> Encoder | None:
    """The one that the model was trained with, whatever it is called here."""
    for encoder in encoders.values():
        if encoder.sha256 == card.encoder_sha256:
            return encoder
    named = find_encoder(encoders, card.encoder, FIELD)
    if named and card.encoder_sha256:
        cause = (
            f"this server's encoder {named.name!r} is not the one that the model was trained with"
        )
        raise EncoderUnavailable(FIELD, f"{cause}: their weights, tokenizers or settings differ")
    return named.format_1 if named else None
