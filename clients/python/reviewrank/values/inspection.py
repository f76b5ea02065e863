"""The inspection of coded answers: what is asked, and the ranking that comes back."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Flags, Floats, Integers

Average = Literal["macro", "micro"]


@dataclass(frozen=True)
class CodingEvidence:
    """What cross-validation showed during training."""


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
    method: Literal["best", "static", "dynamic", "probabilistic"] = "best"
    # The F to reach; the result gives the depth that reaches it.
    target: float | None = None
    coders: int = 1
    # Rank only this many answers. Unset: all.
    depth: int | None = None
    # Answers that a coder has inspected, and their right codes (inspected rows by codes).
    inspected_rows: Integers | None = None
    inspected_codes: Flags | None = None
    frame: CodeFrame = CodeFrame()
    # Respondent weights, one for each answer.
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class Inspection:
    # Answers by codes, with what has been inspected put right.
    codes: Flags
    # Rows in the order in which to inspect them. Inspected answers, blanks and repeats are left out.
    ranking: Integers
    # For each place in the ranking: its expected gain in F, and the coder (from 0) who gets it.
    utilities: Floats
    coders: Integers
    estimated_accuracy: float
    # The estimated F after inspecting 1, 2, ... answers of the ranking.
    accuracy_by_depth: Floats
    depth_for_target: int | None = None
