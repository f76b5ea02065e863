"""reviewrank explain"""

from pathlib import Path

import click

from reviewrank_cli.arguments import Brief, Classifier, Policy
from reviewrank_cli.commands import review
from reviewrank_cli.connection import Server, connection_options
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.options import INPUT_FILE, taken


@click.command("explain")
@click.argument("plan", type=INPUT_FILE)
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@connection_options
def command(plan: Path, ids: tuple[str, ...], server: Server) -> None:
    """Say why documents stand as they do in PLAN, the --out of `review`.

    It gives the rule or the terms and fields that weighed most, and the judged documents most like
    each. The plan's manifest and inputs must be as they were.

    \b
      reviewrank explain plan.csv ABC-000123
    """
    from reviewrank_cli.files.errors import FileProblem
    from reviewrank_cli.jobs.explaining import run_explanation
    from reviewrank_cli.manifest.record import read_record, record_path
    from reviewrank_cli.manifest.replaying import arguments_of

    record = read_record(record_path(plan))
    if record.command != "review":
        raise FileProblem(plan, "it is not a plan of `review`")
    arguments = arguments_of(record, review.command, plan.parent)
    given = review.command.make_context("review", [*arguments, "--out", str(plan)]).params
    classifier, brief, policy, reading = (
        taken(kind, given) for kind in (Classifier, Brief, Policy, Reading)
    )
    run_explanation(ids, given["collection"], classifier, brief, policy, reading, server)
