"""One JSON object a line, on standard error. Nothing that a document says is ever logged."""

import json
import logging
import os
import sys
import threading
import traceback
import warnings
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

log = logging.getLogger(__name__)

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}
_MOST_WAITING = 10_000
_WRITE_EVERY_SECONDS = 0.05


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
    """Writes from a thread of its own, so that no call waits for whoever reads the log."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[logging.LogRecord] = deque()
        self._dropped = 0
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(record)
        else:
            self._dropped += 1

    def close(self) -> None:
        self._closing.set()
        self._writer.join(timeout=2)
        super().close()

    def _keep_writing(self) -> None:
        reported = 0
        while not self._closing.wait(_WRITE_EVERY_SECONDS):
            self._write()
            if lost := self._dropped - reported:
                reported += lost
                log.warning("log lines were dropped", extra={"lines": lost})
        self._write()

    def _write(self) -> None:
        records = [self._waiting.popleft() for _ in range(len(self._waiting))]
        content = memoryview("".join(map(_line, records)).encode())
        # Not through sys.stderr, whose lock would stop the process from exiting while this waits.
        with suppress(OSError):
            while content:
                content = content[os.write(2, content) :]


def _line(record: logging.LogRecord) -> str:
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
    return json.dumps(entry, default=str) + "\n"


def _log_warning(
    message: Any, category: Any, filename: str, lineno: int, *_: Any, **__: Any
) -> None:
    log.warning("warning", extra={"category": category.__name__, "place": f"{filename}:{lineno}"})


def _log_crash(error: BaseException | None) -> None:
    log.critical("crashed", extra=described(error) if error else {})
