from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Grouping(_message.Message):
    __slots__ = ("name", "groups")
    NAME_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    name: str
    groups: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., groups: _Optional[_Iterable[str]] = ...) -> None: ...

class StudyJob(_message.Message):
    __slots__ = ("questions", "groupings", "groups", "themes", "typical_answers", "overlap")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    GROUPINGS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    THEMES_FIELD_NUMBER: _ClassVar[int]
    TYPICAL_ANSWERS_FIELD_NUMBER: _ClassVar[int]
    OVERLAP_FIELD_NUMBER: _ClassVar[int]
    questions: _arrays_pb2.Integers
    groupings: _containers.RepeatedCompositeFieldContainer[Grouping]
    groups: _arrays_pb2.Integers
    themes: int
    typical_answers: int
    overlap: float
    def __init__(self, questions: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., groupings: _Optional[_Iterable[_Union[Grouping, _Mapping]]] = ..., groups: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., themes: _Optional[int] = ..., typical_answers: _Optional[int] = ..., overlap: _Optional[float] = ...) -> None: ...

class Crosstab(_message.Message):
    __slots__ = ("names", "questions", "groupings", "groups", "respondents", "bases", "assigned", "estimate", "lower", "upper", "population_lower", "population_upper", "difference_names", "higher_columns", "lower_columns")
    NAMES_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    GROUPINGS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    RESPONDENTS_FIELD_NUMBER: _ClassVar[int]
    BASES_FIELD_NUMBER: _ClassVar[int]
    ASSIGNED_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    POPULATION_LOWER_FIELD_NUMBER: _ClassVar[int]
    POPULATION_UPPER_FIELD_NUMBER: _ClassVar[int]
    DIFFERENCE_NAMES_FIELD_NUMBER: _ClassVar[int]
    HIGHER_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    LOWER_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    questions: _arrays_pb2.Integers
    groupings: _arrays_pb2.Integers
    groups: _arrays_pb2.Integers
    respondents: _arrays_pb2.Integers
    bases: _arrays_pb2.Floats
    assigned: _arrays_pb2.Floats
    estimate: _arrays_pb2.Floats
    lower: _arrays_pb2.Floats
    upper: _arrays_pb2.Floats
    population_lower: _arrays_pb2.Floats
    population_upper: _arrays_pb2.Floats
    difference_names: _arrays_pb2.Integers
    higher_columns: _arrays_pb2.Integers
    lower_columns: _arrays_pb2.Integers
    def __init__(self, names: _Optional[_Iterable[str]] = ..., questions: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., groupings: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., groups: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., respondents: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., bases: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., assigned: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., estimate: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., lower: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., upper: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., population_lower: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., population_upper: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., difference_names: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., higher_columns: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., lower_columns: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Theme(_message.Message):
    __slots__ = ("size", "words", "rows")
    SIZE_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    size: int
    words: _containers.RepeatedScalarFieldContainer[str]
    rows: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, size: _Optional[int] = ..., words: _Optional[_Iterable[str]] = ..., rows: _Optional[_Iterable[int]] = ...) -> None: ...

class Agreement(_message.Message):
    __slots__ = ("judges", "answers", "answers_by_judge", "alpha", "by_code", "by_judge", "by_judge_and_code")
    JUDGES_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_BY_JUDGE_FIELD_NUMBER: _ClassVar[int]
    ALPHA_FIELD_NUMBER: _ClassVar[int]
    BY_CODE_FIELD_NUMBER: _ClassVar[int]
    BY_JUDGE_FIELD_NUMBER: _ClassVar[int]
    BY_JUDGE_AND_CODE_FIELD_NUMBER: _ClassVar[int]
    judges: _containers.RepeatedScalarFieldContainer[str]
    answers: int
    answers_by_judge: _arrays_pb2.Integers
    alpha: float
    by_code: _arrays_pb2.Floats
    by_judge: _arrays_pb2.Floats
    by_judge_and_code: _arrays_pb2.Floats
    def __init__(self, judges: _Optional[_Iterable[str]] = ..., answers: _Optional[int] = ..., answers_by_judge: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., alpha: _Optional[float] = ..., by_code: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., by_judge: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., by_judge_and_code: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class Study(_message.Message):
    __slots__ = ("crosstab", "themes", "answer_themes", "typical_codes", "typical_rows", "second_coders", "unpaired_rows", "agreement", "split_rows")
    CROSSTAB_FIELD_NUMBER: _ClassVar[int]
    THEMES_FIELD_NUMBER: _ClassVar[int]
    ANSWER_THEMES_FIELD_NUMBER: _ClassVar[int]
    TYPICAL_CODES_FIELD_NUMBER: _ClassVar[int]
    TYPICAL_ROWS_FIELD_NUMBER: _ClassVar[int]
    SECOND_CODERS_FIELD_NUMBER: _ClassVar[int]
    UNPAIRED_ROWS_FIELD_NUMBER: _ClassVar[int]
    AGREEMENT_FIELD_NUMBER: _ClassVar[int]
    SPLIT_ROWS_FIELD_NUMBER: _ClassVar[int]
    crosstab: Crosstab
    themes: _containers.RepeatedCompositeFieldContainer[Theme]
    answer_themes: _arrays_pb2.Integers
    typical_codes: _arrays_pb2.Integers
    typical_rows: _arrays_pb2.Integers
    second_coders: _arrays_pb2.Integers
    unpaired_rows: _arrays_pb2.Integers
    agreement: Agreement
    split_rows: _arrays_pb2.Integers
    def __init__(self, crosstab: _Optional[_Union[Crosstab, _Mapping]] = ..., themes: _Optional[_Iterable[_Union[Theme, _Mapping]]] = ..., answer_themes: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., typical_codes: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., typical_rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., second_coders: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., unpaired_rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., agreement: _Optional[_Union[Agreement, _Mapping]] = ..., split_rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...
