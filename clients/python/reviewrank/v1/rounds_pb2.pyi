from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import documents_pb2 as _documents_pb2
from reviewrank.v1 import models_pb2 as _models_pb2
from reviewrank.v1 import training_pb2 as _training_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Selection(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SELECTION_UNSPECIFIED: _ClassVar[Selection]
    SELECTION_RANDOM: _ClassVar[Selection]
    SELECTION_RANKED: _ClassVar[Selection]

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_YES: _ClassVar[Verdict]
    VERDICT_NOT_ASKED: _ClassVar[Verdict]
    VERDICT_UNDECIDED: _ClassVar[Verdict]
SELECTION_UNSPECIFIED: Selection
SELECTION_RANDOM: Selection
SELECTION_RANKED: Selection
VERDICT_UNSPECIFIED: Verdict
VERDICT_YES: Verdict
VERDICT_NOT_ASKED: Verdict
VERDICT_UNDECIDED: Verdict

class Fields(_message.Message):
    __slots__ = ("senders", "recipients", "subjects", "file_types")
    SENDERS_FIELD_NUMBER: _ClassVar[int]
    RECIPIENTS_FIELD_NUMBER: _ClassVar[int]
    SUBJECTS_FIELD_NUMBER: _ClassVar[int]
    FILE_TYPES_FIELD_NUMBER: _ClassVar[int]
    senders: _arrays_pb2.Strings
    recipients: _arrays_pb2.Strings
    subjects: _arrays_pb2.Strings
    file_types: _arrays_pb2.Strings
    def __init__(self, senders: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ..., recipients: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ..., subjects: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ..., file_types: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ...) -> None: ...

class RoundCollection(_message.Message):
    __slots__ = ("key", "model", "scores", "fields", "examples", "repeat_after", "documents")
    KEY_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    REPEAT_AFTER_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    key: str
    model: _models_pb2.ModelSource
    scores: _models_pb2.Scores
    fields: Fields
    examples: _documents_pb2.Documents
    repeat_after: int
    documents: _documents_pb2.Documents
    def __init__(self, key: _Optional[str] = ..., model: _Optional[_Union[_models_pb2.ModelSource, _Mapping]] = ..., scores: _Optional[_Union[_models_pb2.Scores, _Mapping]] = ..., fields: _Optional[_Union[Fields, _Mapping]] = ..., examples: _Optional[_Union[_documents_pb2.Documents, _Mapping]] = ..., repeat_after: _Optional[int] = ..., documents: _Optional[_Union[_documents_pb2.Documents, _Mapping]] = ...) -> None: ...

class Judgments(_message.Message):
    __slots__ = ("rows", "values", "labels", "judges", "times", "selections")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    JUDGES_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    SELECTIONS_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    values: _arrays_pb2.Integers
    labels: _containers.RepeatedScalarFieldContainer[str]
    judges: _arrays_pb2.Strings
    times: _arrays_pb2.Integers
    selections: _arrays_pb2.Integers
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., values: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., labels: _Optional[_Iterable[str]] = ..., judges: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ..., times: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., selections: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Disagreements(_message.Message):
    __slots__ = ("rows", "labels", "first", "second")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    labels: _arrays_pb2.Integers
    first: _arrays_pb2.Integers
    second: _arrays_pb2.Integers
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., labels: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., first: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., second: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Opinions(_message.Message):
    __slots__ = ("sources", "labels", "values")
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedScalarFieldContainer[str]
    values: _arrays_pb2.Floats
    def __init__(self, sources: _Optional[_Iterable[str]] = ..., labels: _Optional[_Iterable[str]] = ..., values: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class RoundOptions(_message.Message):
    __slots__ = ("learn", "training", "seed", "encoder", "return_model", "return_scores")
    LEARN_FIELD_NUMBER: _ClassVar[int]
    TRAINING_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    RETURN_MODEL_FIELD_NUMBER: _ClassVar[int]
    RETURN_SCORES_FIELD_NUMBER: _ClassVar[int]
    learn: bool
    training: _training_pb2.TrainingMethod
    seed: int
    encoder: str
    return_model: bool
    return_scores: bool
    def __init__(self, learn: bool = ..., training: _Optional[_Union[_training_pb2.TrainingMethod, str]] = ..., seed: _Optional[int] = ..., encoder: _Optional[str] = ..., return_model: bool = ..., return_scores: bool = ...) -> None: ...
