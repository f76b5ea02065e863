"""One round of a review: what is asked, and what comes back."""

from dataclasses import dataclass

from reviewrank.values.analysis import PlannedReview
from reviewrank.values.arrays import Integers
from reviewrank.values.findings import Explanation, Findings
from reviewrank.values.models import Scores, TrainedModel
from reviewrank.values.priors import PriorOptions
from reviewrank.values.review import ReviewJob
from reviewrank.values.rounds import (
    Disagreements,
    Judgments,
    Opinions,
    RoundCollection,
    RoundOptions,
    no_rows,
)


@dataclass(frozen=True)
class PrivilegeScreen:
    """What counsel knows of privilege. A hit is never produced without a privilege review."""

    # Each a name, an address or an "@domain".
    attorneys: tuple[str, ...] = ()
    # Words or phrases. One that ends in "*" finds any ending.
    terms: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ReviewBrief:
    # What is asked for, or search terms. It leads the review until judgments say more.
    request: str = ""
    # False: one question, and nothing is logged.
    privilege: bool = True
    # End only once this recall is shown at 95% confidence.
    prove_recall: float | None = None
    screen: PrivilegeScreen = PrivilegeScreen()
    # What quotes, contains or nearly repeats a privileged document is never produced unread.
    spread_privilege: bool = True
    # Also return the passage that matters for this many rows of the queue, the batch's first.
    passages: int = 0
    # Also return threads, near-duplicates, and those of them that were coded differently.
    relations: bool = False


@dataclass(frozen=True, eq=False)
class ReviewHistory:
    """One value for each document. What has gone out is the job's `released`."""

    # The delivery in which each came, from 0.
    volumes: Integers | None = None
    # The last run's; NO_DECISION for a document that is new since.
    decisions: Integers | None = None


@dataclass(frozen=True, eq=False)
class ReviewRoundRequest:
    collection: RoundCollection = RoundCollection()
    judgments: Judgments = Judgments()
    brief: ReviewBrief = ReviewBrief()
    # Without `responsive` and `privileged`: those are judgments.
    job: ReviewJob = ReviewJob()
    options: RoundOptions = RoundOptions()
    priors: PriorOptions = PriorOptions()
    opinions: Opinions | None = None
    history: ReviewHistory = ReviewHistory()


@dataclass(frozen=True)
class RecallProof:
    """A test of recall that assumes nothing of the model, and holds after every batch."""

    target: float
    confidence: float
    passed: bool
    seed: int
    # Which sample this is, from 1. 0: none has begun. Each later one must show more.
    attempt: int
    documents: int
    unjudged: int
    # Documents that people found responsive, and those of them found since the sample began.
    found: int
    found_since: int
    # The sample's documents, those that had been judged before it drew them included.
    sampled: int
    # Responsive documents that nobody has found: the sample's estimate, and the most there can be.
    missed: float
    missed_at_most: int
    recall_at_least: float


@dataclass(frozen=True, eq=False)
class ReviewRound(PlannedReview):
    # Empty if the server did not keep the collection.
    collection_key: str = ""
    # Each is set if the options ask for it.
    scores: Scores | None = None
    model: TrainedModel | None = None
    overturns: Disagreements = Disagreements()
    # Those that stand open, since their order is not known.
    conflicts: Disagreements = Disagreements()
    # For each row of the plan's batch, a position in SELECTIONS.
    batch_selections: Integers = no_rows()
    proof: RecallProof | None = None
    findings: Findings = Findings()


@dataclass(frozen=True, eq=False)
class ExplainRequest(ReviewRoundRequest):
    # The documents to explain.
    rows: Integers = no_rows()


@dataclass(frozen=True, eq=False)
class Explanations:
    explanations: tuple[Explanation, ...] = ()
    collection_key: str = ""
