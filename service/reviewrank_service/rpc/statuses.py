"""The one mapping from errors to statuses. The reasons are those of errors.proto."""

from dataclasses import dataclass

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from reviewrank.packing import MalformedField
from reviewrank_service.errors import RequestError
from reviewrank_service.parallel import Abandoned

Code = grpc.StatusCode

# For each reason: gRPC's status and HTTP's.
STATUSES = {
    "INVALID_FIELD": (Code.INVALID_ARGUMENT, 400),
    "MALFORMED_MESSAGE": (Code.INVALID_ARGUMENT, 400),
    "MODEL_NOT_FOUND": (Code.NOT_FOUND, 404),
    "COLLECTION_NOT_FOUND": (Code.NOT_FOUND, 404),
    "MODEL_VERSION_MISMATCH": (Code.FAILED_PRECONDITION, 400),
    "MODEL_UNSUPPORTED": (Code.FAILED_PRECONDITION, 400),
    "ENCODER_UNAVAILABLE": (Code.FAILED_PRECONDITION, 400),
    "LIMIT_EXCEEDED": (Code.RESOURCE_EXHAUSTED, 429),
    "COLLECTION_TOO_LARGE": (Code.RESOURCE_EXHAUSTED, 429),
    "MEMORY_EXCEEDED": (Code.RESOURCE_EXHAUSTED, 429),
    "MEMORY_BUSY": (Code.UNAVAILABLE, 503),
    "TOO_MANY_CALLS": (Code.UNAVAILABLE, 503),
    "NOT_READY": (Code.UNAVAILABLE, 503),
    "TOKEN_REFUSED": (Code.UNAUTHENTICATED, 401),
    "CALL_CANCELLED": (Code.CANCELLED, 499),
    "INTERNAL_ERROR": (Code.INTERNAL, 500),
    "BROWSER_REFUSED": (Code.PERMISSION_DENIED, 403),
    "UNKNOWN_CALL": (Code.NOT_FOUND, 404),
    "UNSUPPORTED_MEDIA_TYPE": (Code.INVALID_ARGUMENT, 415),
    "MESSAGE_TOO_LARGE": (Code.RESOURCE_EXHAUSTED, 413),
}
# A status travels in headers, which are small.
_MESSAGE_BYTES = 800


@dataclass
class Refusal(Exception):
    reason: str
    message: str
    field: str = ""
    request_id: str = ""

    @property
    def code(self) -> Code:
        return STATUSES[self.reason][0]

    @property
    def http_status(self) -> int:
        return STATUSES[self.reason][1]

    def status(self) -> status_pb2.Status:
        """With ErrorInfo and, if a field is at fault, BadRequest."""
        status = status_pb2.Status(code=self.code.value[0], message=self.message)
        info = error_details_pb2.ErrorInfo(
            reason=self.reason, domain="reviewrank", metadata={"request_id": self.request_id}
        )
        status.details.add().Pack(info)
        if self.field:
            violation = {"field": self.field, "description": self.message}
            status.details.add().Pack(error_details_pb2.BadRequest(field_violations=[violation]))
        return status


def refusal_for(error: Exception, request_id: str) -> Refusal:
    reason, message = _cause(error, request_id)
    message = message.encode(errors="replace")[:_MESSAGE_BYTES].decode(errors="ignore")
    ours = isinstance(error, Refusal | RequestError | MalformedField)
    return Refusal(reason, message, getattr(error, "field", "") if ours else "", request_id)


def _cause(error: Exception, request_id: str) -> tuple[str, str]:
    if isinstance(error, Refusal):
        return error.reason, error.message
    if isinstance(error, RequestError):
        return error.reason, str(error)
    if isinstance(error, MalformedField):
        return "INVALID_FIELD", str(error)
    if isinstance(error, DecodeError):
        return "MALFORMED_MESSAGE", "the request is not a valid message for this call"
    if isinstance(error, Abandoned | grpc.RpcError):
        return "CALL_CANCELLED", "the call was cancelled"
    if isinstance(error, MemoryError):
        return "MEMORY_EXCEEDED", "the server has too little memory for this call"
    return "INTERNAL_ERROR", f"internal error; see request {request_id} in the server's log"
