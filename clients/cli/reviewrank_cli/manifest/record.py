"""What a manifest holds, where it lies, and how it is read."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewrank_cli.files.errors import FileProblem

# Format 1 has the same fields. `replaying` says what differs.
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Record:
    """Paths are relative to the record, so that a matter's folder can be moved or archived."""

    format: int
    version: str
    command: str
    options: dict[str, Any]
    # SHA-256 by path: of the files that were read, and of those written, the result first.
    inputs: dict[str, str]
    outputs: dict[str, str]
    # The model that was trained for this result, if one was.
    trained_model: str | None
    # Of every document's text, which may lie in files of its own.
    documents_sha256: str
    # Of each row's id, decision or codes, and rank, in whatever format they were written.
    result_sha256: str
    service: dict[str, Any]


def record_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.manifest.json")


def model_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.model")


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_record(path: Path) -> Record:
    try:
        written = json.loads(path.read_bytes())
        if written["format"] not in (1, FORMAT_VERSION):
            raise FileProblem(path, f"this release reads manifests up to format {FORMAT_VERSION}")
        record = Record(**written)
        if not _is_well_formed(record):
            raise TypeError
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise FileProblem(path, "it is not a manifest that reviewrank wrote") from error
    return record


def _is_well_formed(record: Record) -> bool:
    return (
        all(isinstance(part, dict) for part in (record.options, record.inputs, record.outputs))
        and all(map(_is_option, record.options.values()))
        and isinstance(record.command, str)
        and bool(record.outputs)
        and record.trained_model in (None, *record.outputs)
        and "\0" not in "".join([*record.inputs, *record.outputs])
    )


def _is_option(value: object, depth: int = 2) -> bool:
    if isinstance(value, list):
        return depth > 0 and all(_is_option(one, depth - 1) for one in value)
    return not isinstance(value, dict) and "\0" not in str(value)
