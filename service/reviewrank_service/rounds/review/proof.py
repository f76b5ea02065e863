"""The proof of recall: a random sample that bounds the responsive documents nobody has found.

A sample begins when some number of responsive documents has been found, and that number seeds its
lottery. So it can be found again from the answers alone: it is the lottery with a longer run of
judged documents than chance would give. Every responsive document found since counts as one of
its hits, which is never too few.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from reviewrank.values.arrays import UNDECIDED, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.review_round import RecallProof
from reviewrank_service.decisions.sampling.sequential import SequentialTest
from reviewrank_service.rounds.lottery import mix

CONFIDENCE = 0.95
# The chance of a false proof that the first sample may take. Later ones share the rest.
_FIRST_ALPHA, _LATER_ALPHA = 0.044, 0.005
# How seldom a lottery that was never drawn looks as if it had been.
_BY_CHANCE = 1e-4
# With a smaller share unread, a lottery takes too long to tell from chance, and the rest is read.
_LEAST_UNREAD = 0.002


@dataclass(frozen=True, eq=False)
class Attempt:
    """One sample, as far as it has been answered."""

    number: int
    target: float
    found: int
    # Documents found responsive when it began, and since.
    found_before: int
    hits: int
    # The lottery's first distinct rows: the sample, and after it the rows to draw next.
    order: Integers
    sampled: int
    # The first draws only mark the lottery as begun. They are left out of the test, since a
    # lottery that is dropped among them leaves no trace.
    marker: int
    test: SequentialTest

    @property
    def draws(self) -> int:
        return max(self.sampled - self.marker, 0)

    def passes(self, draws: Floats | int, more_hits: Floats | float = 0.0) -> Flags:
        """Whether it would show the target after this many draws, and these further hits."""
        hits = self.hits + more_hits
        too_many = hits + allowed_missed(self.found + more_hits, self.target) + 1
        passes: Flags = self.test.rules_out(too_many, draws, hits)
        return passes


@dataclass(frozen=True, eq=False)
class Proof:
    target: float
    seed: int
    # Every document, in an order that does not depend on that of the rows.
    documents: Integers
    responsive: Integers
    # Documents that anyone ever found responsive, overturned or not. It seeds the lotteries.
    ever_found: int
    attempts: list[Attempt]

    @classmethod
    def of(
        cls, target: float, seed: int, documents: Integers, responsive: Integers, ever_found: int
    ) -> Self:
        """`responsive` is YES, NO, UNKNOWN or UNDECIDED for each document."""
        proof = cls(target, seed, documents, responsive, ever_found, [])
        if not proof.can_sample:
            return proof
        begun, answered = np.arange(ever_found + 1), responsive != UNKNOWN
        for draw in range(proof._marker_draws()):
            if not len(begun := begun[answered[proof._drawn(begun, draw)]]):
                break
        for found_before in begun.tolist():
            proof.attempts.append(proof._attempt(found_before))
        return proof

    @property
    def found(self) -> int:
        return int(np.count_nonzero(self.responsive == YES))

    @property
    def can_sample(self) -> bool:
        return bool(np.mean(self.responsive == UNKNOWN) >= _LEAST_UNREAD)

    @property
    def samples(self) -> list[Integers]:
        return [attempt.order[: attempt.sampled] for attempt in self.attempts]

    def next_attempt(self) -> Attempt:
        """The sample that would begin now."""
        if self.attempts and not self.attempts[-1].hits:
            return self.attempts[-1]
        return self._attempt(self.ever_found)

    def test_after(self, found: float) -> SequentialTest:
        """The test of a further sample that begins when `found` have been found."""
        later = len(self.attempts)
        alpha = _LATER_ALPHA / (later * (later + 1)) if later else _FIRST_ALPHA
        scale = float(allowed_missed(found, self.target)) + 1
        return SequentialTest(len(self.documents), scale, alpha)

    @cached_property
    def result(self) -> RecallProof:
        unjudged = int(np.count_nonzero(self.responsive < 0))
        most, best = unjudged, None
        for attempt in self.attempts:
            left = attempt.test.upper_bound(attempt.draws, attempt.hits) - attempt.hits
            # An undecided document in the sample counts as a hit, yet it has not been found.
            left += attempt.hits - (self.ever_found - attempt.found_before)
            if best is None or left <= most:
                most, best = min(left, most), attempt
        share = best.sampled / len(self.documents) if best else 0
        missed = best.hits * (1 - share) / share if best and share else math.nan
        return RecallProof(
            target=self.target,
            confidence=CONFIDENCE,
            passed=bool(most <= allowed_missed(self.found, self.target)),
            seed=self.seed,
            attempt=best.number if best else 0,
            documents=len(self.documents),
            unjudged=unjudged,
            found=self.found,
            found_since=best.hits if best else 0,
            sampled=best.sampled if best else 0,
            missed=min(missed, most) if most else 0.0,
            missed_at_most=most,
            recall_at_least=self.found / (self.found + most) if most else 1.0,
        )

    def _marker_draws(self) -> int:
        share = np.count_nonzero(self.responsive != UNKNOWN) / len(self.documents)
        chance = _BY_CHANCE / (self.ever_found + 1)
        return math.ceil(math.log(chance) / math.log(min(max(share, 0.01), 1 - 1e-9)))

    def _drawn(self, found_before: Integers | int, draws: Integers | int) -> Integers:
        """With replacement. The distinct rows among them come in a uniformly random order."""
        places = mix(self.seed, found_before, draws) % np.uint64(len(self.documents))
        return np.asarray(self.documents[places])

    def _attempt(self, found_before: int) -> Attempt:
        size, marker_draws = len(self.documents), self._marker_draws()
        count = 4 * marker_draws
        while True:
            drawn = self._drawn(found_before, np.arange(count))
            firsts = np.sort(np.unique(drawn, return_index=True)[1])
            order = drawn[firsts]
            waiting = np.flatnonzero(self.responsive[order] == UNKNOWN)
            if len(order) == size or (len(waiting) and len(order) > 2 * waiting[0] + 500):
                break
            count *= 2
        sampled = int(waiting[0]) if len(waiting) else size
        undecided = int(np.count_nonzero(self.responsive[order[:sampled]] == UNDECIDED))
        return Attempt(
            number=len(self.attempts) + 1,
            target=self.target,
            found=self.found,
            found_before=found_before,
            hits=self.ever_found - found_before + undecided,
            order=order,
            sampled=sampled,
            marker=int(np.searchsorted(firsts, marker_draws)),
            test=self.test_after(found_before),
        )


def allowed_missed(found: Floats | float, target: float) -> Floats:
    """The most responsive documents that may be left while recall is at least `target`."""
    return np.floor(np.multiply(found, (1 - target) / target) + 1e-9)
