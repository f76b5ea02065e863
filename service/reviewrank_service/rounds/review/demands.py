"""The reviews that a round wants for what they will show, beyond those that the plan pays for."""

from dataclasses import dataclass

import numpy as np
import xxhash

from reviewrank.values.arrays import UNKNOWN, YES, Integers
from reviewrank.values.review import WITHHOLD, WORTH_REVIEW, ReviewJob, ReviewPlan
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.basis import Basis
from reviewrank_service.rounds.review.belief import Belief
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rounds.review.sample import Volume, search, search_effort
from reviewrank_service.rounds.review.settings import SETTINGS

# In reviews: the least that a responsive document is worth once counsel asks for a recall, and
# the most that one ever is.
_LEAST_GAIN_FOR_RECALL, _MOST_GAIN = 10.0, 1000.0


@dataclass(frozen=True, eq=False)
class Demands:
    random_draws: Integers
    learning: Integers
    # Draws to make before responsiveness is closed, if the doubt that calls for them remains.
    last_draws: Integers
    # Whether the model knows too few positives to be believed yet.
    searching: bool
    # Whether the sample is large enough for figures to rest on.
    sampled: bool


def gain_of(job: ReviewJob) -> float:
    """What finding a responsive document saves, in reviews of responsiveness."""
    costs = job.costs
    assert costs
    saving = costs.withhold_producible - job.privilege * costs.review_privileged
    gain = saving / costs.review_responsive - 1 if costs.review_responsive else _MOST_GAIN
    wants_recall = job.rules.minimum_recall or job.rules.read_all_found
    return float(np.clip(gain, _LEAST_GAIN_FOR_RECALL if wants_recall else 0, _MOST_GAIN))


def demands_of(
    basis: Basis, belief: Belief, gain: float, learns: bool, unlike: list[bool]
) -> Demands:
    """`learns`: the posteriors are our own learner's. `unlike` has a flag for each volume."""
    answered = basis.responsive != UNKNOWN
    none = np.zeros(0, np.int64)
    if not belief.calibrated_here:
        return Demands(none, none, none, searching=False, sampled=True)
    documents = sum(len(volume.order) for volume in basis.volumes)
    draws, learning, last, searching, sampled = [none], [none], [none], False, True
    for volume, is_unlike in zip(basis.volumes, unlike, strict=True):
        # Random examples speak for each volume in proportion.
        credit = basis.random_examples * len(volume.order) // max(documents, 1)
        found, done = volume.found, volume.judged
        chance = SETTINGS.chance_hidden_in_new_volume
        if not is_unlike:
            found, done = basis.found, len(basis.judged.rows)
            foreign = basis.foreign_examples
            chance = SETTINGS.chance_hidden_after_foreign if foreign else SETTINGS.chance_hidden
        # A proof's sample guards against what is hidden.
        size = volume.draws_that_pay(chance * (basis.proof is None), gain)
        # A responsive document that the model would never have reached may be one of many.
        hits = belief.posteriors[volume.order[basis.responsive[volume.order] == YES], 0]
        surprises = np.count_nonzero(hits * (gain + 1) < SETTINGS.surprise) / max(len(hits), 1)
        larger = volume.draws_that_pay(min(SETTINGS.chance_for_surprises * surprises, 1), gain)
        last.append(volume.draws(answered, max(larger - credit, 0)))
        draws.append(volume.draws(answered, max(size - credit, 0)))
        sampled &= len(volume.sample) + credit >= volume.fewest_draws
        effort = search_effort(len(volume.order), found, gain) if learns or is_unlike else 0
        if done < effort and volume.judged < len(volume.order):
            at_random, ranked = search(volume, answered, belief.merits, effort - done, not found)
            draws.append(at_random)
            learning.append(ranked)
            searching = True
    return Demands(
        np.concatenate(draws), np.concatenate(learning), np.concatenate(last), searching, sampled
    )


def top_up(plan: ReviewPlan, basis: Basis, belief: Belief) -> Integers:
    """The next best documents, where a round would otherwise be spent on a handful.

    They nearly pay for themselves, and most would join the queue one by one in later rounds.
    """
    done, due = plan.counts.responsiveness_done, plan.counts.responsiveness_due
    size = min(SETTINGS.smallest_demand, int(SETTINGS.top_up_share * done))
    if belief.merits is None or due >= size or WORTH_REVIEW not in plan.reasons[plan.batch]:
        return plan.batch[:0]
    unread = np.flatnonzero((plan.decisions == WITHHOLD) & (basis.responsive == UNKNOWN))
    return unread[best_first(belief.posteriors[unread, 0], size - due)]


def unlike_earlier(
    collection: Collection, features: ReviewFeatures | None, volumes: list[Volume]
) -> list[bool]:
    """For each volume: whether it differs from the earlier ones. Untested, it may differ."""
    if features is None or len(volumes) == 1:
        return [False, *[True] * (len(volumes) - 1)]

    def test() -> list[bool]:
        numbers = np.zeros(collection.size, np.int32)
        for number, volume in enumerate(volumes):
            numbers[volume.order] = number
        rows = features.shuffled
        return [False] + [
            not features.resemble(rows[numbers[rows] == number], rows[numbers[rows] < number])
            for number in range(1, len(volumes))
        ]

    parts = tuple(xxhash.xxh3_128_digest(volume.order.data) for volume in volumes)
    return collection.prepared(("volumes differ", features.name, parts), test)
