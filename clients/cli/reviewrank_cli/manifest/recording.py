"""Makes the record of the command that is running."""

import hashlib
import json
import os
from dataclasses import asdict, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click
import numpy as np

from reviewrank import Manifest, TrainedModel
from reviewrank_cli.connection import Server
from reviewrank_cli.files.writing.cells import Columns
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.manifest.record import (
    FORMAT_VERSION,
    Record,
    file_sha256,
    model_path,
    record_path,
)
from reviewrank_cli.options import OUTPUT

# How a server was reached has no bearing on a result.
_UNRECORDED = {field.name for field in fields(Server)} - {"encoder"} | {"trained_model"}
# The columns that make a result. Others may be added without changing an old result's hash.
_HASHED = {
    *("id", "decision", "review", "reason", "provisional", "own_decision", "family"),
    *("responsive", "privileged", "text", "codes", "status", "same_as", "suggested"),
}


def recorded_parameters(command: click.Command) -> dict[str, click.Parameter]:
    return {
        parameter.name: parameter
        for parameter in command.params
        if parameter.name and parameter.name not in _UNRECORDED and parameter.type is not OUTPUT
    }


def input_paths() -> list[Path]:
    """Every path that the running command was given to read."""
    context = click.get_current_context()
    given = [
        context.params[p.name] for p in context.command.params if p.name and p.type is not OUTPUT
    ]
    values = [one for value in given for one in (value if type(value) is tuple else [value])]
    root = context.params.get("text_root")
    return [value for value in values if isinstance(value, Path) and value is not root]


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
        if name in _HASHED and not isinstance(cells, np.ndarray):
            digest.update("\0".join([name, *cells]).encode(errors="replace"))
        elif name == "rank":
            digest.update(np.nan_to_num(cells).astype("<i8").tobytes())
    record = Record(
        format=FORMAT_VERSION,
        version=version("reviewrank"),
        command=context.command.name or "",
        options={
            name: portable(context.params[name]) for name in recorded_parameters(context.command)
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
