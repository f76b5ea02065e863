"""reviewrank code"""

from typing import Any

import click

from reviewrank_cli import options
from reviewrank_cli.arguments import CodingFiles, Study
from reviewrank_cli.connection import server_options
from reviewrank_cli.options import INPUT, SHARE, gathered
from reviewrank_cli.reading_options import coding_reading_options

deliverable_options = gathered(
    "wanted",
    CodingFiles,
    options.output("--out", "The coded answers: .csv, .xlsx or .sav.", required=True),
    click.option("--binary", is_flag=True, help="Add a 0/1 column for each code."),
    click.option("--mentions", is_flag=True, help="Add a column for each mention."),
    options.output("--frequencies", "The table of codes and nets."),
    options.output("--themes", "Groups of answers that fit no code."),
    options.output("--agreement", "How far coders agree, by coder and code."),
    options.output("--disagreements", "A work list of the answers on which coders differ."),
    options.output(
        "--work-lists",
        "What to inspect, to edit in Excel and pass as --reviewed. A file for each coder.",
    ),
    options.number("--coders", click.IntRange(1, 1000), 1, "How many people share the inspection."),
    options.number("--list-size", click.IntRange(1), 100, "The most answers in a work list."),
    options.output("--report", "One HTML page for the client."),
    click.option(
        "--title", multiple=True, help="A question's wording, in the order of --text-column."
    ),
)
study_options = gathered(
    "study",
    Study,
    options.files(
        "--frame",
        "The code frame: code, label, description, synonyms, net, exclusive, formerly. One "
        "for all questions, or one for each in the order of --text-column.",
    ),
    options.repeated("--by", "COLUMN", "Compare groups, such as waves. May be repeated."),
    click.option(
        "--overlap",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="The share of answers that a second coder gets too, such as 0.1.",
    ),
    options.single_code_option,
    click.option("--weight-column", metavar="NAME", help="Respondent weights. [default: weight]"),
    click.option("--unweighted", is_flag=True, help="Ignore a column of weights."),
    *options.measure_options,
    options.number("--target", SHARE, None, "The accuracy that was agreed, such as 0.9."),
    options.choice(
        "--method",
        "best|static|dynamic|probabilistic",
        "The other three are the published rankings.",
    ),
)


@click.command("code")
@click.argument("answers", type=INPUT)
@options.classifier_options
@deliverable_options
@study_options
@coding_reading_options
@server_options
def command(**given: Any) -> None:
    """Code open-ended ANSWERS, and rank them for inspection.

    Start from a --frame, coded --examples, the last wave's --model, or nothing at all, which
    drafts a frame. Inspecting from rank 1 down raises accuracy fastest. Run it again with
    --reviewed to take in the corrections and learn from them. Each --text-column that ANSWERS has
    is a question.

    Examples and reviewed files have their codes joined by ";" in a column `codes`, in a column
    for each mention, or in a 0/1 column for each code. Your own posteriors go in a column
    `p_<code>` for each code.

    \b
      reviewrank code survey.xlsx --text-column Q1 --text-column Q2 --frame frame.csv \\
          --out coded.xlsx --work-lists round-1.xlsx
    """
    from reviewrank_cli.jobs.coding import run_coding

    run_coding(**given)
