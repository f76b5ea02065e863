"""What surrounds every call: its token, the limit on calls, its status, its log and metrics."""

import functools
import itertools
import logging
import re
import secrets
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import grpc

from reviewrank.errors import STATUS_DETAILS_KEY
from reviewrank_service.limits import Limits
from reviewrank_service.parallel import still_wanted, stop_if_abandoned
from reviewrank_service.rpc.credentials import Credentials
from reviewrank_service.rpc.logs import described
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.statuses import Code, Refusal, refusal_for

log = logging.getLogger(__name__)

REQUEST_ID_KEY = "x-request-id"
_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
# A caller whose deadline passes cancels the call a moment before the server's clock gets there.
_DEADLINE_SLACK_SECONDS = 0.05


@dataclass(eq=False)
class Call:
    context: grpc.ServicerContext
    # When it began to wait for its caller to send or to read, if it is waiting.
    waiting_since: float | None = None

    def receive(self, requests: Iterator[bytes]) -> Iterator[bytes]:
        while True:
            self.waiting_since = time.monotonic()
            request = next(requests, None)
            self.waiting_since = None
            if request is None:
                return
            yield request


class Gate:
    def __init__(self, credentials: Credentials, limits: Limits, metrics: Metrics) -> None:
        # Closed until the models have loaded.
        self.is_open = False
        # Until this is set, a call waits to see whether the gate opens.
        self.started = threading.Event()
        self._credentials, self._limits, self._metrics = credentials, limits, metrics
        self._calls: set[Call] = set()
        self._lock = threading.Lock()
        self._id_prefix, self._id_counter = secrets.token_hex(4), itertools.count(1)
        metrics.call_limit.set(limits.max_calls)
        metrics.in_flight.set_function(lambda: self.in_flight)

    @contextmanager
    def admitted(self, method: str, context: grpc.ServicerContext) -> Iterator[Call]:
        start, call, code = time.perf_counter(), Call(context), Code.CANCELLED
        metadata = dict(context.invocation_metadata())
        request_id = str(metadata.get(REQUEST_ID_KEY, ""))
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = f"{self._id_prefix}-{next(self._id_counter)}"
        entry: dict[str, object] = {"request_id": request_id, "method": method}
        try:
            still_wanted.set(context.is_active)
            self._enter(call, str(metadata.get("authorization", "")))
            yield call
            code = Code.OK
        except Exception as error:
            refusal = refusal_for(error, request_id)
            code, entry["field"] = refusal.code, refusal.field
            if code == Code.INTERNAL:
                entry |= described(error)
            # gRPC keeps its errors in a reference cycle, and with them the whole request.
            traceback.clear_frames(error.__traceback__)
            trailers = (
                (REQUEST_ID_KEY, request_id),
                (STATUS_DETAILS_KEY, refusal.details(request_id)),
            )
            context.set_trailing_metadata(trailers)
            context.abort(code, refusal.message)
        finally:
            with self._lock:
                self._calls.discard(call)
            outcome, seconds = _outcome(code, context), time.perf_counter() - start
            self._metrics.observe_call(method, outcome.name, seconds)
            # Once the reply has left, so that the caller does not wait for it.
            write_line = functools.partial(_log_call, outcome, seconds, entry)
            if not context.add_callback(write_line):
                write_line()

    @property
    def in_flight(self) -> int:
        return len(self._calls)

    def cancel_idle(self, seconds: float) -> None:
        """A caller that neither sends nor reads must not keep a worker."""
        with self._lock:
            calls = list(self._calls)
        for call in calls:
            if (since := call.waiting_since) and time.monotonic() - since > seconds:
                call.context.cancel()

    def _enter(self, call: Call, authorization: str) -> None:
        if not self._credentials.accepts(authorization):
            raise Refusal(Code.UNAUTHENTICATED, "this server needs its token: 'Bearer <token>'")
        with self._lock:
            if len(self._calls) >= self._limits.max_calls:
                limit = self._limits.describe("max_calls")
                raise Refusal(Code.UNAVAILABLE, f"the server is at {limit}; try again")
            self._calls.add(call)
        while not (self.is_open or self.started.wait(0.1)):
            stop_if_abandoned()
        if not self.is_open:
            raise Refusal(Code.UNAVAILABLE, "the server is not ready; its log says why")


def _log_call(code: Code, seconds: float, entry: dict[str, object]) -> None:
    level = logging.ERROR if code == Code.INTERNAL else logging.INFO
    log.log(level, "call", extra=entry | {"status": code.name, "seconds": round(seconds, 6)})


def _outcome(code: Code, context: grpc.ServicerContext) -> Code:
    """To its handler, a stream that was cut off can look like one that ended too early."""
    if code == Code.INTERNAL or (code == Code.OK and context.is_active()):
        return code
    if context.time_remaining() < _DEADLINE_SLACK_SECONDS:
        return Code.DEADLINE_EXCEEDED
    return code if context.is_active() else Code.CANCELLED
