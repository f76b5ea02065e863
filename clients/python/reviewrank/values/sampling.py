"""Validation by a random sample."""

from dataclasses import dataclass

from reviewrank.values.arrays import Integers


@dataclass(frozen=True, eq=False)
class SampleDesign:
    strata: Integers


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Integers


@dataclass(frozen=True, eq=False)
class SampleReview:
    rows: Integers


@dataclass(frozen=True, eq=False)
class SampleEvidence:
    confidence: float
