"""The cheapest way on to a proof: rank further, go on with the sample, or begin one.

The model guides this choice alone. If it is wrong the proof takes longer, and is no less true.
"""

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Flags, Floats, Integers
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.rounds.review.proof import Attempt, Proof, allowed_missed
from reviewrank_service.rounds.review.sample import demand_size

# The model's count of what is hidden may be out by these factors.
_ERRORS = np.array([0.7, 1.4, 2.5])[:, None]
# The shares of what is left that a sample may come to cover.
_COVERAGES = np.geomspace(1e-5, 1, 120)
_DEPTHS = 14
# The marker grows a little as more is judged, and nobody wants a round for one more draw.
_SPARE_DRAWS = 3
# A sample is given up only for a way that looks this much cheaper.
_RELUCTANCE = 1.3


def next_for_proof(proof: Proof, posteriors: Floats, gain: float) -> tuple[Integers, Integers]:
    """Random draws and ranked rows. A responsive document that is found is worth `gain` reviews."""
    waiting = np.flatnonzero(proof.responsive == UNKNOWN)
    none = waiting[:0]
    if not proof.can_sample:
        return none, waiting
    waiting = waiting[best_first(posteriors[waiting])]
    finds = np.append(0, posteriors[waiting].cumsum(dtype=float))
    step = demand_size(len(posteriors) - len(waiting)) // 2
    depths = np.unique(np.append(0, np.geomspace(step, len(waiting), _DEPTHS)).astype(int))
    depths = depths[depths <= len(waiting)]

    def cost(coverage: float, depth: int) -> float:
        left = finds[-1] - finds[depth]
        return float(depth + coverage * (len(waiting) - depth) + gain * left * (1 - coverage))

    costs = [cost(_coverage_anew(proof, finds[d], finds[-1] - finds[d]), d) for d in depths]
    if proof.attempts:
        under_way = proof.attempts[-1]
        if cost(_coverage_onward(under_way, finds[-1]), 0) <= _RELUCTANCE * min(costs):
            return _draws(proof, under_way), none
    if depth := depths[np.argmin(costs)]:
        return none, waiting[: min(depth, 2 * step)]
    return _draws(proof, proof.next_attempt()), none


def _coverage_anew(proof: Proof, finds: float, hidden: float) -> float:
    found, hits = proof.found + finds, np.rint(_ERRORS * hidden * _COVERAGES)
    test = proof.test_after(found)
    too_many = hits + allowed_missed(found + hits, proof.target) + 1
    return _mean_coverage(test.rules_out(too_many, _COVERAGES * test.population, hits))


def _coverage_onward(attempt: Attempt, hidden: float) -> float:
    draws = attempt.draws + _COVERAGES * (attempt.test.population - attempt.draws)
    return _mean_coverage(attempt.passes(draws, np.rint(_ERRORS * hidden * _COVERAGES)))


def _mean_coverage(passes: Flags) -> float:
    return float(np.where(passes.any(axis=1), _COVERAGES[passes.argmax(axis=1)], 1).mean())


def _draws(proof: Proof, attempt: Attempt) -> Integers:
    """As many as would pass if none of them were a hit."""
    sizes = np.unique(np.linspace(attempt.sampled + 1, len(attempt.order), 500).astype(int))
    passes = attempt.passes(np.maximum(sizes - attempt.marker - _SPARE_DRAWS, 0))
    rows = attempt.order[: sizes[passes.argmax()] if passes.any() else None]
    return np.extract(proof.responsive[rows] == UNKNOWN, rows)
