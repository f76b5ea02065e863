"""reviewrank rerun"""

import io
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from reviewrank_cli.commands import code, review
from reviewrank_cli.options import INPUT_FILE, OUTPUT

COMMANDS = {"review": review.command, "code": code.command}


@click.command("rerun", context_settings={"ignore_unknown_options": True})
@click.argument("manifest", type=INPUT_FILE)
@click.option("--out", type=OUTPUT, help="Keep the result here. [default: only check it]")
@click.option(
    "--retrain", is_flag=True, help="Train again, and do not use the model that was kept."
)
@click.argument("more", metavar="[MORE OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def command(manifest: Path, out: Path | None, retrain: bool, more: tuple[str, ...]) -> None:
    """Make a result again from its MANIFEST, and check that it is the same.

    It fails if an input has changed or the result differs. Further options, such as --server or
    --report, go to the command that made the result.

    \b
      reviewrank rerun plan.csv.manifest.json
    """
    from reviewrank_cli.files.errors import FileProblem
    from reviewrank_cli.manifest.record import file_sha256, read_record, record_path

    then, folder = read_record(manifest), manifest.parent
    if then.command not in COMMANDS:
        raise FileProblem(manifest, "it is not a manifest of `review` or `code`")
    arguments = _arguments(COMMANDS[then.command], then.options, folder, list(then.inputs))
    needed = dict(then.inputs)
    if then.trained_model and not retrain:
        needed[then.trained_model] = then.outputs[then.trained_model]
        arguments += ["--trained-model", str(folder / then.trained_model)]
    for name, sha256 in needed.items():
        if file_sha256(folder / name) != sha256:
            raise FileProblem(folder / name, "it has changed since the result was made")

    with TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()):
        out = out or Path(scratch, "result.csv")
        if record_path(out).resolve() == manifest.resolve():
            raise FileProblem(out, "it is the result that is being checked; choose another name")
        COMMANDS[then.command].main([*arguments, *more, "--out", str(out)], standalone_mode=False)
        now = read_record(record_path(out))
    if now.documents_sha256 != then.documents_sha256:
        raise FileProblem(manifest, "a document's text file has changed since the result was made")
    if now.result_sha256 != then.result_sha256:
        versions = f"version {then.service['version']} made it; this is {now.service['version']}"
        raise FileProblem(manifest, f"the result is NOT the same ({versions})")
    click.echo("The inputs are unchanged, and the result is the same.")


def _arguments(
    made_by: click.Command, options: dict[str, Any], folder: Path, inputs: list[str]
) -> list[str]:
    arguments = []
    for parameter in made_by.params:
        value = options.get(parameter.name or "")
        if value is None:
            continue
        if isinstance(parameter, click.Option) and parameter.is_flag:
            arguments += parameter.opts if value else parameter.secondary_opts
            continue
        for one in value if parameter.multiple else [value]:
            if isinstance(parameter.type, click.Path) or (
                parameter.name in ("model", "costs") and one in inputs
            ):
                one = (folder / one).absolute()
            arguments += parameter.opts if isinstance(parameter, click.Option) else []
            arguments += map(str, one if isinstance(one, list) else [one])
    return arguments
