"""What a failed call raises."""

from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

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
        bad_request, info = error_details_pb2.BadRequest(), error_details_pb2.ErrorInfo()
        for detail in status_pb2.Status.FromString(details).details:
            detail.Unpack(bad_request)
            detail.Unpack(info)
        return cls(
            code, message, next((v.field for v in bad_request.field_violations), ""), info.reason
        )
