"""The record that is kept beside a result, from which the result can be had again."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click
import numpy as np

from reviewrank import Manifest, TrainedModel
from reviewrank_cli.connection import Server
from reviewrank_cli.files.errors import FileProblem, listed
from reviewrank_cli.files.inputs.reviewed import refuse_to_lose_work
from reviewrank_cli.files.writing.cells import Columns
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import check_table_path
from reviewrank_cli.jobs.requests import Classifier
from reviewrank_cli.options import OUTPUT
from reviewrank_cli.progress import note

FORMAT_VERSION = 1
# How a server was reached has no bearing on a result.
_UNRECORDED = {field.name for field in fields(Server)} - {"encoder"} | {"trained_model"}


@dataclass(frozen=True)
class Record:
    """Paths are relative to the record, so that a matter's folder can be moved or archived."""

    format: int
    version: str
    command: str
    options: dict[str, Any]
    # SHA-256 by path: of the files that were read, and of those that were written.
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


def input_paths() -> list[Path]:
    """Every path that the running command was given to read."""
    context = click.get_current_context()
    given = [
        context.params[p.name] for p in context.command.params if p.name and p.type is not OUTPUT
    ]
    values = [one for value in given for one in (value if type(value) is tuple else [value])]
    root = context.params.get("text_root")
    return [value for value in values if isinstance(value, Path) and value is not root]


def checked_outputs(
    classifier: Classifier,
    out: Path,
    report: Path | None,
    tables: Sequence[Path | None],
    lists_to_fill_in: Sequence[Path | None],
) -> Outputs:
    """Refuses, before the work is done, any place where a result or its record cannot go."""
    outputs = Outputs(input_paths())
    kept_model = model_path(out) if classifier.examples else None
    outputs.check(out, *tables, *lists_to_fill_in, report, record_path(out), kept_model)
    for path in (out, *tables, *lists_to_fill_in):
        check_table_path(path)
    for path in lists_to_fill_in:
        refuse_to_lose_work(path)
    return outputs


def write_record(
    outputs: Outputs,
    out: Path,
    result: Columns,
    service: Manifest,
    documents_sha256: str,
    model: TrainedModel | None,
) -> None:
    """Call it last: it lists what has been staged."""
    context = click.get_current_context()

    def portable(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(portable, value))
        if isinstance(value, Path):
            return Path(os.path.relpath(value.resolve(), out.parent.resolve())).as_posix()
        return value

    if model is not None:
        outputs.stage(model_path(out)).write_bytes(model.content)
    digest = hashlib.sha256()
    for name, cells in result.items():
        if not isinstance(cells, np.ndarray):
            digest.update("\0".join([name, *cells]).encode(errors="replace"))
        elif name == "rank":
            digest.update(np.nan_to_num(cells).astype("<i8").tobytes())
    record = Record(
        format=FORMAT_VERSION,
        version=version("reviewrank"),
        command=context.command.name or "",
        options={
            p.name: portable(context.params[p.name])
            for p in context.command.params
            if p.name and p.name not in _UNRECORDED and p.type is not OUTPUT
        },
        inputs={
            portable(path): file_sha256(path)
            for path in dict.fromkeys(input_paths())
            if path.is_file() and path not in map(context.params.get, _UNRECORDED)
        },
        outputs={portable(path): file_sha256(staged) for path, staged in outputs.staged.items()},
        trained_model=None if model is None else portable(model_path(out)),
        documents_sha256=documents_sha256,
        result_sha256=digest.hexdigest(),
        service=asdict(service) | {"options": json.loads(service.options)},
    )
    outputs.stage(record_path(out)).write_text(json.dumps(asdict(record), indent=2) + "\n")


def warn_of_dropped_answers(out: Path, reviewed: Sequence[Path]) -> None:
    """Nothing is remembered between runs, so a file that is left out takes its answers with it."""
    try:
        earlier = read_record(record_path(out))
    except (OSError, FileProblem):
        return
    hashes, places = set(map(file_sha256, reviewed)), {path.resolve() for path in reviewed}
    if dropped := [
        name
        for name in earlier.options.get("reviewed", ())
        if earlier.inputs.get(name) not in hashes and (out.parent / name).resolve() not in places
    ]:
        note(
            f"Warning: the last run had {listed(dropped)} as --reviewed, and this one does not. "
            "Answers that are only there no longer count."
        )


def read_record(path: Path) -> Record:
    try:
        written = json.loads(path.read_bytes())
        if written["format"] != FORMAT_VERSION:
            raise FileProblem(path, f"this release reads manifests of format {FORMAT_VERSION}")
        return Record(**written)
    except (ValueError, TypeError, KeyError) as error:
        raise FileProblem(path, "it is not a manifest that reviewrank wrote") from error
