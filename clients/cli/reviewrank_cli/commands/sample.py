"""reviewrank sample draw, and reviewrank sample evaluate"""

from pathlib import Path
from typing import Any

import click

from reviewrank_cli import options
from reviewrank_cli.connection import connection_options
from reviewrank_cli.options import INPUT_FILE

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
@options.output("--out", "The list to fill in.", required=True)
@options.number(
    "--size",
    click.IntRange(1, 10**9),
    DEFAULT_SIZE,
    "Answers to draw; for a plan, documents from each of produce, log and withhold.",
)
@options.number(
    "--withheld",
    click.IntRange(1, 10**9),
    None,
    "Another size for the documents withheld as not responsive, on which recall rests most.",
)
@options.number("--seed", options.SEED, 0, "The same seed draws the same sample.")
@connection_options
def draw(result: Path, seed: int, size: int, withheld: int | None, **given: Any) -> None:
    """Draw a sample from RESULT, the --out of `review` or `code`.

    The list is in random order and does not show what was decided.

    \b
      reviewrank sample draw plan.csv --size 200 --withheld 1500 --out sample.xlsx
    """
    from reviewrank_cli.jobs.sampling import Design, run_draw

    run_draw(result, design=Design(seed, size, withheld or size), **given)


@command.command()
@result_argument
@question_option
@click.argument("sample", type=INPUT_FILE, nargs=-1, required=True)
@options.output("--out", "Also write the measures as a table.")
@options.output("--report", "Also write them as one HTML page.")
@options.number(
    "--confidence",
    click.FloatRange(0, 1, min_open=True, max_open=True),
    0.95,
    "Of the two-sided intervals.",
)
@connection_options
def evaluate(result: Path, sample: tuple[Path, ...], **given: Any) -> None:
    """Show what SAMPLE, once it is filled in, says of RESULT.

    Every row that was drawn must be answered, in one file or in several.

    \b
      reviewrank sample evaluate plan.csv sample.xlsx
    """
    from reviewrank_cli.jobs.sampling import run_evaluation

    run_evaluation(result, samples=sample, **given)
