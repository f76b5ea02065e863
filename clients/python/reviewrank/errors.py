"""What a failed call raises."""

from typing import Any

import grpc

from reviewrank.v1.rpc_status_pb2 import RpcStatus

STATUS_DETAILS_KEY = "grpc-status-details-bin"


class ReviewRankError(Exception):
    """`code` is the gRPC status, `reason` the cause, and `field` the part that is at fault."""

    def __init__(
        self, code: grpc.StatusCode, message: str, field: str = "", reason: str = ""
    ) -> None:
        super().__init__(message)
        self.code = code
        self.field = field
        self.reason = reason

    @classmethod
    def from_rpc(cls, error: Any, target: str) -> "ReviewRankError":
        code, message = error.code(), error.details() or error.code().name
        details = dict(error.trailing_metadata() or ()).get(STATUS_DETAILS_KEY)
        if details is None:
            return cls(code, f"{code.name} from {target}: {message}")
        parts = {
            detail.type_url.rpartition(".")[2]: detail.value
            for detail in RpcStatus.FromString(details).details
        }
        violations = RpcStatus.BadRequest.FromString(parts.get("BadRequest", b"")).field_violations
        reason = RpcStatus.ErrorInfo.FromString(parts.get("ErrorInfo", b"")).reason
        return cls(code, message, violations[0].field if violations else "", reason)
