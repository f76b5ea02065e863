from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SampleDesign(_message.Message):
    __slots__ = ("strata", "size", "sizes", "seed")
    STRATA_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    strata: _arrays_pb2.Integers
    size: int
    sizes: _containers.RepeatedScalarFieldContainer[int]
    seed: int
    def __init__(self, strata: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., size: _Optional[int] = ..., sizes: _Optional[_Iterable[int]] = ..., seed: _Optional[int] = ...) -> None: ...

class Sample(_message.Message):
    __slots__ = ("rows", "population", "drawn")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    POPULATION_FIELD_NUMBER: _ClassVar[int]
    DRAWN_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    population: _containers.RepeatedScalarFieldContainer[int]
    drawn: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., population: _Optional[_Iterable[int]] = ..., drawn: _Optional[_Iterable[int]] = ...) -> None: ...

class SampleReview(_message.Message):
    __slots__ = ("strata", "rows", "responsive", "privileged", "found_responsive", "assigned_codes", "correct_codes", "confidence")
    STRATA_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    FOUND_RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    ASSIGNED_CODES_FIELD_NUMBER: _ClassVar[int]
    CORRECT_CODES_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    strata: _arrays_pb2.Integers
    rows: _arrays_pb2.Integers
    responsive: _arrays_pb2.Integers
    privileged: _arrays_pb2.Integers
    found_responsive: int
    assigned_codes: _arrays_pb2.Flags
    correct_codes: _arrays_pb2.Flags
    confidence: float
    def __init__(self, strata: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., responsive: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., privileged: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., found_responsive: _Optional[int] = ..., assigned_codes: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., correct_codes: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., confidence: _Optional[float] = ...) -> None: ...

class Estimate(_message.Message):
    __slots__ = ("value", "lower", "upper")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    value: float
    lower: float
    upper: float
    def __init__(self, value: _Optional[float] = ..., lower: _Optional[float] = ..., upper: _Optional[float] = ...) -> None: ...

class SampleEvidence(_message.Message):
    __slots__ = ("confidence", "population", "sampled", "recall", "precision", "elusion", "richness", "leaked_privilege", "exact_match", "f1", "code_f1")
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    POPULATION_FIELD_NUMBER: _ClassVar[int]
    SAMPLED_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    ELUSION_FIELD_NUMBER: _ClassVar[int]
    RICHNESS_FIELD_NUMBER: _ClassVar[int]
    LEAKED_PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    EXACT_MATCH_FIELD_NUMBER: _ClassVar[int]
    F1_FIELD_NUMBER: _ClassVar[int]
    CODE_F1_FIELD_NUMBER: _ClassVar[int]
    confidence: float
    population: _containers.RepeatedScalarFieldContainer[int]
    sampled: _containers.RepeatedScalarFieldContainer[int]
    recall: Estimate
    precision: Estimate
    elusion: Estimate
    richness: Estimate
    leaked_privilege: Estimate
    exact_match: Estimate
    f1: Estimate
    code_f1: _containers.RepeatedCompositeFieldContainer[Estimate]
    def __init__(self, confidence: _Optional[float] = ..., population: _Optional[_Iterable[int]] = ..., sampled: _Optional[_Iterable[int]] = ..., recall: _Optional[_Union[Estimate, _Mapping]] = ..., precision: _Optional[_Union[Estimate, _Mapping]] = ..., elusion: _Optional[_Union[Estimate, _Mapping]] = ..., richness: _Optional[_Union[Estimate, _Mapping]] = ..., leaked_privilege: _Optional[_Union[Estimate, _Mapping]] = ..., exact_match: _Optional[_Union[Estimate, _Mapping]] = ..., f1: _Optional[_Union[Estimate, _Mapping]] = ..., code_f1: _Optional[_Iterable[_Union[Estimate, _Mapping]]] = ...) -> None: ...
