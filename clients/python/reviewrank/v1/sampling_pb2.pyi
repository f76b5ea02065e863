from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SampleDesign(_message.Message):
    __slots__ = ("strata",)
    STRATA_FIELD_NUMBER: _ClassVar[int]
    strata: _arrays_pb2.Integers
    def __init__(self, strata: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Sample(_message.Message):
    __slots__ = ("rows",)
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class SampleReview(_message.Message):
    __slots__ = ("rows",)
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class SampleEvidence(_message.Message):
    __slots__ = ("confidence",)
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    confidence: float
    def __init__(self, confidence: _Optional[float] = ...) -> None: ...
