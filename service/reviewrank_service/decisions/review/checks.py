"""Refusing a review job that makes no sense, before compiled code reads it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import UNDECIDED, YES
from reviewrank.values.costs import Costs
from reviewrank.values.review import LOG, NO_DECISION, ReviewJob
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.errors import InvalidInput

# Far above any real cost, and low enough that no risk or saving overflows a float32.
_LARGEST_COST = 1e15
_LARGEST_FACTOR = 1e9


def check_job(job: ReviewJob, costs: Costs, documents: int) -> None:
    for name, cost in vars(costs).items():
        _check_number(f"costs.{name}", cost, _LARGEST_COST)
    _check_number("budget.money", job.budget.money, math.inf)
    _check_number("budget.reviews", job.budget.reviews, math.inf)
    _check_number("rules.minimum_recall", job.rules.minimum_recall, 1)

    for name, reviewer in (
        ("responsiveness_reviewer", job.responsiveness_reviewer),
        ("privilege_reviewer", job.privilege_reviewer),
    ):
        _check_number(f"{name}.sensitivity", reviewer.sensitivity, 1)
        _check_number(f"{name}.specificity", reviewer.specificity, 1)
        if reviewer.sensitivity + reviewer.specificity <= 1:
            cause = "sensitivity and specificity must add up to more than 1, as a coin's do not"
            raise InvalidInput(f"review.{name}", cause)

    check_columns(job, documents)


def check_columns(job: ReviewJob, documents: int) -> None:
    columns: tuple[tuple[str, NDArray[Any] | None, float, float], ...] = (
        ("responsive", job.responsive, UNDECIDED, YES),
        ("privileged", job.privileged, UNDECIDED, YES),
        ("families", job.families, -1, np.inf),
        ("duplicates", job.duplicates, -1, np.inf),
        ("file_hashes", job.file_hashes, -1, np.inf),
        ("review_cost_factors", job.review_cost_factors, 0, _LARGEST_FACTOR),
        ("rules.forced_review", job.rules.forced_review, 0, 1),
        ("rules.privilege_screen", job.rules.privilege_screen, 0, 1),
        ("released", job.released, NO_DECISION, LOG),
    )
    for name, column, lowest, highest in columns:
        if column is not None:
            check_column(f"review.{name}", column, documents, lowest, highest)


def _check_number(name: str, number: float | None, highest: float) -> None:
    if number is not None and not (0 <= number <= highest and math.isfinite(number)):
        allowed = "a finite number, 0 or above" if math.isinf(highest) else f"from 0 to {highest:g}"
        raise InvalidInput(f"review.{name}", f"must be {allowed}, not {number:g}")
