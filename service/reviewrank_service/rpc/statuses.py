"""The one mapping from errors to gRPC statuses."""

from dataclasses import dataclass

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from reviewrank.packing import MalformedField
from reviewrank_service.errors import InvalidInput, LimitExceeded, NotFound, Unsupported
from reviewrank_service.parallel import Abandoned

Code = grpc.StatusCode

_CODES: dict[type[Exception], Code] = {
    InvalidInput: Code.INVALID_ARGUMENT,
    MalformedField: Code.INVALID_ARGUMENT,
    LimitExceeded: Code.RESOURCE_EXHAUSTED,
    NotFound: Code.NOT_FOUND,
    Unsupported: Code.FAILED_PRECONDITION,
}
# A status travels in headers, which are small.
_MESSAGE_BYTES = 800


@dataclass
class Refusal(Exception):
    code: Code
    message: str
    field: str = ""
    reason: str = ""

    def details(self, request_id: str) -> bytes:
        """A google.rpc.Status with ErrorInfo and, if a field is at fault, BadRequest."""
        status = status_pb2.Status(code=self.code.value[0], message=self.message)
        info = error_details_pb2.ErrorInfo(
            reason=self.reason or self.code.name,
            domain="reviewrank",
            metadata={"request_id": request_id},
        )
        status.details.add().Pack(info)
        if self.field:
            violation = {"field": self.field, "description": self.message}
            status.details.add().Pack(error_details_pb2.BadRequest(field_violations=[violation]))
        return bytes(status.SerializeToString())


def refusal_for(error: Exception, request_id: str) -> Refusal:
    if isinstance(error, Refusal):
        return error
    for kind, code in _CODES.items():
        if isinstance(error, kind):
            message = str(error).encode(errors="replace")[:_MESSAGE_BYTES].decode(errors="ignore")
            return Refusal(code, message, getattr(error, "field", ""), getattr(error, "reason", ""))
    if isinstance(error, DecodeError):
        return Refusal(Code.INVALID_ARGUMENT, "the request is not a valid message for this call")
    if isinstance(error, Abandoned | grpc.RpcError):
        return Refusal(Code.CANCELLED, "the call was cancelled")
    if isinstance(error, MemoryError):
        return Refusal(Code.RESOURCE_EXHAUSTED, "the server has too little memory for this call")
    return Refusal(Code.INTERNAL, f"internal error; see request {request_id} in the server's log")
