"""One JSON object a line, on standard error. Nothing that a document says is ever logged."""

import json
import logging
import os
import select
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

log = logging.getLogger(__name__)

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}
_READER_SECONDS = 0.1
# A pipe that has room takes this much without waiting.
_PIPE_BYTES = 4096


def log_as_json(level: str) -> None:
    """Call this before gRPC is imported: its core writes plain text unless told not to."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    logging.basicConfig(handlers=[_JsonLines()], level=logging.WARNING, force=True)
    logging.getLogger("reviewrank_service").setLevel(level.upper())
    warnings.showwarning = _log_warning
    sys.excepthook = lambda _, error, __: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)


def described(error: BaseException) -> dict[str, object]:
    """An exception's kind and place, without its text, which may quote a document."""
    frames = traceback.walk_tb(error.__traceback__)
    stack = [f"{frame.f_code.co_filename}:{line}" for frame, line in frames]
    return {"error": type(error).__name__, "stack": stack}


class _JsonLines(logging.Handler):
    """Drops and counts what nobody reads, since a write that waits would stop every call."""

    _dropped = 0

    def emit(self, record: logging.LogRecord) -> None:
        content = _line(record, self._dropped).encode()
        patience = 0 if self._dropped else _READER_SECONDS
        with suppress(OSError):
            while content and (os.name != "posix" or select.select([], [2], [], patience)[1]):
                content = content[os.write(2, content[:_PIPE_BYTES]) :]
        self._dropped = self._dropped + 1 if content else 0


def _line(record: logging.LogRecord, dropped: int) -> str:
    entry: dict[str, object] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
    }
    if record.name.startswith("reviewrank_service"):
        extra = {key: item for key, item in vars(record).items() if key not in _STANDARD_FIELDS}
        entry |= {"message": record.msg} | extra
    else:
        # A library's own words may quote a document too.
        entry |= {"message": "library message", "place": f"{record.pathname}:{record.lineno}"}
    if dropped:
        entry["lines_dropped"] = dropped
    return json.dumps(entry, default=str) + "\n"


def _log_warning(
    message: Any, category: Any, filename: str, lineno: int, *_: Any, **__: Any
) -> None:
    log.warning("warning", extra={"category": category.__name__, "place": f"{filename}:{lineno}"})


def _log_crash(error: BaseException | None) -> None:
    log.critical("crashed", extra=described(error) if error else {})
