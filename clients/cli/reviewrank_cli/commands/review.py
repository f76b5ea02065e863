"""reviewrank review"""

from pathlib import Path
from typing import Any

import click

from reviewrank_cli import options
from reviewrank_cli.arguments import Brief, Policy, ReviewFiles
from reviewrank_cli.connection import connection_options
from reviewrank_cli.options import INPUT, INPUT_FILE, SHARE, gathered
from reviewrank_cli.reading_options import matter_reading_options

deliverable_options = gathered(
    "wanted",
    ReviewFiles,
    options.output("--out", "The plan: a row for each document.", required=True),
    options.output("--queue", "What to review, to fill in and pass as --reviewed."),
    options.number(
        "--queue-size",
        click.IntRange(1),
        None,
        "The most rows in it. [default: all; while the model learns, a round of 100 or more]",
    ),
    options.output("--overlay", "Decisions to load into a review platform (.dat)."),
    options.output("--privilege-log", "The rows for a privilege log."),
    options.output(
        "--findings",
        "What to look into: clawback, conflicts, overturns, like documents coded differently.",
    ),
    options.output("--report", "One HTML page for counsel."),
    options.output("--proof", "The proof of recall alone, as a page to hand over."),
    click.option("--matter-name", default="", metavar="TEXT", help="The title of both pages."),
    click.option("--currency", default="", metavar="SIGN", help="Of the costs, such as $ or EUR."),
)
brief_options = gathered(
    "brief",
    Brief,
    click.option(
        "--request",
        default="",
        metavar="TEXT",
        help="What is asked for, or search terms. It leads the review until answers say more.",
    ),
    options.switch(
        "--privilege/--no-privilege", "Without it there is one question, and nothing is logged."
    ),
    options.number(
        "--prove-recall",
        click.FloatRange(0, 1, min_open=True, max_open=True),
        None,
        "End only once a random sample shows this recall at 95% confidence.",
    ),
    options.files(
        "--attorneys",
        "A name, an address or an @domain on each line. A hit is never produced unread.",
    ),
    options.repeated(
        "--privilege-term",
        "TEXT",
        "Likewise a word or phrase, which may end in *. May be repeated.",
    ),
    options.switch(
        "--spread-privilege/--no-spread-privilege",
        "Produce nothing unread that quotes or nearly repeats a privileged document.",
    ),
    options.files(
        "--released",
        "A plan that has gone out: what it produced or logged stays so. May be repeated.",
    ),
    click.option(
        "--previous",
        type=INPUT_FILE,
        help="A plan to say what has changed since. [default: the last --released]",
    ),
)
policy_options = gathered(
    "policy",
    Policy,
    click.option(
        "--costs",
        required=True,
        metavar="cs1|cs2|cs3|FILE",
        callback=options.file_or_name,
        help="What reviews and mistakes cost: a published preset, or a TOML or JSON file.",
    ),
    options.choice(
        "--method",
        "look_ahead|minecore",
        "minecore: the published method, which never costs less in expectation.",
    ),
    click.option(
        "--budget",
        type=click.FloatRange(0),
        metavar="MONEY",
        help="The most to spend on review, what has been done included.",
    ),
    options.number("--max-reviews", click.IntRange(0), None, "Likewise, counted in reviews."),
    options.number("--minimum-recall", SHARE, None, "Review until this recall is expected."),
    click.option(
        "--review-produced", is_flag=True, help="Produce nothing without a privilege review."
    ),
    click.option(
        "--responsiveness-first",
        is_flag=True,
        help="Never ask about privilege before responsiveness.",
    ),
    *(
        click.option(
            f"--{question}-reviewer",
            type=(SHARE, SHARE),
            default=(1.0, 1.0),
            metavar="SENSITIVITY SPECIFICITY",
            help=f"How often a {question} review is right about yes and about no. [default: 1 1]",
        )
        for question in ("responsiveness", "privilege")
    ),
)


@click.command("review")
@click.argument("collection", type=INPUT, nargs=-1, required=True)
@brief_options
@options.classifier_options
@deliverable_options
@policy_options
@matter_reading_options
@connection_options
def command(collection: tuple[Path, ...], **given: Any) -> None:
    """Plan the review of COLLECTION: a load file, a table or a folder, or one for each volume.

    Each document is to be produced, logged (responsive but privileged: what lawyers call
    withheld), withheld (not responsive), or is pending a review. Start from a request, from
    examples or from nothing, and run it again with --reviewed until nothing is pending.

    Examples and reviewed files have the columns `responsive` and `privileged`: yes, no, or empty
    if not known. With neither --examples nor --model, columns `p_responsive` and `p_privileged`
    in COLLECTION are taken as your own posteriors.

    \b
      reviewrank review matter.dat --request "battery overheating" --costs cs1 \\
          --attorneys counsel.txt --out plan.csv --queue round-1.xlsx
    """
    from reviewrank_cli.jobs.review import run_review

    run_review(collection, **given)
