"""Meeting a budget and a minimum recall, by Lagrange multipliers.

A penalty on money, on reviews or on missed documents turns a limit on the collection into a cost
for each document. The penalty that just meets the limit gives the cheapest plan that does.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Integers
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
from reviewrank_service.decisions.review.policy import Settings
from reviewrank_service.decisions.review.relatives import (
    decide_together,
    expect_together,
    is_demanded,
    is_required,
)

# Penalties are searched from 1/_SPAN to _SPAN times their natural scale.
_SPAN = 1e9
# A budget's penalty need not be close, since the cap then picks among the reviews near the margin.
_BUDGET_PRECISION = 1.02
_RECALL_PRECISION = 1.003


@dataclass(frozen=True, eq=False)
class Solution:
    # With the penalties that were found.
    settings: Settings
    choices: Choices


def solve(matter: Matter, settings: Settings, most_missed: float) -> Solution:
    """The cheapest plan within the budget that expects to miss at most `most_missed`."""
    settings = _just_enough_recall(matter, settings, most_missed)
    if math.isinf(min(settings.money_left, settings.reviews_left)):
        return Solution(settings, decide_together(matter, settings))
    settings = _just_over_budget(matter, settings)
    if (raised := _just_enough_recall(matter, settings, most_missed)) != settings:
        # Each penalty moves the other. A second turn brings them close, and the steps below
        # meet both limits however close that is.
        settings = _just_over_budget(matter, raised)

    # A penalty meets a budget only in expectation, so what is handed out is also capped.
    wanted = decide_together(matter, settings, prospects=True)
    allowed = ~_refuse_beyond_budget(matter, settings, wanted)
    steps, paid = wanted.steps * allowed, wanted.next_reviews * allowed
    settings = _just_enough_recall(matter, settings, most_missed, steps)
    choices = decide_together(matter, settings, steps)
    choices.next_reviews = paid * (choices.next_reviews == paid)
    if not choices.next_reviews.any():
        # This plan is the last, so nothing may be left waiting for a review.
        settings = _just_enough_recall(matter, settings._replace(reviews_left=0), most_missed)
        choices = decide_together(matter, settings)
    _mark_over_budget(choices, settings)
    return Solution(settings, choices)


def _threshold(
    holds: Callable[[float], bool],
    scale: float,
    near: float = 0.0,
    precision: float = _BUDGET_PRECISION,
) -> tuple[float, float]:
    """A penalty just too low for `holds`, and one just high enough. `near` is an earlier find."""
    low, high = scale / _SPAN, scale * _SPAN
    trial, stride = near, precision**2
    while high > low * precision:
        if not low < trial < high:
            trial, stride = math.sqrt(low) * math.sqrt(high), math.inf
        if holds(trial):
            high, trial = trial, trial / stride
        else:
            low, trial = trial, trial * stride
        stride *= stride * stride
    return low, high


def _error_scale(settings: Settings) -> float:
    return max(
        settings.withhold_producible, settings.produce_privileged, settings.log_producible, 1.0
    )


def _just_enough_recall(
    matter: Matter, settings: Settings, most_missed: float, fixed_steps: Integers | None = None
) -> Settings:
    @functools.cache
    def meets(penalty: float) -> bool:
        penalised = settings._replace(miss_penalty=penalty)
        return expect_together(matter, penalised, fixed_steps).missed <= most_missed

    if math.isinf(most_missed) or meets(settings.miss_penalty):
        return settings
    _, enough = _threshold(meets, _error_scale(settings), settings.miss_penalty, _RECALL_PRECISION)
    return settings._replace(miss_penalty=enough)


def _just_over_budget(matter: Matter, settings: Settings) -> Settings:
    """Just over, so that documents that tie are still candidates for what money remains."""

    def penalised(money: float, reviews: float) -> Settings:
        return settings._replace(money_penalty=money, review_penalty=reviews)

    @functools.cache
    def fits(money: float, reviews: float) -> tuple[bool, bool]:
        outcome = expect_together(matter, penalised(money, reviews))
        return outcome.money <= settings.money_left, outcome.reviews <= settings.reviews_left

    money = 1.0
    money_fits, reviews_fit = fits(0, 0)
    if not money_fits:
        money, enough = _threshold(lambda penalty: fits(penalty, 0)[0], 1, settings.money_penalty)
        if fits(enough, 0)[1]:
            return penalised(money, 0)
    elif reviews_fit:
        return penalised(0, 0)
    reviews, enough = _threshold(
        lambda penalty: fits(0, penalty)[1], _error_scale(settings), settings.review_penalty
    )
    if fits(0, enough)[0]:
        return penalised(0, reviews)
    # Both limits bind.
    part, _ = _threshold(lambda part: all(fits(part * money, part * reviews)), 1)
    return penalised(part * money, part * reviews)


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
    return refused if stand_ins is None else refused[stand_ins]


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
