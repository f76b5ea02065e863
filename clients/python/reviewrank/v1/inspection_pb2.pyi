from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import evidence_pb2 as _evidence_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Average(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AVERAGE_UNSPECIFIED: _ClassVar[Average]
    AVERAGE_MACRO: _ClassVar[Average]
    AVERAGE_MICRO: _ClassVar[Average]

class InspectionMethod(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    INSPECTION_METHOD_UNSPECIFIED: _ClassVar[InspectionMethod]
    INSPECTION_METHOD_BEST: _ClassVar[InspectionMethod]
    INSPECTION_METHOD_STATIC: _ClassVar[InspectionMethod]
    INSPECTION_METHOD_DYNAMIC: _ClassVar[InspectionMethod]
    INSPECTION_METHOD_PROBABILISTIC: _ClassVar[InspectionMethod]

class AnswerStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ANSWER_STATUS_AUTOMATIC: _ClassVar[AnswerStatus]
    ANSWER_STATUS_INSPECTED: _ClassVar[AnswerStatus]
    ANSWER_STATUS_COPIED: _ClassVar[AnswerStatus]
    ANSWER_STATUS_BLANK: _ClassVar[AnswerStatus]
AVERAGE_UNSPECIFIED: Average
AVERAGE_MACRO: Average
AVERAGE_MICRO: Average
INSPECTION_METHOD_UNSPECIFIED: InspectionMethod
INSPECTION_METHOD_BEST: InspectionMethod
INSPECTION_METHOD_STATIC: InspectionMethod
INSPECTION_METHOD_DYNAMIC: InspectionMethod
INSPECTION_METHOD_PROBABILISTIC: InspectionMethod
ANSWER_STATUS_AUTOMATIC: AnswerStatus
ANSWER_STATUS_INSPECTED: AnswerStatus
ANSWER_STATUS_COPIED: AnswerStatus
ANSWER_STATUS_BLANK: AnswerStatus

class CodingEvidence(_message.Message):
    __slots__ = ("true_positives", "false_positives", "false_negatives", "repeat_errors")
    TRUE_POSITIVES_FIELD_NUMBER: _ClassVar[int]
    FALSE_POSITIVES_FIELD_NUMBER: _ClassVar[int]
    FALSE_NEGATIVES_FIELD_NUMBER: _ClassVar[int]
    REPEAT_ERRORS_FIELD_NUMBER: _ClassVar[int]
    true_positives: _containers.RepeatedScalarFieldContainer[int]
    false_positives: _containers.RepeatedScalarFieldContainer[int]
    false_negatives: _containers.RepeatedScalarFieldContainer[int]
    repeat_errors: float
    def __init__(self, true_positives: _Optional[_Iterable[int]] = ..., false_positives: _Optional[_Iterable[int]] = ..., false_negatives: _Optional[_Iterable[int]] = ..., repeat_errors: _Optional[float] = ...) -> None: ...

class Net(_message.Message):
    __slots__ = ("name", "codes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CODES_FIELD_NUMBER: _ClassVar[int]
    name: str
    codes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., codes: _Optional[_Iterable[str]] = ...) -> None: ...

class CodeFrame(_message.Message):
    __slots__ = ("nets", "exclusive_codes")
    NETS_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIVE_CODES_FIELD_NUMBER: _ClassVar[int]
    nets: _containers.RepeatedCompositeFieldContainer[Net]
    exclusive_codes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, nets: _Optional[_Iterable[_Union[Net, _Mapping]]] = ..., exclusive_codes: _Optional[_Iterable[str]] = ...) -> None: ...

class InspectionJob(_message.Message):
    __slots__ = ("average", "beta", "method", "target", "coders", "depth", "inspected_rows", "inspected_codes", "frame", "weights")
    AVERAGE_FIELD_NUMBER: _ClassVar[int]
    BETA_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    CODERS_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    INSPECTED_ROWS_FIELD_NUMBER: _ClassVar[int]
    INSPECTED_CODES_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    average: Average
    beta: float
    method: InspectionMethod
    target: float
    coders: int
    depth: int
    inspected_rows: _arrays_pb2.Integers
    inspected_codes: _arrays_pb2.Flags
    frame: CodeFrame
    weights: _arrays_pb2.Floats
    def __init__(self, average: _Optional[_Union[Average, str]] = ..., beta: _Optional[float] = ..., method: _Optional[_Union[InspectionMethod, str]] = ..., target: _Optional[float] = ..., coders: _Optional[int] = ..., depth: _Optional[int] = ..., inspected_rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., inspected_codes: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., frame: _Optional[_Union[CodeFrame, _Mapping]] = ..., weights: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class FrequencyTable(_message.Message):
    __slots__ = ("names", "base", "assigned", "estimate", "lower", "upper")
    NAMES_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    ASSIGNED_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    base: float
    assigned: _arrays_pb2.Floats
    estimate: _arrays_pb2.Floats
    lower: _arrays_pb2.Floats
    upper: _arrays_pb2.Floats
    def __init__(self, names: _Optional[_Iterable[str]] = ..., base: _Optional[float] = ..., assigned: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., estimate: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., lower: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., upper: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class Inspection(_message.Message):
    __slots__ = ("codes", "ranking", "utilities", "coders", "estimated_accuracy", "accuracy_by_depth", "depth_for_target", "statuses", "representatives", "accuracy_by_code", "low_support", "frequencies", "evidence")
    CODES_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    UTILITIES_FIELD_NUMBER: _ClassVar[int]
    CODERS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_ACCURACY_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_BY_DEPTH_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FOR_TARGET_FIELD_NUMBER: _ClassVar[int]
    STATUSES_FIELD_NUMBER: _ClassVar[int]
    REPRESENTATIVES_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_BY_CODE_FIELD_NUMBER: _ClassVar[int]
    LOW_SUPPORT_FIELD_NUMBER: _ClassVar[int]
    FREQUENCIES_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    codes: _arrays_pb2.Flags
    ranking: _arrays_pb2.Integers
    utilities: _arrays_pb2.Floats
    coders: _arrays_pb2.Integers
    estimated_accuracy: float
    accuracy_by_depth: _arrays_pb2.Floats
    depth_for_target: int
    statuses: _arrays_pb2.Integers
    representatives: _arrays_pb2.Integers
    accuracy_by_code: _arrays_pb2.Floats
    low_support: _arrays_pb2.Flags
    frequencies: FrequencyTable
    evidence: _evidence_pb2.Evidence
    def __init__(self, codes: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., ranking: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., utilities: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., coders: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., estimated_accuracy: _Optional[float] = ..., accuracy_by_depth: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., depth_for_target: _Optional[int] = ..., statuses: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., representatives: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., accuracy_by_code: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., low_support: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., frequencies: _Optional[_Union[FrequencyTable, _Mapping]] = ..., evidence: _Optional[_Union[_evidence_pb2.Evidence, str]] = ...) -> None: ...
