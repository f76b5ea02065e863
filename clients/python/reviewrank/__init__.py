"""The Python client of reviewrank."""

from reviewrank.client import Client
from reviewrank.errors import ReviewRankError
from reviewrank.transport import Tls
from reviewrank.values.analysis import Analysis, Manifest, PlannedReview, RankedInspection
from reviewrank.values.costs import Costs
from reviewrank.values.inspection import CodeFrame, Inspection, InspectionJob, Net
from reviewrank.values.models import ModelCard, ModelSource, Scores, TrainedModel
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank.values.review import Budget, Reviewer, ReviewJob, ReviewPlan, Rules
from reviewrank.values.sampling import Sample, SampleDesign, SampleEvidence, SampleReview
from reviewrank.values.study import Grouping, Study, StudyJob
from reviewrank.workflows.coding import Coding
from reviewrank.workflows.review import Batch, Review

__all__ = [
    "Analysis",
    "Batch",
    "Budget",
    "Client",
    "CodeFrame",
    "Coding",
    "Costs",
    "Grouping",
    "Inspection",
    "InspectionJob",
    "Manifest",
    "ModelCard",
    "ModelSource",
    "Net",
    "PlannedReview",
    "PriorOptions",
    "Priors",
    "RankedInspection",
    "Review",
    "ReviewJob",
    "ReviewPlan",
    "ReviewRankError",
    "Reviewer",
    "Rules",
    "Sample",
    "SampleDesign",
    "SampleEvidence",
    "SampleReview",
    "Scores",
    "Study",
    "StudyJob",
    "Tls",
    "TrainedModel",
]
