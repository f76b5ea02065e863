"""reviewrank rerun"""

import io
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from reviewrank_cli.commands import code, review
from reviewrank_cli.options import INPUT_FILE, OUTPUT

COMMANDS = {"review": review.command, "code": code.command}


@click.command("rerun", context_settings={"ignore_unknown_options": True})
@click.argument("manifest", type=INPUT_FILE)
@click.option("--out", type=OUTPUT, help="Keep the result here. [default: only check it]")
@click.option(
    "--retrain",
    is_flag=True,
    help="For a manifest of release 0.1: train again, as later ones always do.",
)
@click.argument("more", metavar="[MORE OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def command(manifest: Path, out: Path | None, retrain: bool, more: tuple[str, ...]) -> None:
    """Make a result again from its MANIFEST, and check that it is the same.

    It fails if an input has changed or the result differs. Near-ties may change places in the
    ranking, as they do on another processor. Further options, such as --server or --report, go to
    the command that made the result.

    \b
      reviewrank rerun plan.csv.manifest.json
    """
    from reviewrank_cli.files.errors import FileProblem
    from reviewrank_cli.manifest.comparing import compare
    from reviewrank_cli.manifest.record import file_sha256, read_record, record_path
    from reviewrank_cli.manifest.replaying import arguments_of

    then, folder = read_record(manifest), manifest.parent
    if then.command not in COMMANDS:
        raise FileProblem(manifest, "it is not a manifest of `review` or `code`")
    arguments = arguments_of(then, COMMANDS[then.command], folder, retrain=retrain)
    name, sha256 = next(iter(then.outputs.items()))
    with TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()):
        out = out or Path(scratch, "result.csv")
        if record_path(out).resolve() == manifest.resolve():
            raise FileProblem(out, "it is the result that is being checked; choose another name")
        COMMANDS[then.command].main([*arguments, *more, "--out", str(out)], standalone_mode=False)
        now = read_record(record_path(out))
        # The hash is taken a chunk at a time, and releases cut their chunks differently.
        if now.version == then.version and now.documents_sha256 != then.documents_sha256:
            cause = "a document's text file has changed since the result was made"
            raise FileProblem(manifest, cause)
        if now.result_sha256 == then.result_sha256:
            same, difference = True, ""
        elif (folder / name).is_file() and file_sha256(folder / name) == sha256:
            same, difference = compare(folder / name, out)
        else:
            same, difference = False, f"{name}, as it was written, is needed to say how far"
    if not same:
        versions = f"version {then.version} made it; this is {now.version}"
        raise FileProblem(manifest, f"the result is NOT the same: {difference} ({versions})")
    click.echo("The inputs are unchanged, and the result is the same.")
    if difference:
        click.echo(f"Among near-ties, {difference}, as rounding on another processor makes them.")
