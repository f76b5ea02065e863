"""A review for responsiveness and privilege: what is asked, and the plan that comes back."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.costs import Costs

# Columns of decisions and of next reviews hold positions in these.
DECISIONS = ("produce", "log", "withhold", "pending")
PRODUCE, LOG, WITHHOLD, PENDING = range(4)
REVIEWS = ("", "responsive", "privileged")
NO_REVIEW, RESPONSIVE, PRIVILEGED = range(3)

Question = Literal["responsive", "privileged"]


@dataclass(frozen=True)
class Reviewer:
    """How often a reviewer says yes when that is right, and no when that is right."""

    sensitivity: float = 1.0
    specificity: float = 1.0


@dataclass(frozen=True)
class Budget:
    """Limits on the whole review, the reviews already done included."""

    money: float | None = None
    reviews: int | None = None


@dataclass(frozen=True, eq=False)
class Rules:
    """What counsel requires, whatever it costs."""

    forced_review: Flags | None = None
    review_privilege_of_produced: bool = False
    minimum_recall: float | None = None


@dataclass(frozen=True, eq=False)
class ReviewJob:
    """Arrays have one value for each document."""

    # Set one of the two; with neither, cs1.
    costs: Costs | None = None
    cost_preset: str = ""
    method: Literal["look_ahead", "minecore"] = "look_ahead"
    responsiveness_first: bool = False
    # Review results so far: YES, NO or UNKNOWN.
    responsive: Integers | None = None
    privileged: Integers | None = None
    responsiveness_reviewer: Reviewer = Reviewer()
    privilege_reviewer: Reviewer = Reviewer()
    # Documents that share a number, 0 or above, are a family; -1 stands alone.
    families: Integers | None = None
    # Likewise for exact duplicates. Unset: documents with identical text.
    duplicates: Integers | None = None
    # Multiplies both review costs.
    review_cost_factors: Floats | None = None
    budget: Budget = Budget()
    rules: Rules = Rules()
    # The caller retrains between batches, so a batch is one round's worth, not the whole queue.
    learning: bool = False
    budget_curve: bool = False


@dataclass(frozen=True)
class ReviewTotals:
    """Expected costs of the whole review, what has been spent included."""

    expected_cost: float
    expected_error_cost: float
    expected_review_cost: float
    spent: float
    fully_manual_cost: float
    fully_automatic_cost: float
    expected_recall: float


@dataclass(frozen=True, eq=False)
class ReviewPlan:
    """Arrays have one value for each document, unless they hold rows."""

    # Positions in DECISIONS, with the family's taken into account.
    decisions: Integers
    # The class that a pending document would get today; for the others, their decision.
    provisional: Integers
    # Positions in REVIEWS: the step to take now.
    next_reviews: Integers
    # Documents by (produce, log, withhold): the expected cost of each class.
    risks: Floats
    expected_savings: Floats
    # The rows that await a review, in the order in which to review them.
    queue: Integers
    # The rows to hand out now, all for one question. Empty when the review is over.
    batch: Integers
    totals: ReviewTotals
    batch_question: Question | None = None
