from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import documents_pb2 as _documents_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Task(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TASK_UNSPECIFIED: _ClassVar[Task]
    TASK_REVIEW: _ClassVar[Task]
    TASK_CODING: _ClassVar[Task]

class TrainingMethod(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TRAINING_METHOD_UNSPECIFIED: _ClassVar[TrainingMethod]
    TRAINING_METHOD_BEST: _ClassVar[TrainingMethod]
    TRAINING_METHOD_PAPER: _ClassVar[TrainingMethod]
TASK_UNSPECIFIED: Task
TASK_REVIEW: Task
TASK_CODING: Task
TRAINING_METHOD_UNSPECIFIED: TrainingMethod
TRAINING_METHOD_BEST: TrainingMethod
TRAINING_METHOD_PAPER: TrainingMethod

class TrainingJob(_message.Message):
    __slots__ = ("examples", "answers", "task", "labels", "picked", "exclusive", "encoder", "method")
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PICKED_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIVE_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    examples: _documents_pb2.Documents
    answers: _arrays_pb2.Integers
    task: Task
    labels: _containers.RepeatedScalarFieldContainer[str]
    picked: _arrays_pb2.Flags
    exclusive: bool
    encoder: str
    method: TrainingMethod
    def __init__(self, examples: _Optional[_Union[_documents_pb2.Documents, _Mapping]] = ..., answers: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., task: _Optional[_Union[Task, str]] = ..., labels: _Optional[_Iterable[str]] = ..., picked: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., exclusive: bool = ..., encoder: _Optional[str] = ..., method: _Optional[_Union[TrainingMethod, str]] = ...) -> None: ...
