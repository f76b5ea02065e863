"""reviewrank sample draw, and reviewrank sample evaluate"""

from pathlib import Path

import click

from reviewrank_cli.connection import Server, connection_options
from reviewrank_cli.options import INPUT_FILE, OUTPUT

DEFAULT_SIZE = 400

result_argument = click.argument("result", type=INPUT_FILE)
question_option = click.option("--question", metavar="NAME", help="Of a coding with several.")


@click.group("sample")
def command() -> None:
    """Validate a plan, or audit coded answers, with a random sample.

    What a sample shows does not rest on the model, so it is the evidence to give to the other
    side or to a client.
    """


@command.command()
@result_argument
@question_option
@click.option("--out", type=OUTPUT, required=True, help="The list to fill in.")
@click.option(
    "--size",
    type=click.IntRange(1, 10**9),
    default=DEFAULT_SIZE,
    show_default=True,
    help="Answers to draw; for a plan, documents from each of produce, log and withhold.",
)
@click.option(
    "--withheld",
    type=click.IntRange(1, 10**9),
    help="Another size for the documents withheld as not responsive, on which recall rests most.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63),
    default=0,
    show_default=True,
    help="The same seed draws the same sample.",
)
@connection_options
def draw(
    result: Path,
    question: str | None,
    out: Path,
    size: int,
    withheld: int | None,
    seed: int,
    server: Server,
) -> None:
    """Draw a sample from RESULT, the --out of `review` or `code`.

    The list is in random order and does not show what was decided.

    \b
      reviewrank sample draw plan.csv --size 200 --withheld 1500 --out sample.xlsx
    """
    from reviewrank_cli.jobs.sampling import Design, run_draw

    run_draw(result, question, out, Design(seed, size, withheld or size), server)


@command.command()
@result_argument
@question_option
@click.argument("sample", type=INPUT_FILE, nargs=-1, required=True)
@click.option("--out", type=OUTPUT, help="Also write the measures as a table.")
@click.option("--report", type=OUTPUT, help="Also write them as one HTML page.")
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.95,
    show_default=True,
    help="Of the two-sided intervals.",
)
@connection_options
def evaluate(
    result: Path,
    question: str | None,
    sample: tuple[Path, ...],
    out: Path | None,
    report: Path | None,
    confidence: float,
    server: Server,
) -> None:
    """Show what SAMPLE, once it is filled in, says of RESULT.

    Every row that was drawn must be answered, in one file or in several.

    \b
      reviewrank sample evaluate plan.csv sample.xlsx
    """
    from reviewrank_cli.jobs.sampling import run_evaluation

    run_evaluation(result, question, sample, out, report, confidence, server)
