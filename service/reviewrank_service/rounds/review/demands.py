"""The reviews that a round wants for what they will show, beyond those that the plan pays for."""

from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.review import WITHHOLD, WORTH_REVIEW, ReviewJob, ReviewPlan
from reviewrank.values.rounds import no_rows
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.rounds.review.basis import Basis
from reviewrank_service.rounds.review.belief import Belief
from reviewrank_service.rounds.review.hidden import Doubt
from reviewrank_service.rounds.review.sample import search, search_effort
from reviewrank_service.rounds.review.settings import SETTINGS

# In reviews: the least that a responsive document is worth once counsel asks for a recall, and
# the most that one ever is.
_LEAST_GAIN_FOR_RECALL, _MOST_GAIN = 10.0, 1000.0
_NONE = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Demands:
    random_draws: Integers = no_rows()
    learning: Integers = no_rows()
    # Draws to make before responsiveness is closed, if the doubt that calls for them remains.
    last_draws: Integers = no_rows()
    # Whether the model knows too few positives to be believed yet.
    searching: bool = False
    # Whether the sample is large enough for figures to rest on.
    sampled: bool = True


def gain_of(job: ReviewJob) -> float:
    """What finding a responsive document saves, in reviews of responsiveness."""
    costs = job.costs
    assert costs
    saving = costs.withhold_producible - job.privilege * costs.review_privileged
    gain = saving / costs.review_responsive - 1 if costs.review_responsive else _MOST_GAIN
    wants_recall = job.rules.minimum_recall or job.rules.read_all_found
    return float(np.clip(gain, _LEAST_GAIN_FOR_RECALL if wants_recall else 0, _MOST_GAIN))


def demands_of(
    basis: Basis, belief: Belief, doubts: list[Doubt], gain: float, learns: bool
) -> Demands:
    """`doubts` has one for each volume. `learns`: the posteriors are our own learner's."""
    answered = basis.responsive != UNKNOWN
    draws, learning, last, searching, sampled = [_NONE], [_NONE], [_NONE], False, True
    for volume, doubt in zip(basis.volumes, doubts, strict=True):
        credit = basis.random_examples_in(volume)
        # A proof's sample guards against what is hidden.
        first = 0 if basis.proof else doubt.prior
        for rows, chance in ((draws, first), (last, doubt.posterior)):
            rows.append(volume.draws(answered, volume.draws_that_pay(chance, gain) - credit))
        sampled &= len(volume.sample) + credit >= volume.fewest_draws
        found, done = basis.found, len(basis.judged.rows)
        if doubt.is_unlike:
            found, done = volume.found, volume.judged
        effort = search_effort(len(volume.order), found, gain) * (learns or doubt.is_unlike)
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
