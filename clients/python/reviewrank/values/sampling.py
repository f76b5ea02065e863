"""Validation by a random sample, of a review or of coding."""

from dataclasses import dataclass

from reviewrank.values.arrays import Flags, Integers


@dataclass(frozen=True, eq=False)
class SampleDesign:
    """A simple random sample from each stratum.

    The same design always gives the same rows, and a larger size keeps the rows of a smaller one.
    """

    # For each document, its stratum from 0 to 255, or -1 to leave it out. To check a review, send
    # the plan's decisions; to audit coding, 0 for every answer.
    strata: Integers
    # Documents to draw from each stratum; a smaller stratum is taken whole.
    size: int = 400
    # In place of `size`: one for each stratum, from stratum 0 on. Later strata get none.
    sizes: tuple[int, ...] = ()
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Sample:
    # In random order, so that a reviewer cannot tell the strata apart.
    rows: Integers
    # For each stratum: its documents, and those drawn.
    population: tuple[int, ...]
    drawn: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class SampleReview:
    """What people found in a sample. Answers have one value, or one row, for each of `rows`.

    Set `responsive` for a review, or both tables of codes for an audit of coding.
    """

    # As in the design.
    strata: Integers
    rows: Integers
    # YES or NO.
    responsive: Integers | None = None
    # YES, NO or UNKNOWN. Needed for the produced documents only.
    privileged: Integers | None = None
    # Responsive documents among those produced or logged, if that is known without a sample.
    found_responsive: int | None = None
    # Sampled answers by codes: as they were coded, and as the auditor codes them.
    assigned_codes: Flags | None = None
    correct_codes: Flags | None = None
    confidence: float = 0.95


@dataclass(frozen=True)
class Estimate:
    """A share from 0 to 1, with its two-sided interval."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True)
class SampleEvidence:
    """What the sample alone shows; no model enters. A measure that it cannot show is None."""

    confidence: float
    # For each stratum: its documents, and those sampled.
    population: tuple[int, ...]
    sampled: tuple[int, ...]
    # Of a review, where produced and logged documents count as found; or of coding, over all codes.
    recall: Estimate | None = None
    precision: Estimate | None = None
    # The responsive share of what was withheld, and of the collection.
    elusion: Estimate | None = None
    richness: Estimate | None = None
    # The privileged share of what was produced.
    leaked_privilege: Estimate | None = None
    # The share of answers with every code right.
    exact_match: Estimate | None = None
    # Micro-averaged, and for each code. A code that the sample never meets has 1, from 0 to 1.
    f1: Estimate | None = None
    code_f1: tuple[Estimate, ...] = ()
