"""reviewrank simulate"""

from pathlib import Path

import click

from reviewrank_cli import options
from reviewrank_cli.arguments import Setup
from reviewrank_cli.connection import Server, server_options
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.options import INPUT_FILE, gathered
from reviewrank_cli.reading_options import reading_options

setup_options = gathered(
    "setup",
    Setup,
    options.output("--out", "Also write the table to a file."),
    options.output("--report", "One HTML page with the plot and the table."),
    options.choice(
        "--job",
        "review|coding",
        "[default: review if there is a column `responsive` or a --responsive-label]",
        default=False,
    ),
    options.number(
        "--train-size",
        click.IntRange(2),
        None,
        "The published methods' random sample. [default: the best of a few sizes]",
    ),
    options.number(
        "--replay-size",
        click.IntRange(1),
        None,
        "The most further rows to replay. [default: review 100,000; coding 5,000]",
    ),
    options.number(
        "--seed",
        click.IntRange(0),
        0,
        "Picks the rows. Try several before trusting a small difference.",
    ),
    click.option(
        "--costs",
        default="cs1",
        show_default=True,
        metavar="cs1|cs2|cs3|FILE",
        callback=options.file_or_name,
        help="Review: what reviews and mistakes cost.",
    ),
    click.option("--request", default="", metavar="TEXT", help="Review: what was asked for."),
    options.switch("--privilege/--no-privilege", "Without it, one question."),
    options.frame_option,
    *options.measure_options,
)


@click.command("simulate")
@click.argument("labelled", type=INPUT_FILE)
@setup_options
@reading_options
@server_options
def command(labelled: Path, setup: Setup, reading: Reading, server: Server) -> None:
    """Replay a finished review or coding job, to see what each method would have taken.

    LABELLED is laid out as examples are: text with `responsive` and `privileged`, or with
    `codes`. Its labels stay hidden until a method asks, and every one counts. reviewrank starts
    with none, and is set beside the published methods, their baselines and, for coding, their
    oracles, which all start from a random sample.

    \b
      reviewrank simulate last-matter.csv --costs cs1 --report costs.html
      reviewrank simulate last-wave.xlsx --average micro --report depth.html
    """
    from reviewrank_cli.simulation.run import run_simulation

    run_simulation(labelled, setup, reading, server)
