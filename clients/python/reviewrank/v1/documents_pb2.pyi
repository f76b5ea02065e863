from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Documents(_message.Message):
    __slots__ = ("texts", "sparse", "dense")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    SPARSE_FIELD_NUMBER: _ClassVar[int]
    DENSE_FIELD_NUMBER: _ClassVar[int]
    texts: _arrays_pb2.Strings
    sparse: SparseRows
    dense: _arrays_pb2.Floats
    def __init__(self, texts: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ..., sparse: _Optional[_Union[SparseRows, _Mapping]] = ..., dense: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class SparseRows(_message.Message):
    __slots__ = ("width", "row_lengths", "columns", "values")
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    ROW_LENGTHS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    width: int
    row_lengths: _arrays_pb2.Integers
    columns: _arrays_pb2.Integers
    values: _arrays_pb2.Floats
    def __init__(self, width: _Optional[int] = ..., row_lengths: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., columns: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., values: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...
