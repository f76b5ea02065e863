"""What surrounds every call, over gRPC or HTTP: its token, its limits, its log and metrics."""

import itertools
import logging
import re
import secrets
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from reviewrank_service.limits import Limits
from reviewrank_service.memory import current_account
from reviewrank_service.parallel import still_wanted, stop_if_abandoned
from reviewrank_service.rpc.credentials import Credentials
from reviewrank_service.rpc.logs import described
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.process import ProcessMemory
from reviewrank_service.rpc.statuses import Code, Refusal, refusal_for

log = logging.getLogger(__name__)

REQUEST_ID_KEY = "x-request-id"
_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
# A caller whose deadline passes cancels the call a moment before the server's clock gets there.
_DEADLINE_SLACK_SECONDS = 0.05


class Context(Protocol):
    """The part of gRPC's ServicerContext that HTTP offers too."""

    def is_active(self) -> bool: ...
    def time_remaining(self) -> float: ...
    def cancel(self) -> Any: ...
    def add_callback(self, callback: Callable[[], None]) -> bool: ...


@dataclass(eq=False)
class Call:
    context: Context
    request_id: str
    # When it began to wait for its caller to send or to read, if it is waiting.
    waiting_since: float | None = None


class Interceptor:
    def __init__(
        self, credentials: Credentials, limits: Limits, metrics: Metrics, memory: ProcessMemory
    ) -> None:
        # False until the models have loaded.
        self.is_ready = False
        # Until this is set, a call waits to see whether the server becomes ready.
        self.started = threading.Event()
        self._credentials, self._limits = credentials, limits
        self._metrics, self._memory = metrics, memory
        # Those at work, and those too whose reply is still on its way.
        self._working: set[Call] = set()
        self._open: set[Call] = set()
        self._lock = threading.Lock()
        self._id_prefix, self._id_counter = secrets.token_hex(4), itertools.count(1)
        metrics.call_limit.set(limits.max_calls)
        metrics.in_flight.set_function(lambda: len(self._working))

    @contextmanager
    def intercept(
        self, method: str, context: Context, headers: Mapping[str, Any]
    ) -> Iterator[Call]:
        """Whatever goes wrong inside comes out as a Refusal."""
        start, code = time.perf_counter(), Code.CANCELLED
        call, account = Call(context, self.request_id(headers)), self._memory.budget.open()
        entry: dict[str, object] = {"request_id": call.request_id, "method": method}

        def may_go_on() -> bool:
            self._memory.check(account)
            return context.is_active()

        try:
            current_account.set(account)
            still_wanted.set(may_go_on)
            self._admit(call, str(headers.get("authorization", "")))
            yield call
            code = Code.OK
        except Exception as error:
            refusal = refusal_for(error, call.request_id)
            code = refusal.code
            entry |= {"reason": refusal.reason, "field": refusal.field}
            if code == Code.INTERNAL:
                entry |= described(error)
            # gRPC keeps its errors in a reference cycle, and with them the whole request.
            traceback.clear_frames(error.__traceback__)
            raise refusal from None
        finally:
            current_account.set(None)
            call.waiting_since = time.monotonic()
            with self._lock:
                self._working.discard(call)
            outcome, seconds = _outcome(code, context), time.perf_counter() - start
            self._metrics.observe_call(method, outcome.name, seconds)

            def end() -> None:
                with self._lock:
                    self._open.discard(call)
                self._memory.close(account)
                _log_call(outcome, seconds, entry | {"reserved_bytes": account.peak})

            # Once the reply has left: it takes memory, and the caller need not wait for the log.
            if not context.add_callback(end):
                end()

    def request_id(self, headers: Mapping[str, Any]) -> str:
        given = str(headers.get(REQUEST_ID_KEY, ""))
        ours = not _REQUEST_ID.fullmatch(given)
        return f"{self._id_prefix}-{next(self._id_counter)}" if ours else given

    def cancel_idle(self, seconds: float) -> None:
        """A caller that neither sends nor reads must not keep a worker, or memory."""
        with self._lock:
            calls = list(self._open)
        for call in calls:
            if (since := call.waiting_since) and time.monotonic() - since > seconds:
                call.context.cancel()

    def _admit(self, call: Call, authorization: str) -> None:
        if not self._credentials.accepts(authorization):
            raise Refusal("TOKEN_REFUSED", "this server needs its token: 'Bearer <token>'")
        with self._lock:
            if len(self._working) >= self._limits.max_calls:
                limit = self._limits.describe("max_calls")
                raise Refusal("TOO_MANY_CALLS", f"the server is at {limit}; try again")
            self._working.add(call)
            self._open.add(call)
        while not (self.is_ready or self.started.wait(0.1)):
            stop_if_abandoned()
        if not self.is_ready:
            raise Refusal("NOT_READY", "the server is not ready; its log says why")


def _log_call(code: Code, seconds: float, entry: dict[str, object]) -> None:
    level = logging.ERROR if code == Code.INTERNAL else logging.INFO
    log.log(level, "call", extra=entry | {"status": code.name, "seconds": round(seconds, 6)})


def _outcome(code: Code, context: Context) -> Code:
    """To its handler, a stream that was cut off can look like one that ended too early."""
    if code == Code.INTERNAL or (code == Code.OK and context.is_active()):
        return code
    if context.time_remaining() < _DEADLINE_SLACK_SECONDS:
        return Code.DEADLINE_EXCEEDED
    return code if context.is_active() else Code.CANCELLED
