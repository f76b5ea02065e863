"""What both kinds of round take. Rows count the documents from 0, and go on through examples."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.models import ModelSource, Scores

# Columns of selections hold positions in this tuple.
SELECTIONS = ("", "random", "ranked")
NOT_KNOWN, RANDOM, RANKED = range(3)
NO_OPINION = -1.0


def no_rows() -> Any:
    """A dataclass field that is an empty column by default."""
    return field(default_factory=lambda: np.zeros(0, np.int32))


@dataclass(frozen=True, eq=False)
class Fields:
    """A value for every document, or for every document and example; "" where there is none."""

    senders: Strings | None = None
    # To, Cc and Bcc together.
    recipients: Strings | None = None
    subjects: Strings | None = None
    file_types: Strings | None = None


@dataclass(frozen=True, eq=False)
class RoundCollection:
    """Documents, the caller's own scores, or both."""

    # What `Client.score` takes. In place of an iterator, a function that starts one.
    documents: Any = None
    # Documents that teach the model but are not part of the collection.
    examples: Any = None
    fields: Fields = Fields()
    # A model from elsewhere: where learning starts or, without `learn`, all that is used.
    model: ModelSource | None = None
    scores: Scores | None = None
    # From an earlier round. The documents are then sent only if the server has dropped them.
    key: str = ""


@dataclass(frozen=True, eq=False)
class Judgments:
    """All that people have said. For each document and label, the latest stands."""

    rows: Integers = no_rows()
    # Judgments by labels: YES, NO, UNKNOWN (not asked) or UNDECIDED.
    values: Integers = no_rows()
    # The columns of `values`. Unset: responsive and privileged, or the frame's codes.
    labels: tuple[str, ...] = ()
    judges: Strings | None = None
    # In any one unit that rises with time. 0: not known.
    times: Integers | None = None
    # Positions in SELECTIONS. For the record: no document is taken for random on trust.
    selections: Integers | None = None


@dataclass(frozen=True, eq=False)
class Disagreements:
    """Pairs of judgments that differ on one label of one document."""

    rows: Integers = no_rows()
    # Columns of the judgments' values or, in a coding with a frame, positions in its codes.
    labels: Integers = no_rows()
    # Positions in the table of judgments. In an overturn, the second stands.
    first: Integers = no_rows()
    second: Integers = no_rows()


@dataclass(frozen=True, eq=False)
class Opinions:
    """Other machines' verdicts. Each column has a source, and a label that it is about."""

    sources: tuple[str, ...]
    labels: tuple[str, ...]
    # Documents by columns, each from 0 to 1, or NO_OPINION.
    values: Floats


@dataclass(frozen=True)
class RoundOptions:
    # Whether the model learns from the collection's judgments, or only from the examples'.
    learn: bool = True
    training: Literal["best", "paper"] = "best"
    # Of every random draw. Choose it before the first round, and keep it.
    seed: int = 0
    encoder: str = ""
    return_model: bool = False
    return_scores: bool = False
