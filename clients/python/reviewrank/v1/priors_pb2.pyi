from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import evidence_pb2 as _evidence_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Adjustment(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ADJUSTMENT_UNSPECIFIED: _ClassVar[Adjustment]
    ADJUSTMENT_AUTO: _ClassVar[Adjustment]
    ADJUSTMENT_EMQ: _ClassVar[Adjustment]
    ADJUSTMENT_NONE: _ClassVar[Adjustment]
ADJUSTMENT_UNSPECIFIED: Adjustment
ADJUSTMENT_AUTO: Adjustment
ADJUSTMENT_EMQ: Adjustment
ADJUSTMENT_NONE: Adjustment

class PriorEvidence(_message.Message):
    __slots__ = ("examples", "quantiles")
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    QUANTILES_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedScalarFieldContainer[int]
    quantiles: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, examples: _Optional[_Iterable[int]] = ..., quantiles: _Optional[_Iterable[float]] = ...) -> None: ...

class PriorOptions(_message.Message):
    __slots__ = ("adjustment", "confidence")
    ADJUSTMENT_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    adjustment: Adjustment
    confidence: float
    def __init__(self, adjustment: _Optional[_Union[Adjustment, str]] = ..., confidence: _Optional[float] = ...) -> None: ...

class Priors(_message.Message):
    __slots__ = ("training", "emq", "converged", "iterations", "estimate", "lower", "upper", "applied", "adjusted_posteriors", "drift_probability", "evidence")
    TRAINING_FIELD_NUMBER: _ClassVar[int]
    EMQ_FIELD_NUMBER: _ClassVar[int]
    CONVERGED_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    ADJUSTED_POSTERIORS_FIELD_NUMBER: _ClassVar[int]
    DRIFT_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    training: _arrays_pb2.Floats
    emq: _arrays_pb2.Floats
    converged: bool
    iterations: int
    estimate: _arrays_pb2.Floats
    lower: _arrays_pb2.Floats
    upper: _arrays_pb2.Floats
    applied: _arrays_pb2.Floats
    adjusted_posteriors: _arrays_pb2.Floats
    drift_probability: _arrays_pb2.Floats
    evidence: _evidence_pb2.Evidence
    def __init__(self, training: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., emq: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., converged: bool = ..., iterations: _Optional[int] = ..., estimate: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., lower: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., upper: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., applied: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., adjusted_posteriors: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., drift_probability: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., evidence: _Optional[_Union[_evidence_pb2.Evidence, str]] = ...) -> None: ...
