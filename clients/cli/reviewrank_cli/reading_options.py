"""The options that say how files are read. Each fills the field of `Reading` with its name."""

from pathlib import Path

import click

from reviewrank_cli import options
from reviewrank_cli.files.reading import MAX_TEXT_BYTES, Reading
from reviewrank_cli.options import gathered


def _text_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        if name is not None:
            "a".encode(name)
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is not a text encoding") from error
    return name


_LAYOUT = (
    options.repeated(
        "--id-column",
        "NAME",
        "The column of ids, by name or number. Repeat it if your files differ.",
    ),
    options.repeated(
        "--text-column",
        "NAME",
        "The column of text, or of paths to text files. Repeat it if your files differ.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--no-header", is_flag=True, help="The first row is data; number the columns."),
    click.option(
        "--encoding",
        metavar="NAME",
        callback=_text_encoding,
        help="Of the documents and examples, if not UTF-8, UTF-16 or Windows-1252.",
    ),
    click.option(
        "--text-root",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder, besides the load file's own, in which text files may lie.",
    ),
    options.number(
        "--first-feature",
        click.IntRange(0, 1),
        None,
        "The svmlight index of a model's first feature. [default: 0]",
    ),
)
_EXAMPLES_SHEET = click.option("--examples-sheet", metavar="NAME", help="The examples' sheet.")
_REVIEW_CODING = (
    options.repeated(
        "--responsive-column",
        "NAME",
        "A column of responsiveness coding, in place of those found by name. May be repeated.",
    ),
    options.repeated("--privileged-column", "NAME", "Likewise for privilege."),
    options.repeated(
        "--map-value",
        "WORDING=MEANING",
        "What a reviewer's wording means: yes, no, pending, empty, responsive, not "
        "responsive, privileged or not privileged. May be repeated.",
    ),
    options.repeated(
        "--ignore-column",
        "NAME",
        "A column to leave unread, whatever its name suggests. May be repeated.",
    ),
    click.option(
        "--responsive-label",
        metavar="LABEL",
        help="For examples that list their labels (svmlight): the one that means responsive.",
    ),
    click.option("--privileged-label", metavar="LABEL", help="Likewise for privileged."),
)
_CODES = (
    options.repeated(
        "--code-columns", "PATTERN", "The columns that hold codes, as in 'Q5_*'. May be repeated."
    ),
    options.choice(
        "--empty-codes",
        "none|uncoded",
        "Whether no code applies to an example with empty codes, or it is yet to be coded. "
        "[default: none, unless the file is ANSWERS, partly coded]",
        default=False,
    ),
)
_SURVEY = (
    options.repeated(
        "--map-value",
        "CELL=MEANING",
        "What a cell of a code column means: yes, no, empty, or codes. May be repeated.",
    ),
    options.repeated(
        "--opinion-column",
        "PATTERN",
        "Another machine's codes: one column of them, or a column from 0 to 1 for each code, "
        "as in 'llm_*'. May be repeated.",
    ),
)
_MATTER = (
    options.switch("--families/--no-families", "Produce an email and its attachments together."),
    click.option("--family-column", metavar="NAME", help="The value that a family shares."),
    click.option("--duplicates-column", metavar="NAME", help="The value that duplicates share."),
    click.option("--force-column", metavar="NAME", help="Yes where a person must review."),
    click.option("--cost-column", metavar="NAME", help="A factor on a document's review costs."),
    options.repeated("--sender-column", "NAME", "Who wrote or sent a document."),
    options.repeated("--recipient-column", "NAME", "Who got it. May be repeated."),
    options.repeated(
        "--log-column", "NAME", "A further column for the privilege log. May be repeated."
    ),
    options.repeated(
        "--opinion-column",
        "NAME",
        "Another machine's verdicts: 0 to 1, yes, no or empty. They are about privilege if "
        "the name says so, or with NAME=privileged. May be repeated.",
    ),
    click.option(
        "--max-logo-bytes",
        type=click.IntRange(0),
        default=0,
        help="A picture of this size in a mail's body is a logo, and sends it to no reviewer.",
    ),
    click.option(
        "--max-text-bytes",
        type=click.IntRange(1, MAX_TEXT_BYTES),
        default=MAX_TEXT_BYTES,
        help="A longer text goes to a person. Give the limit of a --server that takes less. "
        "[default: 48 MiB]",
    ),
)

layout_options = gathered("reading", Reading, *_LAYOUT)
reading_options = gathered("reading", Reading, *_LAYOUT, *_REVIEW_CODING, *_CODES)
matter_reading_options = gathered(
    "reading", Reading, *_LAYOUT, _EXAMPLES_SHEET, *_REVIEW_CODING, *_MATTER
)
coding_reading_options = gathered("reading", Reading, *_LAYOUT, _EXAMPLES_SHEET, *_CODES, *_SURVEY)
