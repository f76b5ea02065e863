from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class Costs(_message.Message):
    __slots__ = ("review_responsive", "review_privileged", "produce_privileged", "produce_nonresponsive", "log_producible", "log_nonresponsive", "withhold_producible", "withhold_privileged")
    REVIEW_RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    REVIEW_PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    PRODUCE_PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    PRODUCE_NONRESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    LOG_PRODUCIBLE_FIELD_NUMBER: _ClassVar[int]
    LOG_NONRESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    WITHHOLD_PRODUCIBLE_FIELD_NUMBER: _ClassVar[int]
    WITHHOLD_PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    review_responsive: float
    review_privileged: float
    produce_privileged: float
    produce_nonresponsive: float
    log_producible: float
    log_nonresponsive: float
    withhold_producible: float
    withhold_privileged: float
    def __init__(self, review_responsive: _Optional[float] = ..., review_privileged: _Optional[float] = ..., produce_privileged: _Optional[float] = ..., produce_nonresponsive: _Optional[float] = ..., log_producible: _Optional[float] = ..., log_nonresponsive: _Optional[float] = ..., withhold_producible: _Optional[float] = ..., withhold_privileged: _Optional[float] = ...) -> None: ...
