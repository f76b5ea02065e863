"""The inspection of coded answers: what is asked, and the ranking that comes back."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.evidence import Evidence

Average = Literal["macro", "micro"]
InspectionMethod = Literal["best", "static", "dynamic", "probabilistic"]

# `Inspection.statuses` holds positions in this tuple. "copied": an identical answer was inspected.
ANSWER_STATUSES = ("automatic", "inspected", "copied", "blank")


@dataclass(frozen=True)
class CodingEvidence:
    """What the examples showed of the classifier, and of the people who coded them."""

    # The cross-validated contingency table, for each code.
    true_positives: tuple[int, ...] = ()
    false_positives: tuple[int, ...] = ()
    false_negatives: tuple[int, ...] = ()
    # The mean number of codes on which two identical examples differ.
    repeat_errors: float = 0.0


@dataclass(frozen=True)
class Net:
    """A group of codes that counts a respondent once."""

    name: str
    codes: tuple[str, ...]


@dataclass(frozen=True)
class CodeFrame:
    nets: tuple[Net, ...] = ()
    # Codes that exclude all others, such as "don't know".
    exclusive_codes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class InspectionJob:
    average: Average = "macro"
    beta: float = 1.0
    # The other three follow Berardi, Esuli and Sebastiani, and rank identical answers one by one.
    method: InspectionMethod = "best"
    # The F to reach; the result gives the depth that reaches it.
    target: float | None = None
    coders: int = 1
    # Rank only this many answers. Unset: all.
    depth: int | None = None
    # Answers that a coder has inspected, and their right codes (inspected rows by codes).
    inspected_rows: Integers | None = None
    inspected_codes: Flags | None = None
    frame: CodeFrame = CodeFrame()
    # Respondent weights, one for each answer. They bear on the frequency table alone.
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class FrequencyTable:
    """Weighted counts of respondents. Each array has a value for each code, then for each net."""

    names: tuple[str, ...]
    # Respondents who gave an answer: what percentages are taken of.
    base: float
    assigned: Floats
    # How many truly have the code, allowing for the classifier's errors, with its interval.
    estimate: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Inspection:
    # Answers by codes, with what has been inspected put right. A blank has none.
    codes: Flags
    # For each answer: its place in ANSWER_STATUSES, and the row that is inspected for it and for
    # all that are identical to it.
    statuses: Integers
    representatives: Integers
    # Rows in the order in which to inspect them, without inspected answers, blanks and repeats.
    ranking: Integers
    # For each place in the ranking: its expected gain in F, and the coder (from 0) who gets it.
    utilities: Floats
    coders: Integers
    estimated_accuracy: float
    # The estimated F after inspecting 1, 2, ... answers of the ranking.
    accuracy_by_depth: Floats
    # For each code: its estimated F, and whether it has too few examples to be relied on.
    accuracy_by_code: Floats
    low_support: Flags
    frequencies: FrequencyTable
    # Inspections that reach the target, with a margin for the estimate's error. 0: it is reached.
    # Unset: there is no target, or the ranking does not get there.
    depth_for_target: int | None = None
    evidence: Evidence = "posteriors"
