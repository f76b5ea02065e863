from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class ReviewBrief(_message.Message):
    __slots__ = ("request", "privilege", "prove_recall")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    PROVE_RECALL_FIELD_NUMBER: _ClassVar[int]
    request: str
    privilege: bool
    prove_recall: float
    def __init__(self, request: _Optional[str] = ..., privilege: bool = ..., prove_recall: _Optional[float] = ...) -> None: ...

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
