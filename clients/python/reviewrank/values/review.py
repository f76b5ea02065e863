"""A review for responsiveness and privilege: what is asked, and the plan that comes back."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.costs import Costs
from reviewrank.values.evidence import Evidence

# Columns of decisions, of next reviews and of reasons hold positions in these.
DECISIONS = ("produce", "log", "withhold", "pending")
PRODUCE, LOG, WITHHOLD, PENDING = range(4)
REVIEWS = ("", "responsive", "privileged")
NO_REVIEW, RESPONSIVE, PRIVILEGED = range(3)
REASONS = (
    "classifier",  # No review is worth its cost.
    "reviewed",  # A reviewer's answer settled it.
    "worth review",  # A review should save more than it costs.
    "found responsive",  # It cannot be withheld, and its privilege is still open.
    "duplicate",  # It follows an exact duplicate, which is reviewed in its place.
    "family",  # It is pulled in by a responsive member of its family.
    "no text",  # Only a person can judge it.
    "forced review",  # Counsel's three rules.
    "privilege rule",
    "minimum recall",
    "over budget",  # It needs or merits a review that the budget cannot pay for.
)
CLASSIFIER, REVIEWED, WORTH_REVIEW, FOUND_RESPONSIVE, DUPLICATE, FAMILY = range(6)
NO_TEXT, FORCED_REVIEW, PRIVILEGE_RULE, MINIMUM_RECALL, OVER_BUDGET = range(6, 11)

Question = Literal["responsive", "privileged"]
Rule = Literal["forced_review", "review_privilege_of_produced", "minimum_recall"]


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
    """What counsel requires. A budget pays for these first; what it cannot pay stays pending."""

    # These get a responsiveness review and, unless that rules them out, a privilege review.
    forced_review: Flags | None = None
    review_privilege_of_produced: bool = False
    # The expected share of responsive documents that end up produced or logged.
    minimum_recall: float | None = None


@dataclass(frozen=True, eq=False)
class ReviewJob:
    """Arrays have one value for each document."""

    # Set one of the two; with neither, cs1.
    costs: Costs | None = None
    cost_preset: str = ""
    method: Literal["look_ahead", "minecore"] = "look_ahead"
    # Never ask about privilege while a review of responsiveness may follow.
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
    # Also return the curve of expected cost against budget.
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
    # Reviews still to come, those that depend on answers included.
    expected_reviews: float
    evidence: Evidence = "posteriors"


@dataclass(frozen=True)
class ReviewCounts:
    # Documents by decision.
    produce: int
    log: int
    withhold: int
    pending: int
    # Reviews done, and reviews in the queue.
    responsiveness_done: int
    privilege_done: int
    responsiveness_due: int
    privilege_due: int


@dataclass(frozen=True)
class RuleCost:
    """What a rule adds, against the same plan with the other rules alone."""

    rule: Rule
    extra_cost: float
    extra_reviews: float
    # False when the budget or the reviewers' error rates put the rule out of reach.
    met: bool


@dataclass(frozen=True, eq=False)
class BudgetCurve:
    """Points from only the required reviews to all that pays. Each counts what has been spent."""

    money: Floats
    reviews: Floats
    expected_costs: Floats


@dataclass(frozen=True, eq=False)
class ReviewPlan:
    """Arrays have one value for each document, unless they hold rows."""

    # Positions in DECISIONS, with the family's taken into account.
    decisions: Integers
    # The class that a pending document would get today; for the others, their decision.
    provisional: Integers
    # The decision that a document would get with no family.
    own_decisions: Integers
    # Positions in REASONS.
    reasons: Integers
    # Positions in REVIEWS: the step to take now.
    next_reviews: Integers
    # Documents by (produce, log, withhold): the expected cost of each class.
    risks: Floats
    # What the next review should save, less its cost. 0 where there is none.
    expected_savings: Floats
    # The rows that await a review, in the order in which to review them.
    queue: Integers
    # The rows to hand out now, all for one question. Empty when the review is over.
    batch: Integers
    totals: ReviewTotals
    counts: ReviewCounts
    batch_question: Question | None = None
    # One for each rule that is set.
    rule_costs: tuple[RuleCost, ...] = ()
    budget_curve: BudgetCurve | None = None
