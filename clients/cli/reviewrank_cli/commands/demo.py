"""reviewrank demo"""

from pathlib import Path

import click

from reviewrank_cli.connection import Server, connection_options


@click.command("demo")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder for the report and the sample. [default: a new reviewrank-demo]",
)
@connection_options
def command(out: Path | None, server: Server) -> None:
    """Plan a review and code a survey, both synthetic, and write a report.

    Nothing is downloaded, and no file is written over. The sample is saved too, to try the other
    commands on.
    """
    from reviewrank_cli.demo.run import run_demo

    run_demo(out, server)
