"""Labelled data, split into examples to train on and a collection whose labels are hidden."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from reviewrank import inputs
from reviewrank.values.arrays import YES, Flags, Integers

Kind = Literal["ours", "paper", "baseline", "oracle"]


@dataclass(frozen=True)
class Method:
    name: str
    kind: Kind


def default_method(learn: bool = True) -> Method:
    return Method("reviewrank" if learn else "reviewrank, no learning", "ours")


@dataclass(frozen=True, eq=False)
class Trial:
    """Documents are in any form that the client takes, and labels are rows by labels."""

    # None on day one.
    examples: Any
    known: Integers
    collection: Any
    truth: Flags

    @classmethod
    def of(cls, documents: Any, labels: Integers, examples: Integers, collection: Integers) -> Self:
        return cls(
            inputs.take(documents, examples) if len(examples) else None,
            labels[examples],
            inputs.take(documents, collection),
            labels[collection] == YES,
        )
