"""The request and the result that all calls on a collection share. Each call uses a part."""

from dataclasses import dataclass

from reviewrank.values.documents import Documents, Strings
from reviewrank.values.inspection import Inspection, InspectionJob
from reviewrank.values.models import ModelSource, Scores
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank.values.review import ReviewJob, ReviewPlan


@dataclass(frozen=True, eq=False)
class Collection:
    """Documents with the model that scores them, or scores that the caller already has."""

    model: ModelSource | None = None
    documents: Documents | None = None
    scores: Scores | None = None
    # Optional. They must differ, and errors quote them. Results always come by row position.
    ids: Strings | None = None


@dataclass(frozen=True, eq=False)
class AnalysisRequest:
    collection: Collection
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
    scores: Scores | None = None
    priors: Priors | None = None
    plan: ReviewPlan | None = None
    inspection: Inspection | None = None
    manifest: Manifest | None = None
