from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import review_pb2 as _review_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Cause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CAUSE_MODEL: _ClassVar[Cause]
    CAUSE_NEW_DOCUMENT: _ClassVar[Cause]
    CAUSE_JUDGMENT: _ClassVar[Cause]
    CAUSE_DUPLICATE: _ClassVar[Cause]
    CAUSE_FAMILY: _ClassVar[Cause]
    CAUSE_RULE: _ClassVar[Cause]
    CAUSE_PRIVILEGE_SPREAD: _ClassVar[Cause]
    CAUSE_BUDGET: _ClassVar[Cause]
    CAUSE_EVIDENCE: _ClassVar[Cause]
CAUSE_MODEL: Cause
CAUSE_NEW_DOCUMENT: Cause
CAUSE_JUDGMENT: Cause
CAUSE_DUPLICATE: Cause
CAUSE_FAMILY: Cause
CAUSE_RULE: Cause
CAUSE_PRIVILEGE_SPREAD: Cause
CAUSE_BUDGET: Cause
CAUSE_EVIDENCE: Cause

class PrivilegeScreen(_message.Message):
    __slots__ = ("attorneys", "terms")
    ATTORNEYS_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    attorneys: _containers.RepeatedScalarFieldContainer[str]
    terms: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, attorneys: _Optional[_Iterable[str]] = ..., terms: _Optional[_Iterable[str]] = ...) -> None: ...

class ReviewBrief(_message.Message):
    __slots__ = ("request", "privilege", "prove_recall", "screen", "spread_privilege", "passages", "relations")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    PROVE_RECALL_FIELD_NUMBER: _ClassVar[int]
    SCREEN_FIELD_NUMBER: _ClassVar[int]
    SPREAD_PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    request: str
    privilege: bool
    prove_recall: float
    screen: PrivilegeScreen
    spread_privilege: bool
    passages: int
    relations: bool
    def __init__(self, request: _Optional[str] = ..., privilege: bool = ..., prove_recall: _Optional[float] = ..., screen: _Optional[_Union[PrivilegeScreen, _Mapping]] = ..., spread_privilege: bool = ..., passages: _Optional[int] = ..., relations: bool = ...) -> None: ...

class ReviewHistory(_message.Message):
    __slots__ = ("volumes", "decisions")
    VOLUMES_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    volumes: _arrays_pb2.Integers
    decisions: _arrays_pb2.Integers
    def __init__(self, volumes: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., decisions: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Changes(_message.Message):
    __slots__ = ("rows", "before", "causes")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    CAUSES_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    before: _arrays_pb2.Integers
    causes: _arrays_pb2.Integers
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., before: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., causes: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Clawback(_message.Message):
    __slots__ = ("rows", "reasons", "probabilities")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    reasons: _arrays_pb2.Integers
    probabilities: _arrays_pb2.Floats
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., reasons: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., probabilities: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class Passages(_message.Message):
    __slots__ = ("rows", "texts")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    texts: _arrays_pb2.Strings
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., texts: _Optional[_Union[_arrays_pb2.Strings, _Mapping]] = ...) -> None: ...

class Findings(_message.Message):
    __slots__ = ("changes", "clawback", "threads", "near_duplicate_conflicts", "passages", "near_duplicates")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    CLAWBACK_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    NEAR_DUPLICATE_CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    NEAR_DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    changes: Changes
    clawback: Clawback
    threads: _arrays_pb2.Integers
    near_duplicate_conflicts: _review_pb2.Conflicts
    passages: Passages
    near_duplicates: _arrays_pb2.Integers
    def __init__(self, changes: _Optional[_Union[Changes, _Mapping]] = ..., clawback: _Optional[_Union[Clawback, _Mapping]] = ..., threads: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., near_duplicate_conflicts: _Optional[_Union[_review_pb2.Conflicts, _Mapping]] = ..., passages: _Optional[_Union[Passages, _Mapping]] = ..., near_duplicates: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class TermWeight(_message.Message):
    __slots__ = ("label", "field", "term", "weight")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    TERM_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    label: str
    field: str
    term: str
    weight: float
    def __init__(self, label: _Optional[str] = ..., field: _Optional[str] = ..., term: _Optional[str] = ..., weight: _Optional[float] = ...) -> None: ...

class Neighbour(_message.Message):
    __slots__ = ("row", "similarity", "responsive", "privileged")
    ROW_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    row: int
    similarity: float
    responsive: int
    privileged: int
    def __init__(self, row: _Optional[int] = ..., similarity: _Optional[float] = ..., responsive: _Optional[int] = ..., privileged: _Optional[int] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("row", "decision", "reason", "summary", "related_row", "p_responsive", "p_privileged", "terms", "neighbours", "passage")
    ROW_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    RELATED_ROW_FIELD_NUMBER: _ClassVar[int]
    P_RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    P_PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    row: int
    decision: int
    reason: int
    summary: str
    related_row: int
    p_responsive: float
    p_privileged: float
    terms: _containers.RepeatedCompositeFieldContainer[TermWeight]
    neighbours: _containers.RepeatedCompositeFieldContainer[Neighbour]
    passage: str
    def __init__(self, row: _Optional[int] = ..., decision: _Optional[int] = ..., reason: _Optional[int] = ..., summary: _Optional[str] = ..., related_row: _Optional[int] = ..., p_responsive: _Optional[float] = ..., p_privileged: _Optional[float] = ..., terms: _Optional[_Iterable[_Union[TermWeight, _Mapping]]] = ..., neighbours: _Optional[_Iterable[_Union[Neighbour, _Mapping]]] = ..., passage: _Optional[str] = ...) -> None: ...

class RecallProof(_message.Message):
    __slots__ = ("target", "confidence", "passed", "seed", "attempt", "documents", "unjudged", "found", "found_since", "sampled", "missed", "missed_at_most", "recall_at_least")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    UNJUDGED_FIELD_NUMBER: _ClassVar[int]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    FOUND_SINCE_FIELD_NUMBER: _ClassVar[int]
    SAMPLED_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    MISSED_AT_MOST_FIELD_NUMBER: _ClassVar[int]
    RECALL_AT_LEAST_FIELD_NUMBER: _ClassVar[int]
    target: float
    confidence: float
    passed: bool
    seed: int
    attempt: int
    documents: int
    unjudged: int
    found: int
    found_since: int
    sampled: int
    missed: float
    missed_at_most: int
    recall_at_least: float
    def __init__(self, target: _Optional[float] = ..., confidence: _Optional[float] = ..., passed: bool = ..., seed: _Optional[int] = ..., attempt: _Optional[int] = ..., documents: _Optional[int] = ..., unjudged: _Optional[int] = ..., found: _Optional[int] = ..., found_since: _Optional[int] = ..., sampled: _Optional[int] = ..., missed: _Optional[float] = ..., missed_at_most: _Optional[int] = ..., recall_at_least: _Optional[float] = ...) -> None: ...
