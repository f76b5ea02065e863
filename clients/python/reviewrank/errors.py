"""What a failed call raises."""

from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

STATUS_DETAILS_KEY = "grpc-status-details-bin"


class ReviewRankError(Exception):
    """`code` is the gRPC status, and `field` the part of the request at fault, if one is."""

    def __init__(self, code: grpc.StatusCode, message: str, field: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.field = field

    @classmethod
    def from_rpc(cls, error: Any, target: str) -> "ReviewRankError":
        code, message = error.code(), error.details() or error.code().name
        details = dict(error.trailing_metadata() or ()).get(STATUS_DETAILS_KEY)
        if details is None:
            return cls(code, f"{code.name} from {target}: {message}")
        bad_request = error_details_pb2.BadRequest()
        for detail in status_pb2.Status.FromString(details).details:
            detail.Unpack(bad_request)
        return cls(code, message, next((v.field for v in bad_request.field_violations), ""))
