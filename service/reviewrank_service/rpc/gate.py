"""What surrounds every call: its token, the limit on calls, its status, its log and metrics."""

import hmac
import itertools
import logging
import re
import secrets
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import grpc

from reviewrank.errors import STATUS_DETAILS_KEY
from reviewrank_service.limits import Limits
from reviewrank_service.parallel import still_wanted
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.statuses import Code, Refusal, refusal_for

log = logging.getLogger(__name__)

REQUEST_ID_KEY = "x-request-id"
_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)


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
    def __init__(self, tokens: Sequence[bytes], limits: Limits, metrics: Metrics) -> None:
        # Closed until the models have loaded.
        self.is_open = False
        self._headers = [b"Bearer " + token for token in tokens]
        self._limits, self._metrics = limits, metrics
        self._calls: set[Call] = set()
        self._lock = threading.Lock()
        self._id_prefix, self._id_counter = secrets.token_hex(4), itertools.count(1)
        metrics.call_limit.set(limits.max_calls)
        metrics.in_flight.set_function(lambda: len(self._calls))

    @contextmanager
    def admitted(self, method: str, context: grpc.ServicerContext) -> Iterator[Call]:
        start, call, code = time.perf_counter(), Call(context), Code.CANCELLED
        metadata = dict(context.invocation_metadata())
        request_id = str(metadata.get(REQUEST_ID_KEY, ""))
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = f"{self._id_prefix}-{next(self._id_counter)}"
        entry: dict[str, object] = {"request_id": request_id, "method": method}
        try:
            self._authenticate(str(metadata.get("authorization", "")))
            self._enter(call)
            still_wanted.set(context.is_active)
            yield call
            code = Code.OK
        except Exception as error:
            refusal = refusal_for(error, request_id)
            code, entry["field"] = refusal.code, refusal.field
            if code == Code.INTERNAL:
                # The exception's own text may quote a document.
                frames = traceback.extract_tb(error.__traceback__)
                entry["error"] = type(error).__name__
                entry["stack"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
            trailers = (
                (REQUEST_ID_KEY, request_id),
                (STATUS_DETAILS_KEY, refusal.details(request_id)),
            )
            context.set_trailing_metadata(trailers)
            context.abort(code, refusal.message)
        finally:
            with self._lock:
                self._calls.discard(call)
            if code == Code.CANCELLED and context.time_remaining() <= 0:
                code = Code.DEADLINE_EXCEEDED
            self._record(method, code, time.perf_counter() - start, entry)

    def cancel_idle(self, seconds: float) -> None:
        """A caller that neither sends nor reads must not keep a worker."""
        with self._lock:
            calls = list(self._calls)
        for call in calls:
            if (since := call.waiting_since) and time.monotonic() - since > seconds:
                call.context.cancel()

    def _authenticate(self, header: str) -> None:
        given = header.encode()
        if self._headers and not any(hmac.compare_digest(given, h) for h in self._headers):
            raise Refusal(Code.UNAUTHENTICATED, "this server needs its token: 'Bearer <token>'")

    def _enter(self, call: Call) -> None:
        if not self.is_open:
            raise Refusal(Code.UNAVAILABLE, "the server is not ready; its log says why")
        with self._lock:
            if len(self._calls) >= self._limits.max_calls:
                limit = self._limits.describe("max_calls")
                raise Refusal(Code.UNAVAILABLE, f"the server is at {limit}; try again")
            self._calls.add(call)

    def _record(self, method: str, code: Code, seconds: float, entry: dict[str, object]) -> None:
        self._metrics.calls.labels(method, code.name).inc()
        self._metrics.latency.labels(method).observe(seconds)
        level = logging.ERROR if code == Code.INTERNAL else logging.INFO
        log.log(level, "call", extra=entry | {"status": code.name, "seconds": round(seconds, 6)})
