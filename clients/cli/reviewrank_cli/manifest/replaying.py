"""From a manifest back to the arguments of the command that wrote it."""

from pathlib import Path

import click

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.manifest.record import Record, file_sha256
from reviewrank_cli.manifest.recording import recorded_parameters


def _refuse_changed(folder: Path, hashes: dict[str, str]) -> None:
    for name, sha256 in hashes.items():
        if file_sha256(folder / name) != sha256:
            raise FileProblem(folder / name, "it has changed since the result was made")


def arguments_of(
    record: Record, command: click.Command, folder: Path, *, retrain: bool = False
) -> list[str]:
    """Only what is recorded is read back, so a manifest cannot name a server or an output."""
    _refuse_changed(folder, record.inputs)
    arguments = []
    # Format 1 was decided from one model's posteriors, as they were, and not by a round.
    if record.format == 1 and record.trained_model and not retrain:
        _refuse_changed(folder, {record.trained_model: record.outputs[record.trained_model]})
        arguments += ["--trained-model", str((folder / record.trained_model).absolute())]
    elif record.format == 1 and (model := str(record.options.get("model") or "")):
        kept = (folder / model).absolute() if model in record.inputs else model
        arguments += ["--trained-model", str(kept)]
    for name, parameter in recorded_parameters(command).items():
        if (value := record.options.get(name)) is None:
            continue
        if isinstance(parameter, click.Option) and parameter.is_flag:
            arguments += parameter.opts[:1] if value else parameter.secondary_opts[:1]
            continue
        several = isinstance(value, list) and (parameter.multiple or parameter.nargs < 0)
        for one in value if several else [value]:
            if isinstance(parameter.type, click.Path) or (
                name in ("model", "costs") and str(one) in record.inputs
            ):
                one = (folder / str(one)).absolute()
            arguments += parameter.opts[:1] if isinstance(parameter, click.Option) else []
            arguments += map(str, one if isinstance(one, list) else [one])
    return arguments
