"""A bound on the hidden documents that holds however often it is looked at.

For draws without replacement, the likelihood under a fixed mixture of counts, over that under the
true count, is a martingale. By Ville's inequality it ever reaches 1 / alpha with a chance of at
most alpha (Waudby-Smith and Ramdas, 2020). The mixture bears on how soon the bound is tight, never
on whether it holds.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import gammaln, logsumexp

from reviewrank.values.arrays import Floats

_MIXED_COUNTS = 48
# The mixture's mean, as a share of the count that is to be ruled out.
_LIKELY_SHARE = 0.25


@dataclass(frozen=True)
class SequentialTest:
    population: int
    # The count of hidden documents that the test should be quick to rule out.
    scale: float
    alpha: float

    def rules_out(self, count: Any, draws: Any, hits: Any) -> Any:
        """Whether the population cannot have held `count`. The arguments broadcast."""
        counts, log_weights = self._mixture
        draws, hits = np.asarray(draws, float), np.asarray(hits, float)
        mixed = log_weights + self._log_likelihood(counts, draws[..., None], hits[..., None])
        stated = self._log_likelihood(np.asarray(count, float), draws, hits)
        too_many = count * draws > hits * self.population
        return too_many & (logsumexp(mixed, axis=-1) >= stated - np.log(self.alpha))

    def upper_bound(self, draws: int, hits: int) -> int:
        """The most hidden documents that the population can have held, the hits included."""
        counts = range(hits, self.population - draws + hits + 1)
        ruled_out = bisect_left(counts, True, key=lambda n: bool(self.rules_out(n, draws, hits)))
        return hits + max(ruled_out - 1, 0)

    @cached_property
    def _mixture(self) -> tuple[Floats, Floats]:
        """Quantiles of an exponential distribution, and a little weight on every larger size."""
        levels = (np.arange(_MIXED_COUNTS) + 0.5) / _MIXED_COUNTS
        likely = -np.log1p(-levels) * _LIKELY_SHARE * self.scale
        larger = np.geomspace(max(likely[-1], 1), max(self.population, 1), _MIXED_COUNTS // 3)
        weights = np.repeat([0.98 / len(likely), 0.02 / len(larger)], [len(likely), len(larger)])
        return np.floor(np.append(likely, larger)).clip(max=self.population), np.log(weights)

    def _log_likelihood(self, count: Floats, draws: Floats, hits: Floats) -> Floats:
        """Of one order of hits and misses, up to a term that no count changes."""
        others, misses = self.population - count, draws - hits
        ways = gammaln(count + 1) - gammaln(np.maximum(count - hits, 0) + 1)
        ways = (
            ways + gammaln(np.maximum(others, 0) + 1) - gammaln(np.maximum(others - misses, 0) + 1)
        )
        return np.where((hits <= count) & (misses <= others), ways, -np.inf)
