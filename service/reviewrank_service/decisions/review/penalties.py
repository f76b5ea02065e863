"""Searching for the Lagrange multipliers that just meet a budget and a minimum recall.

A penalty on money, on reviews or on missed documents turns a limit on the collection into a cost
for each document. The penalty that just meets the limit gives the cheapest plan that does.
"""

import functools
import math
from collections.abc import Callable

from reviewrank_service.decisions.review.policy import Expectation, Settings

# What the whole collection may expect under some penalties.
Expect = Callable[[Settings], Expectation]

# Penalties are searched from 1/_SPAN to _SPAN times their natural scale.
_SPAN = 1e9
# A budget's penalty need not be close, since the cap then picks among the reviews near the margin.
_BUDGET_PRECISION = 1.02
_RECALL_PRECISION = 1.003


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


def just_enough_recall(expect: Expect, settings: Settings, most_missed: float) -> Settings:
    @functools.cache
    def meets(penalty: float) -> bool:
        penalised = settings._replace(miss_penalty=penalty)
        return expect(penalised).missed <= most_missed

    if math.isinf(most_missed) or meets(settings.miss_penalty):
        return settings
    _, enough = _threshold(meets, _error_scale(settings), settings.miss_penalty, _RECALL_PRECISION)
    return settings._replace(miss_penalty=enough)


def just_over_budget(expect: Expect, settings: Settings) -> Settings:
    """Just over, so that documents that tie are still candidates for what money remains."""

    def penalised(money: float, reviews: float) -> Settings:
        return settings._replace(money_penalty=money, review_penalty=reviews)

    @functools.cache
    def fits(money: float, reviews: float) -> tuple[bool, bool]:
        outcome = expect(penalised(money, reviews))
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


def within_both(expect: Expect, settings: Settings, most_missed: float) -> Settings:
    """Each penalty moves the other. A second turn brings them close."""
    settings = just_over_budget(expect, just_enough_recall(expect, settings, most_missed))
    raised = just_enough_recall(expect, settings, most_missed)
    return settings if raised == settings else just_over_budget(expect, raised)
