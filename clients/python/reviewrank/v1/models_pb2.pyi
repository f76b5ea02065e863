from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import inspection_pb2 as _inspection_pb2
from reviewrank.v1 import priors_pb2 as _priors_pb2
from reviewrank.v1 import training_pb2 as _training_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class InputKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    INPUT_KIND_UNSPECIFIED: _ClassVar[InputKind]
    INPUT_KIND_TEXT: _ClassVar[InputKind]
    INPUT_KIND_SPARSE: _ClassVar[InputKind]
    INPUT_KIND_DENSE: _ClassVar[InputKind]
INPUT_KIND_UNSPECIFIED: InputKind
INPUT_KIND_TEXT: InputKind
INPUT_KIND_SPARSE: InputKind
INPUT_KIND_DENSE: InputKind

class ModelSource(_message.Message):
    __slots__ = ("name", "content", "sha256")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    name: str
    content: bytes
    sha256: str
    def __init__(self, name: _Optional[str] = ..., content: _Optional[bytes] = ..., sha256: _Optional[str] = ...) -> None: ...

class ModelCard(_message.Message):
    __slots__ = ("labels", "exclusive", "privilege_given_responsive", "training_priors", "examples", "positives", "prior_evidence", "coding_evidence", "input", "width", "encoder", "encoder_sha256", "name", "sha256", "task")
    LABELS_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIVE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_GIVEN_RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    TRAINING_PRIORS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    POSITIVES_FIELD_NUMBER: _ClassVar[int]
    PRIOR_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    CODING_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    ENCODER_SHA256_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedScalarFieldContainer[str]
    exclusive: bool
    privilege_given_responsive: bool
    training_priors: _containers.RepeatedScalarFieldContainer[float]
    examples: _containers.RepeatedScalarFieldContainer[int]
    positives: _containers.RepeatedScalarFieldContainer[int]
    prior_evidence: _priors_pb2.PriorEvidence
    coding_evidence: _inspection_pb2.CodingEvidence
    input: InputKind
    width: int
    encoder: str
    encoder_sha256: str
    name: str
    sha256: str
    task: _training_pb2.Task
    def __init__(self, labels: _Optional[_Iterable[str]] = ..., exclusive: bool = ..., privilege_given_responsive: bool = ..., training_priors: _Optional[_Iterable[float]] = ..., examples: _Optional[_Iterable[int]] = ..., positives: _Optional[_Iterable[int]] = ..., prior_evidence: _Optional[_Union[_priors_pb2.PriorEvidence, _Mapping]] = ..., coding_evidence: _Optional[_Union[_inspection_pb2.CodingEvidence, _Mapping]] = ..., input: _Optional[_Union[InputKind, str]] = ..., width: _Optional[int] = ..., encoder: _Optional[str] = ..., encoder_sha256: _Optional[str] = ..., name: _Optional[str] = ..., sha256: _Optional[str] = ..., task: _Optional[_Union[_training_pb2.Task, str]] = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ("posteriors", "card", "fingerprints")
    POSTERIORS_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINTS_FIELD_NUMBER: _ClassVar[int]
    posteriors: _arrays_pb2.Floats
    card: ModelCard
    fingerprints: _arrays_pb2.Integers
    def __init__(self, posteriors: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., card: _Optional[_Union[ModelCard, _Mapping]] = ..., fingerprints: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...
