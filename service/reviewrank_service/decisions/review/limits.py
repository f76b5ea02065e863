"""The cheapest plan within a budget and a minimum recall."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.review import (
    FOUND_RESPONSIVE,
    NO_REVIEW,
    OVER_BUDGET,
    PENDING,
    RESPONSIVE,
)
from reviewrank_service.compiled import Read, Write, kernel
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.matter import Choices, Matter, decide_each
from reviewrank_service.decisions.review.penalties import Expect, just_enough_recall, within_both
from reviewrank_service.decisions.review.policy import Expectation, Settings
from reviewrank_service.decisions.review.relatives import (
    decide_together,
    expect_together,
    is_demanded,
    is_required,
)
from reviewrank_service.decisions.review.sample import Sample

# In a large matter, penalties are searched on a sample of this size, and then checked on the whole.
_SAMPLE_SIZE, _MOST_CHECKS = 1 << 13, 4
# The sample is made to err on the safe side: to miss a little more, and to spend a little less.
_CAUTION = np.array(Expectation(error=1, missed=1.004, money=0.96, reviews=0.96))
# The whole may miss this share of the sample's figure at least, and spend this multiple at most.
_LEAST_MISSED, _MOST_SPENT = 0.985, 1.15


@dataclass(frozen=True, eq=False)
class Solution:
    # With the penalties that were found.
    settings: Settings
    choices: Choices


def solve(matter: Matter, settings: Settings, most_missed: float) -> Solution:
    """The cheapest plan within the budget that expects to miss at most `most_missed`."""
    has_budget = math.isfinite(min(settings.money_left, settings.reviews_left))
    if not has_budget and math.isinf(most_missed):
        return Solution(settings, decide_together(matter, settings))
    search = _Search(matter, most_missed)
    if not has_budget:
        return search.for_recall(settings)

    # A penalty meets a budget only in expectation, so what is handed out is also capped.
    wanted = search.for_budget(settings)
    allowed = ~_refuse_beyond_budget(matter, wanted.settings, wanted.choices)
    steps, paid = wanted.choices.steps * allowed, wanted.choices.next_reviews * allowed
    solution = search.for_recall(wanted.settings, steps)
    solution.choices.next_reviews = paid * (solution.choices.next_reviews == paid)
    if not solution.choices.next_reviews.any():
        # This plan is the last, so nothing may be left waiting for a review.
        solution = search.for_recall(solution.settings._replace(reviews_left=0))
    choices = solution.choices
    _mark_over_budget(choices, solution.settings)
    # A required review is paid for even if its follow-up may not be.
    money, reviews = choices.outcome.money, choices.outcome.reviews
    choices.outcome = choices.outcome._replace(
        money=min(money, settings.money_left), reviews=min(reviews, settings.reviews_left)
    )
    return solution


class _Search:
    """Each search ends in a plan for the whole matter, which is what must meet the limits."""

    def __init__(self, matter: Matter, most_missed: float) -> None:
        self._matter, self._most_missed = matter, most_missed
        self._sample = Sample.of(matter, _SAMPLE_SIZE)
        # The whole's figures over the sample's, as last seen.
        self._ratios = np.full(4, self._sample.scale if self._sample else 1.0)

    def for_recall(self, least: Settings, steps: Integers | None = None) -> Solution:
        """With the next reviews fixed as `steps`, if given."""

        def holds(settings: Settings, whole: Expectation, forecast: Expectation) -> bool:
            is_tight = settings == least or whole.missed >= _LEAST_MISSED * forecast.missed
            return is_tight and whole.missed <= self._most_missed

        return self._settle(just_enough_recall, least, holds, steps)

    def for_budget(self, least: Settings) -> Solution:
        def holds(settings: Settings, whole: Expectation, forecast: Expectation) -> bool:
            is_over = whole.money > settings.money_left or whole.reviews > settings.reviews_left
            if not (settings.money_penalty or settings.review_penalty):
                return not is_over
            return is_over and whole.money <= _MOST_SPENT * forecast.money

        return self._settle(within_both, least, holds, prospects=True)

    def _settle(
        self,
        find: Callable[[Expect, Settings, float], Settings],
        least: Settings,
        holds: Callable[[Settings, Expectation, Expectation], bool],
        steps: Integers | None = None,
        prospects: bool = False,
    ) -> Solution:
        matter, sample = self._matter, self._sample
        fixed = steps[sample.rows] if sample and steps is not None else None

        def sampled(settings: Settings) -> Floats:
            assert sample
            return np.array(expect_together(sample.matter, settings, fixed))

        def forecast(settings: Settings) -> Expectation:
            return Expectation(*(sampled(settings) * self._ratios * _CAUTION).tolist())

        for _ in range(_MOST_CHECKS if sample else 0):
            settings = find(forecast, least, self._most_missed)
            choices = decide_together(matter, settings, steps, prospects)
            expected, part = forecast(settings), sampled(settings)
            np.divide(choices.outcome, part, out=self._ratios, where=part > 0)
            if holds(settings, choices.outcome, expected):
                return Solution(settings, choices)
        settings = find(lambda some: expect_together(matter, some, steps), least, self._most_missed)
        return Solution(settings, decide_together(matter, settings, steps, prospects))


def _refuse_beyond_budget(matter: Matter, settings: Settings, wanted: Choices) -> Flags:
    """Required reviews are paid first, then those that save most for what they use."""
    rows = np.flatnonzero(wanted.next_reviews)
    columns = list(wanted.prospects.T)
    if (stand_ins := wanted.stand_ins) is not None:
        columns = [np.bincount(stand_ins, column, len(matter)) for column in columns]
    saving, money, reviews = (column[rows] for column in columns)
    scarce = settings.money_penalty * money + settings.review_penalty * reviews
    merits = np.divide(saving, scarce, out=saving.copy(), where=scarce > 0)
    required = is_required(wanted.reasons[rows])
    order = best_first(merits.clip(-1e30, 1e30))
    turns = np.where(required, is_demanded(wanted.reasons[rows]), np.int8(2))
    order = order[np.argsort(turns[order], kind="stable")]

    prices = _prices(matter, settings, rows, wanted.next_reviews[rows] == RESPONSIVE)
    paid = np.zeros(len(rows), bool)
    _pay(order, required, prices, money, reviews, settings.money_left, settings.reviews_left, paid)
    refused = np.zeros(len(matter), bool)
    refused[rows[~paid]] = True
    asked = wanted.next_reviews != NO_REVIEW
    if stand_ins is not None:
        refused, asked = refused[stand_ins], asked[stand_ins]

    # Reviews that wait for a family are counted on only as far as what is left could pay for them.
    waiting = np.flatnonzero((wanted.steps != NO_REVIEW) & ~asked)
    spare = settings.money_left - money[paid].sum(), settings.reviews_left - reviews[paid].sum()
    refused[waiting] = (wanted.prospects[waiting, 1:].cumsum(axis=0) > spare).any(axis=1)
    return refused


def _prices(
    matter: Matter, settings: Settings, rows: Integers, responsiveness: Flags
) -> NDArray[np.float64]:
    prices = np.where(responsiveness, settings.review_responsive, settings.review_privileged)
    return prices * (
        matter.cost_factors[rows, 1 - responsiveness] if len(matter.cost_factors) else 1.0
    )


@kernel
def _pay(
    order: Read[np.int32],
    required: Read[np.bool_],
    prices: Read[np.float64],
    expected_money: Read[np.float64],
    expected_reviews: Read[np.float64],
    money: float,
    reviews: float,
    paid: Write[np.bool_],
) -> None:
    """Pay for each review that fits, keeping back what the earlier ones' follow-ups should need."""
    spare_money, spare_reviews = money, reviews
    for place, candidate in enumerate(order):
        fits = expected_money[candidate] <= spare_money
        fits &= expected_reviews[candidate] <= spare_reviews
        affordable = prices[candidate] <= money and reviews >= 1
        if affordable and (fits or required[candidate] or place == 0):
            paid[candidate] = True
            money, reviews = money - prices[candidate], reviews - 1
            spare_money -= expected_money[candidate]
            spare_reviews -= expected_reviews[candidate]


def _mark_over_budget(choices: Choices, settings: Settings) -> None:
    choices.savings[choices.next_reviews == NO_REVIEW] = 0
    # A round's demands have lapsed.
    marks = choices.matter.marks & ~(policy.DRAWN | policy.TEACHES)
    wished = decide_each(replace(choices.matter, marks=marks), settings.without_budget())
    unpaid = (choices.decisions != PENDING) & (wished.steps != NO_REVIEW)
    # With withholding ruled out and privilege in doubt, no class is safe enough to be final.
    choices.decisions[unpaid & (wished.reasons == FOUND_RESPONSIVE)] = PENDING
    unpaid |= is_required(choices.reasons) & (choices.next_reviews == NO_REVIEW)
    choices.reasons[unpaid] = OVER_BUDGET
