from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Code(_message.Message):
    __slots__ = ("name", "description", "synonyms", "formerly")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SYNONYMS_FIELD_NUMBER: _ClassVar[int]
    FORMERLY_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    synonyms: _containers.RepeatedScalarFieldContainer[str]
    formerly: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., synonyms: _Optional[_Iterable[str]] = ..., formerly: _Optional[_Iterable[str]] = ...) -> None: ...

class CodingBrief(_message.Message):
    __slots__ = ("codes", "exclusive")
    CODES_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIVE_FIELD_NUMBER: _ClassVar[int]
    codes: _containers.RepeatedCompositeFieldContainer[Code]
    exclusive: bool
    def __init__(self, codes: _Optional[_Iterable[_Union[Code, _Mapping]]] = ..., exclusive: bool = ...) -> None: ...
