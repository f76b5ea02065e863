"""A review for responsiveness and privilege: what is asked, and the plan that comes back."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.costs import Costs
from reviewrank.values.evidence import Evidence
from reviewrank.values.rounds import no_rows

# Columns of decisions, of next reviews and of reasons hold positions in these.
DECISIONS = ("produce", "log", "withhold", "pending")
PRODUCE, LOG, WITHHOLD, PENDING = range(4)
# In columns that a caller sends.
NO_DECISION = -1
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
    "undecided",  # Someone looked at it, or at a copy, and could not say.
    "read all found",  # The rule of that name.
    "random draw",  # A round drew it, as evidence.
    "learning",  # A round chose it for what it will teach the model.
    "privilege screen",  # The rule of that name.
    "privileged family",  # A member of its family is logged.
    "privileged text",  # It quotes, contains or nearly repeats a privileged document.
    "released",  # It has been produced or logged already.
)
CLASSIFIER, REVIEWED, WORTH_REVIEW, FOUND_RESPONSIVE, DUPLICATE, FAMILY = range(6)
NO_TEXT, FORCED_REVIEW, PRIVILEGE_RULE, MINIMUM_RECALL, OVER_BUDGET = range(6, 11)
LEFT_UNDECIDED, READ_ALL_FOUND, RANDOM_DRAW, LEARNING = range(11, 15)
PRIVILEGE_SCREEN, PRIVILEGED_FAMILY, PRIVILEGED_TEXT, RELEASED = range(15, 19)

Question = Literal["responsive", "privileged"]
Rule = Literal[
    "forced_review",
    "review_privilege_of_produced",
    "minimum_recall",
    "read_all_found",
    "privilege_screen",
]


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
    # Nothing is produced or logged until a person has found it, or its family, responsive.
    read_all_found: bool = False
    # These are not produced without a privilege review.
    privilege_screen: Flags | None = None


@dataclass(frozen=True, eq=False)
class ReviewJob:
    """Arrays have one value for each document."""

    # Set one of the two; with neither, cs1.
    costs: Costs | None = None
    cost_preset: str = ""
    method: Literal["look_ahead", "minecore"] = "look_ahead"
    # Never ask about privilege while a review of responsiveness may follow.
    responsiveness_first: bool = False
    # Review results so far: YES, NO, UNKNOWN or UNDECIDED.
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
    # False: one question. Privilege is never asked, and nothing is logged.
    privilege: bool = True
    # What has gone out, and so stays as it is: PRODUCE, LOG or NO_DECISION.
    released: Integers | None = None
    # A number for each distinct hash of a native file, or -1. Duplicates must agree in it too.
    file_hashes: Integers | None = None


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
    # Documents to produce that had no privilege review (with one question: no review), and how
    # many of those are expected to be privileged.
    produced_unread: int = 0
    expected_privileged_unread: float = 0.0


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
class Copies:
    """The documents that follow an exact duplicate."""

    rows: Integers = no_rows()
    # For each: the document that was read in its place, or is to be. In a round, or an example.
    sources: Integers = no_rows()


@dataclass(frozen=True, eq=False)
class Conflicts:
    """Pairs of like documents on which people gave different answers."""

    # The row with the yes, and the row with the no.
    said_yes: Integers = no_rows()
    said_no: Integers = no_rows()
    # Positions in REVIEWS.
    questions: Integers = no_rows()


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
    # The rows that await a review, in the order in which to review them. Undecided ones last.
    queue: Integers
    # The rows to hand out now, all for one question. Empty when only undecided ones are left.
    batch: Integers
    totals: ReviewTotals
    counts: ReviewCounts
    batch_question: Question | None = None
    # One for each rule that is set.
    rule_costs: tuple[RuleCost, ...] = ()
    budget_curve: BudgetCurve | None = None
    copies: Copies = Copies()
    # Among exact duplicates. The yes stands for all of them.
    copy_conflicts: Conflicts = Conflicts()
