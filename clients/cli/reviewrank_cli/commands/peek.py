"""reviewrank peek"""

import json
from itertools import islice
from pathlib import Path

import click

from reviewrank_cli import options
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.options import INPUT
from reviewrank_cli.reading_options import layout_options

SHOWN_ROWS = 10


@click.command("peek")
@click.argument("file", type=INPUT)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a row, with id and text.")
@options.number(
    "--rows",
    click.IntRange(1),
    None,
    f"How many rows to show. [default: {SHOWN_ROWS}; with --json, all]",
)
@layout_options
def command(file: Path, as_json: bool, rows: int | None, reading: Reading) -> None:
    """Show how FILE is read: its format, its columns, and each row's id and text."""
    from reviewrank_cli.files.errors import quoted
    from reviewrank_cli.files.inputs.posteriors import posterior_columns
    from reviewrank_cli.files.tables.collection import Collection
    from reviewrank_cli.files.tables.roles import find_id, text_candidates
    from reviewrank_cli.files.tables.table import Table

    table = Table(file, reading)
    needs_no_text = posterior_columns(table) and len(text_candidates(table, {find_id(table)})) != 1
    collection = Collection(table, content="named" if needs_no_text else "required")
    contents = collection.contents() if collection.has_content else [""] * len(collection)
    read = zip(collection.ids, contents, strict=True)
    if as_json:
        for key, content in islice(read, rows):
            row = {"id": key, "text": content}
            if collection.features_column is not None:
                row |= {"text": "", "features": content.strip()}
            print(json.dumps(row))
        return

    click.echo(collection.describe())
    click.echo(f"It has {table.describe()}.\n")
    # Every text is read, so that a missing file shows now and not in the middle of a review.
    blanks = 0
    for position, (key, content) in enumerate(read):
        blanks += not content.strip()
        if position < (rows or SHOWN_ROWS):
            click.echo(f"  {quoted(key)}  {quoted(content, 80)}")
    if blanks and collection.has_content:
        click.echo(f"\nRows without text: {blanks:,}.")
