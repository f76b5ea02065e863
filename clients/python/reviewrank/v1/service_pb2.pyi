from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import coding_round_pb2 as _coding_round_pb2
from reviewrank.v1 import documents_pb2 as _documents_pb2
from reviewrank.v1 import inspection_pb2 as _inspection_pb2
from reviewrank.v1 import models_pb2 as _models_pb2
from reviewrank.v1 import priors_pb2 as _priors_pb2
from reviewrank.v1 import review_pb2 as _review_pb2
from reviewrank.v1 import review_round_pb2 as _review_round_pb2
from reviewrank.v1 import rounds_pb2 as _rounds_pb2
from reviewrank.v1 import sampling_pb2 as _sampling_pb2
from reviewrank.v1 import study_pb2 as _study_pb2
from reviewrank.v1 import training_pb2 as _training_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Collection(_message.Message):
    __slots__ = ("model", "documents", "scores", "ids", "first_row")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROW_FIELD_NUMBER: _ClassVar[int]
    model: _models_pb2.ModelSource
    documents: _documents_pb2.Documents
    scores: _models_pb2.Scores
    ids: _arrays_pb2.Strings
    first_row: int
    def __init__(self, model: _Optional[_Union[_models_pb2.ModelSource, _Mapping]] = ..., documents: _Optional[_Union[_documents_pb2.Documents, _Mapping]] = ..., scores: _Optional[_Union[_models_pb2.Scores, _Mapping]] = ..., ids: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ..., first_row: _Optional[int] = ...) -> None: ...

class Manifest(_message.Message):
    __slots__ = ("version", "model_sha256", "input_hash", "costs_sha256", "options")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MODEL_SHA256_FIELD_NUMBER: _ClassVar[int]
    INPUT_HASH_FIELD_NUMBER: _ClassVar[int]
    COSTS_SHA256_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    version: str
    model_sha256: str
    input_hash: str
    costs_sha256: str
    options: str
    def __init__(self, version: _Optional[str] = ..., model_sha256: _Optional[str] = ..., input_hash: _Optional[str] = ..., costs_sha256: _Optional[str] = ..., options: _Optional[str] = ...) -> None: ...

class ReviewRoundRequest(_message.Message):
    __slots__ = ("judgments", "brief", "job", "options", "priors", "opinions", "history", "collection", "packed")
    JUDGMENTS_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    OPINIONS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    judgments: _rounds_pb2.Judgments
    brief: _review_round_pb2.ReviewBrief
    job: _review_pb2.ReviewJob
    options: _rounds_pb2.RoundOptions
    priors: _priors_pb2.PriorOptions
    opinions: _rounds_pb2.Opinions
    history: _review_round_pb2.ReviewHistory
    collection: _rounds_pb2.RoundCollection
    packed: bool
    def __init__(self, judgments: _Optional[_Union[_rounds_pb2.Judgments, _Mapping]] = ..., brief: _Optional[_Union[_review_round_pb2.ReviewBrief, _Mapping]] = ..., job: _Optional[_Union[_review_pb2.ReviewJob, _Mapping]] = ..., options: _Optional[_Union[_rounds_pb2.RoundOptions, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., opinions: _Optional[_Union[_rounds_pb2.Opinions, _Mapping]] = ..., history: _Optional[_Union[_review_round_pb2.ReviewHistory, _Mapping]] = ..., collection: _Optional[_Union[_rounds_pb2.RoundCollection, _Mapping]] = ..., packed: bool = ...) -> None: ...

class ReviewRoundResponse(_message.Message):
    __slots__ = ("collection_key", "priors", "plan", "scores", "manifest", "model", "overturns", "conflicts", "batch_selections", "proof", "findings")
    COLLECTION_KEY_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    OVERTURNS_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    BATCH_SELECTIONS_FIELD_NUMBER: _ClassVar[int]
    PROOF_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    collection_key: str
    priors: _priors_pb2.Priors
    plan: _review_pb2.ReviewPlan
    scores: _models_pb2.Scores
    manifest: Manifest
    model: TrainResponse
    overturns: _rounds_pb2.Disagreements
    conflicts: _rounds_pb2.Disagreements
    batch_selections: _arrays_pb2.Integers
    proof: _review_round_pb2.RecallProof
    findings: _review_round_pb2.Findings
    def __init__(self, collection_key: _Optional[str] = ..., priors: _Optional[_Union[_priors_pb2.Priors, _Mapping]] = ..., plan: _Optional[_Union[_review_pb2.ReviewPlan, _Mapping]] = ..., scores: _Optional[_Union[_models_pb2.Scores, _Mapping]] = ..., manifest: _Optional[_Union[Manifest, _Mapping]] = ..., model: _Optional[_Union[TrainResponse, _Mapping]] = ..., overturns: _Optional[_Union[_rounds_pb2.Disagreements, _Mapping]] = ..., conflicts: _Optional[_Union[_rounds_pb2.Disagreements, _Mapping]] = ..., batch_selections: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., proof: _Optional[_Union[_review_round_pb2.RecallProof, _Mapping]] = ..., findings: _Optional[_Union[_review_round_pb2.Findings, _Mapping]] = ...) -> None: ...

class ExplainRequest(_message.Message):
    __slots__ = ("judgments", "brief", "job", "options", "priors", "opinions", "history", "rows", "collection", "packed")
    JUDGMENTS_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    OPINIONS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    judgments: _rounds_pb2.Judgments
    brief: _review_round_pb2.ReviewBrief
    job: _review_pb2.ReviewJob
    options: _rounds_pb2.RoundOptions
    priors: _priors_pb2.PriorOptions
    opinions: _rounds_pb2.Opinions
    history: _review_round_pb2.ReviewHistory
    rows: _arrays_pb2.Integers
    collection: _rounds_pb2.RoundCollection
    packed: bool
    def __init__(self, judgments: _Optional[_Union[_rounds_pb2.Judgments, _Mapping]] = ..., brief: _Optional[_Union[_review_round_pb2.ReviewBrief, _Mapping]] = ..., job: _Optional[_Union[_review_pb2.ReviewJob, _Mapping]] = ..., options: _Optional[_Union[_rounds_pb2.RoundOptions, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., opinions: _Optional[_Union[_rounds_pb2.Opinions, _Mapping]] = ..., history: _Optional[_Union[_review_round_pb2.ReviewHistory, _Mapping]] = ..., rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., collection: _Optional[_Union[_rounds_pb2.RoundCollection, _Mapping]] = ..., packed: bool = ...) -> None: ...

class ExplainResponse(_message.Message):
    __slots__ = ("collection_key", "explanations")
    COLLECTION_KEY_FIELD_NUMBER: _ClassVar[int]
    EXPLANATIONS_FIELD_NUMBER: _ClassVar[int]
    collection_key: str
    explanations: _containers.RepeatedCompositeFieldContainer[_review_round_pb2.Explanation]
    def __init__(self, collection_key: _Optional[str] = ..., explanations: _Optional[_Iterable[_Union[_review_round_pb2.Explanation, _Mapping]]] = ...) -> None: ...

class CodingRoundRequest(_message.Message):
    __slots__ = ("judgments", "brief", "job", "options", "priors", "opinions", "study", "collection", "packed")
    JUDGMENTS_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    OPINIONS_FIELD_NUMBER: _ClassVar[int]
    STUDY_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    judgments: _rounds_pb2.Judgments
    brief: _coding_round_pb2.CodingBrief
    job: _inspection_pb2.InspectionJob
    options: _rounds_pb2.RoundOptions
    priors: _priors_pb2.PriorOptions
    opinions: _rounds_pb2.Opinions
    study: _study_pb2.StudyJob
    collection: _rounds_pb2.RoundCollection
    packed: bool
    def __init__(self, judgments: _Optional[_Union[_rounds_pb2.Judgments, _Mapping]] = ..., brief: _Optional[_Union[_coding_round_pb2.CodingBrief, _Mapping]] = ..., job: _Optional[_Union[_inspection_pb2.InspectionJob, _Mapping]] = ..., options: _Optional[_Union[_rounds_pb2.RoundOptions, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., opinions: _Optional[_Union[_rounds_pb2.Opinions, _Mapping]] = ..., study: _Optional[_Union[_study_pb2.StudyJob, _Mapping]] = ..., collection: _Optional[_Union[_rounds_pb2.RoundCollection, _Mapping]] = ..., packed: bool = ...) -> None: ...

class CodingRoundResponse(_message.Message):
    __slots__ = ("collection_key", "priors", "inspection", "scores", "manifest", "model", "overturns", "conflicts", "ranking_selections", "study")
    COLLECTION_KEY_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    OVERTURNS_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    RANKING_SELECTIONS_FIELD_NUMBER: _ClassVar[int]
    STUDY_FIELD_NUMBER: _ClassVar[int]
    collection_key: str
    priors: _priors_pb2.Priors
    inspection: _inspection_pb2.Inspection
    scores: _models_pb2.Scores
    manifest: Manifest
    model: TrainResponse
    overturns: _rounds_pb2.Disagreements
    conflicts: _rounds_pb2.Disagreements
    ranking_selections: _arrays_pb2.Integers
    study: _study_pb2.Study
    def __init__(self, collection_key: _Optional[str] = ..., priors: _Optional[_Union[_priors_pb2.Priors, _Mapping]] = ..., inspection: _Optional[_Union[_inspection_pb2.Inspection, _Mapping]] = ..., scores: _Optional[_Union[_models_pb2.Scores, _Mapping]] = ..., manifest: _Optional[_Union[Manifest, _Mapping]] = ..., model: _Optional[_Union[TrainResponse, _Mapping]] = ..., overturns: _Optional[_Union[_rounds_pb2.Disagreements, _Mapping]] = ..., conflicts: _Optional[_Union[_rounds_pb2.Disagreements, _Mapping]] = ..., ranking_selections: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., study: _Optional[_Union[_study_pb2.Study, _Mapping]] = ...) -> None: ...

class AnalyzeRequest(_message.Message):
    __slots__ = ("collection", "priors", "review", "inspection", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: Collection
    priors: _priors_pb2.PriorOptions
    review: _review_pb2.ReviewJob
    inspection: _inspection_pb2.InspectionJob
    packed: bool
    def __init__(self, collection: _Optional[_Union[Collection, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., review: _Optional[_Union[_review_pb2.ReviewJob, _Mapping]] = ..., inspection: _Optional[_Union[_inspection_pb2.InspectionJob, _Mapping]] = ..., packed: bool = ...) -> None: ...

class AnalyzeResponse(_message.Message):
    __slots__ = ("scores", "priors", "plan", "inspection", "manifest")
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    scores: _models_pb2.Scores
    priors: _priors_pb2.Priors
    plan: _review_pb2.ReviewPlan
    inspection: _inspection_pb2.Inspection
    manifest: Manifest
    def __init__(self, scores: _Optional[_Union[_models_pb2.Scores, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.Priors, _Mapping]] = ..., plan: _Optional[_Union[_review_pb2.ReviewPlan, _Mapping]] = ..., inspection: _Optional[_Union[_inspection_pb2.Inspection, _Mapping]] = ..., manifest: _Optional[_Union[Manifest, _Mapping]] = ...) -> None: ...

class ScoreRequest(_message.Message):
    __slots__ = ("collection", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: Collection
    packed: bool
    def __init__(self, collection: _Optional[_Union[Collection, _Mapping]] = ..., packed: bool = ...) -> None: ...

class ScoreResponse(_message.Message):
    __slots__ = ("scores",)
    SCORES_FIELD_NUMBER: _ClassVar[int]
    scores: _models_pb2.Scores
    def __init__(self, scores: _Optional[_Union[_models_pb2.Scores, _Mapping]] = ...) -> None: ...

class EstimatePriorsRequest(_message.Message):
    __slots__ = ("collection", "priors", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: Collection
    priors: _priors_pb2.PriorOptions
    packed: bool
    def __init__(self, collection: _Optional[_Union[Collection, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., packed: bool = ...) -> None: ...

class EstimatePriorsResponse(_message.Message):
    __slots__ = ("priors", "manifest")
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    priors: _priors_pb2.Priors
    manifest: Manifest
    def __init__(self, priors: _Optional[_Union[_priors_pb2.Priors, _Mapping]] = ..., manifest: _Optional[_Union[Manifest, _Mapping]] = ...) -> None: ...

class PlanReviewRequest(_message.Message):
    __slots__ = ("collection", "priors", "review", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: Collection
    priors: _priors_pb2.PriorOptions
    review: _review_pb2.ReviewJob
    packed: bool
    def __init__(self, collection: _Optional[_Union[Collection, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., review: _Optional[_Union[_review_pb2.ReviewJob, _Mapping]] = ..., packed: bool = ...) -> None: ...

class PlanReviewResponse(_message.Message):
    __slots__ = ("priors", "plan", "manifest")
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    priors: _priors_pb2.Priors
    plan: _review_pb2.ReviewPlan
    manifest: Manifest
    def __init__(self, priors: _Optional[_Union[_priors_pb2.Priors, _Mapping]] = ..., plan: _Optional[_Union[_review_pb2.ReviewPlan, _Mapping]] = ..., manifest: _Optional[_Union[Manifest, _Mapping]] = ...) -> None: ...

class RankInspectionRequest(_message.Message):
    __slots__ = ("collection", "priors", "inspection", "packed")
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    collection: Collection
    priors: _priors_pb2.PriorOptions
    inspection: _inspection_pb2.InspectionJob
    packed: bool
    def __init__(self, collection: _Optional[_Union[Collection, _Mapping]] = ..., priors: _Optional[_Union[_priors_pb2.PriorOptions, _Mapping]] = ..., inspection: _Optional[_Union[_inspection_pb2.InspectionJob, _Mapping]] = ..., packed: bool = ...) -> None: ...

class RankInspectionResponse(_message.Message):
    __slots__ = ("priors", "inspection", "manifest")
    PRIORS_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    priors: _priors_pb2.Priors
    inspection: _inspection_pb2.Inspection
    manifest: Manifest
    def __init__(self, priors: _Optional[_Union[_priors_pb2.Priors, _Mapping]] = ..., inspection: _Optional[_Union[_inspection_pb2.Inspection, _Mapping]] = ..., manifest: _Optional[_Union[Manifest, _Mapping]] = ...) -> None: ...

class TrainRequest(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: _training_pb2.TrainingJob
    def __init__(self, job: _Optional[_Union[_training_pb2.TrainingJob, _Mapping]] = ...) -> None: ...

class TrainResponse(_message.Message):
    __slots__ = ("content", "card")
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    content: bytes
    card: _models_pb2.ModelCard
    def __init__(self, content: _Optional[bytes] = ..., card: _Optional[_Union[_models_pb2.ModelCard, _Mapping]] = ...) -> None: ...

class DrawSampleRequest(_message.Message):
    __slots__ = ("design", "packed")
    DESIGN_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    design: _sampling_pb2.SampleDesign
    packed: bool
    def __init__(self, design: _Optional[_Union[_sampling_pb2.SampleDesign, _Mapping]] = ..., packed: bool = ...) -> None: ...

class DrawSampleResponse(_message.Message):
    __slots__ = ("sample",)
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    sample: _sampling_pb2.Sample
    def __init__(self, sample: _Optional[_Union[_sampling_pb2.Sample, _Mapping]] = ...) -> None: ...

class EvaluateSampleRequest(_message.Message):
    __slots__ = ("review", "packed")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    review: _sampling_pb2.SampleReview
    packed: bool
    def __init__(self, review: _Optional[_Union[_sampling_pb2.SampleReview, _Mapping]] = ..., packed: bool = ...) -> None: ...

class EvaluateSampleResponse(_message.Message):
    __slots__ = ("evidence",)
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    evidence: _sampling_pb2.SampleEvidence
    def __init__(self, evidence: _Optional[_Union[_sampling_pb2.SampleEvidence, _Mapping]] = ...) -> None: ...

class ListModelsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListModelsResponse(_message.Message):
    __slots__ = ("models", "encoders")
    MODELS_FIELD_NUMBER: _ClassVar[int]
    ENCODERS_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedCompositeFieldContainer[_models_pb2.ModelCard]
    encoders: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, models: _Optional[_Iterable[_Union[_models_pb2.ModelCard, _Mapping]]] = ..., encoders: _Optional[_Iterable[str]] = ...) -> None: ...
