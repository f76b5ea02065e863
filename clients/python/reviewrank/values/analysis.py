"""What calls on a whole collection take and return."""

from dataclasses import dataclass

from reviewrank.values.inspection import Inspection, InspectionJob
from reviewrank.values.models import Scores
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank.values.review import ReviewJob, ReviewPlan


@dataclass(frozen=True, eq=False)
class Jobs:
    """What a request asks about its collection."""

    priors: PriorOptions = PriorOptions()
    review: ReviewJob | None = None
    inspection: InspectionJob | None = None


@dataclass(frozen=True)
class Manifest:
    """What a result was made from. The same inputs and version give the same result."""

    version: str
    model_sha256: str
    # Of the posteriors and fingerprints that decisions saw, and of every per-document column.
    input_hash: str
    costs_sha256: str
    # Every option as it was applied, defaults included, as JSON.
    options: str


@dataclass(frozen=True, eq=False)
class Analysis:
    scores: Scores
    priors: Priors
    inspection: Inspection
    manifest: Manifest
    # Only where the labels are those of a review.
    plan: ReviewPlan | None = None


@dataclass(frozen=True, eq=False)
class PlannedReview:
    plan: ReviewPlan
    priors: Priors
    manifest: Manifest


@dataclass(frozen=True, eq=False)
class RankedInspection:
    inspection: Inspection
    priors: Priors
    manifest: Manifest
