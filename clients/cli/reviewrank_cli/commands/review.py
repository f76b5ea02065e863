"""reviewrank review"""

from pathlib import Path

import click

from reviewrank_cli.arguments import Brief, Classifier, Policy, ReviewFiles
from reviewrank_cli.connection import Server, connection_options
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.options import (
    INPUT,
    INPUT_FILE,
    OUTPUT,
    SHARE,
    classifier_options,
    file_or_name,
    gathered,
)
from reviewrank_cli.reading_options import matter_reading_options

deliverable_options = gathered(
    "deliverables",
    ReviewFiles,
    click.option("--out", type=OUTPUT, required=True, help="The plan: a row for each document."),
    click.option("--queue", type=OUTPUT, help="What to review, to fill in and pass as --reviewed."),
    click.option(
        "--queue-size",
        type=click.IntRange(1),
        help="The most rows in it. [default: all; while the model learns, a round of 100 or more]",
    ),
    click.option("--overlay", type=OUTPUT, help="Decisions to load into a review platform (.dat)."),
    click.option("--privilege-log", type=OUTPUT, help="The rows for a privilege log."),
    click.option(
        "--findings",
        type=OUTPUT,
        help="What to look into: clawback, conflicts, overturns, like documents coded differently.",
    ),
    click.option("--report", type=OUTPUT, help="One HTML page for counsel."),
    click.option("--proof", type=OUTPUT, help="The proof of recall alone, as a page to hand over."),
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
    click.option(
        "--privilege/--no-privilege",
        default=True,
        show_default=True,
        help="Without it there is one question, and nothing is logged.",
    ),
    click.option(
        "--prove-recall",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        help="End only once a random sample shows this recall at 95% confidence.",
    ),
    click.option(
        "--attorneys",
        type=INPUT_FILE,
        multiple=True,
        help="A name, an address or an @domain on each line. A hit is never produced unread.",
    ),
    click.option(
        "--privilege-term",
        multiple=True,
        metavar="TEXT",
        help="Likewise a word or phrase, which may end in *. May be repeated.",
    ),
    click.option(
        "--spread-privilege/--no-spread-privilege",
        default=True,
        show_default=True,
        help="Produce nothing unread that quotes or nearly repeats a privileged document.",
    ),
    click.option(
        "--released",
        type=INPUT_FILE,
        multiple=True,
        help="A plan that has gone out: what it produced or logged stays so. May be repeated.",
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
        callback=file_or_name,
        help="What reviews and mistakes cost: a published preset, or a TOML or JSON file.",
    ),
    click.option(
        "--method",
        type=click.Choice(["look_ahead", "minecore"]),
        default="look_ahead",
        show_default=True,
        help="minecore: the published method, which never costs less in expectation.",
    ),
    click.option(
        "--budget",
        type=click.FloatRange(0),
        metavar="MONEY",
        help="The most to spend on review, what has been done included.",
    ),
    click.option("--max-reviews", type=click.IntRange(0), help="Likewise, counted in reviews."),
    click.option("--minimum-recall", type=SHARE, help="Review until this recall is expected."),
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
@classifier_options
@deliverable_options
@policy_options
@matter_reading_options
@connection_options
def command(
    collection: tuple[Path, ...],
    brief: Brief,
    classifier: Classifier,
    deliverables: ReviewFiles,
    policy: Policy,
    reading: Reading,
    server: Server,
) -> None:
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

    run_review(collection, classifier, deliverables, brief, policy, reading, server)
