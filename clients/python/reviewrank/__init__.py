"""The Python client of reviewrank."""

from reviewrank.channels import Tls
from reviewrank.client import Client
from reviewrank.errors import ReviewRankError
from reviewrank.values.analysis import Analysis, Manifest, PlannedReview, RankedInspection
from reviewrank.values.coding_round import Code, CodingBrief, CodingRound, CodingRoundRequest
from reviewrank.values.costs import Costs
from reviewrank.values.inspection import CodeFrame, Inspection, InspectionJob, Net
from reviewrank.values.models import ModelCard, ModelSource, Scores, TrainedModel
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank.values.review import Budget, Reviewer, ReviewJob, ReviewPlan, Rules
from reviewrank.values.review_round import (
    ExplainRequest,
    PrivilegeScreen,
    RecallProof,
    ReviewBrief,
    ReviewHistory,
    ReviewRound,
    ReviewRoundRequest,
)
from reviewrank.values.rounds import Fields, Judgments, Opinions, RoundCollection, RoundOptions
from reviewrank.values.sampling import Sample, SampleDesign, SampleEvidence, SampleReview
from reviewrank.values.study import Grouping, Study, StudyJob
from reviewrank.workflows.coding import Coding
from reviewrank.workflows.review import Batch, Review

__all__ = [
    "Analysis",
    "Batch",
    "Budget",
    "Client",
    "Code",
    "CodeFrame",
    "Coding",
    "CodingBrief",
    "CodingRound",
    "CodingRoundRequest",
    "Costs",
    "ExplainRequest",
    "Fields",
    "Grouping",
    "Inspection",
    "InspectionJob",
    "Judgments",
    "Manifest",
    "ModelCard",
    "ModelSource",
    "Net",
    "Opinions",
    "PlannedReview",
    "PriorOptions",
    "Priors",
    "PrivilegeScreen",
    "RankedInspection",
    "RecallProof",
    "Review",
    "ReviewBrief",
    "ReviewHistory",
    "ReviewJob",
    "ReviewPlan",
    "ReviewRankError",
    "ReviewRound",
    "ReviewRoundRequest",
    "Reviewer",
    "RoundCollection",
    "RoundOptions",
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
