"""reviewrank code"""

from pathlib import Path

import click

from reviewrank_cli.arguments import Classifier, CodingFiles, Study
from reviewrank_cli.connection import Server, server_options
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.options import (
    INPUT,
    INPUT_FILE,
    OUTPUT,
    SHARE,
    classifier_options,
    gathered,
    measure_options,
    single_code_option,
)
from reviewrank_cli.reading_options import coding_reading_options

deliverable_options = gathered(
    "deliverables",
    CodingFiles,
    click.option(
        "--out", type=OUTPUT, required=True, help="The coded answers: .csv, .xlsx or .sav."
    ),
    click.option("--binary", is_flag=True, help="Add a 0/1 column for each code."),
    click.option("--mentions", is_flag=True, help="Add a column for each mention."),
    click.option("--frequencies", type=OUTPUT, help="The table of codes and nets."),
    click.option("--themes", type=OUTPUT, help="Groups of answers that fit no code."),
    click.option("--agreement", type=OUTPUT, help="How far coders agree, by coder and code."),
    click.option(
        "--disagreements", type=OUTPUT, help="A work list of the answers on which coders differ."
    ),
    click.option(
        "--work-lists",
        type=OUTPUT,
        help="What to inspect, to edit in Excel and pass as --reviewed. A file for each coder.",
    ),
    click.option(
        "--coders",
        type=click.IntRange(1, 1000),
        default=1,
        show_default=True,
        help="How many people share the inspection.",
    ),
    click.option(
        "--list-size",
        type=click.IntRange(1),
        default=100,
        show_default=True,
        help="The most answers in a work list.",
    ),
    click.option("--report", type=OUTPUT, help="One HTML page for the client."),
    click.option(
        "--title", multiple=True, help="A question's wording, in the order of --text-column."
    ),
)
study_options = gathered(
    "study",
    Study,
    click.option(
        "--frame",
        type=INPUT_FILE,
        multiple=True,
        help="The code frame: code, label, description, synonyms, net, exclusive, formerly. One "
        "for all questions, or one for each in the order of --text-column.",
    ),
    click.option(
        "--by",
        multiple=True,
        metavar="COLUMN",
        help="Compare groups, such as waves. May be repeated.",
    ),
    click.option(
        "--overlap",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="The share of answers that a second coder gets too, such as 0.1.",
    ),
    single_code_option,
    click.option("--weight-column", metavar="NAME", help="Respondent weights. [default: weight]"),
    click.option("--unweighted", is_flag=True, help="Ignore a column of weights."),
    *measure_options,
    click.option("--target", type=SHARE, help="The accuracy that was agreed, such as 0.9."),
    click.option(
        "--method",
        type=click.Choice(["best", "static", "dynamic", "probabilistic"]),
        default="best",
        show_default=True,
        help="The other three are the published rankings.",
    ),
)


@click.command("code")
@click.argument("answers", type=INPUT)
@classifier_options
@deliverable_options
@study_options
@coding_reading_options
@server_options
def command(
    answers: Path,
    classifier: Classifier,
    deliverables: CodingFiles,
    study: Study,
    reading: Reading,
    server: Server,
) -> None:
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

    run_coding(answers, classifier, deliverables, study, reading, server)
