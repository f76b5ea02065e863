"""What a round of a review finds beside its plan, and why a document stands as it does."""

from dataclasses import dataclass

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.review import Conflicts
from reviewrank.values.rounds import no_rows

# `Changes.causes` holds positions in this tuple.
CAUSES = (
    "model",  # It has learnt, or the costs have changed.
    "new document",
    "judgment",  # Of the document itself.
    "duplicate",
    "family",
    "rule",
    "privilege spread",
    "budget",
    "evidence",  # The round wants it read, as a random draw or to learn from.
)


@dataclass(frozen=True, eq=False)
class Changes:
    """The documents whose decisions differ from the last run's."""

    rows: Integers = no_rows()
    # Positions in DECISIONS, or NO_DECISION.
    before: Integers = no_rows()
    causes: Integers = no_rows()


@dataclass(frozen=True, eq=False)
class Clawback:
    """Released as produced, and now looking privileged. The surest come first."""

    rows: Integers = no_rows()
    # Positions in REASONS.
    reasons: Integers = no_rows()
    # That each is privileged.
    probabilities: Floats = no_rows()


@dataclass(frozen=True, eq=False)
class Passages:
    """For some documents, the few sentences that weigh most."""

    rows: Integers = no_rows()
    texts: Strings | None = None


@dataclass(frozen=True)
class TermWeight:
    """What one term adds to a document's score for a label."""

    label: str
    # "text", the name of a field, or "feature" with the column's number as the term.
    field: str
    term: str
    weight: float


@dataclass(frozen=True)
class Neighbour:
    """A judged document or example, with its answers."""

    row: int
    similarity: float
    responsive: int
    privileged: int


@dataclass(frozen=True)
class Explanation:
    row: int
    # Positions in DECISIONS and REASONS.
    decision: int
    reason: int
    summary: str
    p_responsive: float
    p_privileged: float
    terms: tuple[TermWeight, ...]
    # The most alike come first.
    neighbours: tuple[Neighbour, ...]
    passage: str
    # The document that the reason speaks of: a copy, a member of the family or a privileged text.
    related_row: int | None = None


@dataclass(frozen=True, eq=False)
class Findings:
    """Each part is set only if the request gives cause for it."""

    changes: Changes | None = None
    clawback: Clawback | None = None
    # For each document: the first row of its thread, and of its near-duplicates; or -1.
    threads: Integers | None = None
    near_duplicates: Integers | None = None
    # Each keeps its own answer.
    near_duplicate_conflicts: Conflicts | None = None
    passages: Passages | None = None
    # For an ExplainRequest alone, whose reply they make.
    explanations: tuple[Explanation, ...] = ()
