"""What each budget would buy."""

import numpy as np

from reviewrank.values.review import BudgetCurve
from reviewrank_service.decisions.review.matter import Matter
from reviewrank_service.decisions.review.policy import PROHIBITIVE, Settings
from reviewrank_service.decisions.review.relatives import decide_together, expect_together

_POINTS = 20


def budget_curve(
    matter: Matter, settings: Settings, spent: float, reviews_done: int
) -> BudgetCurve:
    """Each point is the best plan at some penalty on money, and so the best for what it spends."""
    settings = settings.without_budget()
    points = {}
    for penalty in (PROHIBITIVE, *_evenly_spending_penalties(matter, settings), 0.0):
        outcome = expect_together(matter, settings._replace(money_penalty=penalty))
        points[outcome.money] = outcome.money, outcome.reviews, outcome.cost
    money, reviews, costs = np.array(sorted(points.values())).T
    return BudgetCurve(money + spent, reviews + reviews_done, costs + spent)


def _evenly_spending_penalties(matter: Matter, settings: Settings) -> list[float]:
    """A review stops paying near the penalty that equals its saving for each unit spent."""
    saving, money, _ = decide_together(matter, settings, prospects=True).prospects.T
    paying = (saving > 0) & (money > 0)
    if not paying.any():
        return []
    shares = np.arange(1, _POINTS) / _POINTS
    returns = saving[paying] / money[paying]
    found = np.quantile(returns, shares, weights=money[paying], method="inverted_cdf")
    return [float(penalty) for penalty in np.unique(found)]
