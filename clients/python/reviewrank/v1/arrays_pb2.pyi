from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Floats(_message.Message):
    __slots__ = ("values", "float32", "float64", "width")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    FLOAT32_FIELD_NUMBER: _ClassVar[int]
    FLOAT64_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    float32: bytes
    float64: bytes
    width: int
    def __init__(self, values: _Optional[_Iterable[float]] = ..., float32: _Optional[bytes] = ..., float64: _Optional[bytes] = ..., width: _Optional[int] = ...) -> None: ...

class Integers(_message.Message):
    __slots__ = ("values", "int8", "int32", "int64", "width")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    INT8_FIELD_NUMBER: _ClassVar[int]
    INT32_FIELD_NUMBER: _ClassVar[int]
    INT64_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[int]
    int8: bytes
    int32: bytes
    int64: bytes
    width: int
    def __init__(self, values: _Optional[_Iterable[int]] = ..., int8: _Optional[bytes] = ..., int32: _Optional[bytes] = ..., int64: _Optional[bytes] = ..., width: _Optional[int] = ...) -> None: ...

class Flags(_message.Message):
    __slots__ = ("values", "bool8", "width")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    BOOL8_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[bool]
    bool8: bytes
    width: int
    def __init__(self, values: _Optional[_Iterable[bool]] = ..., bool8: _Optional[bytes] = ..., width: _Optional[int] = ...) -> None: ...

class Strings(_message.Message):
    __slots__ = ("values", "utf8", "lengths")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    UTF8_FIELD_NUMBER: _ClassVar[int]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[str]
    utf8: bytes
    lengths: Integers
    def __init__(self, values: _Optional[_Iterable[str]] = ..., utf8: _Optional[bytes] = ..., lengths: _Optional[_Union[Integers, _Mapping]] = ...) -> None: ...
