"""SPSS files, which are read whole."""

import re
from pathlib import Path
from typing import Any

from reviewrank.values.arrays import NO, YES
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.grid import Column, Grid, cell_of

# A variable with more distinct values than this is not one of yes and no.
_MOST_SPELLINGS = 1000


def read_spss(path: Path) -> Grid:
    import pyreadstat

    try:
        _refuse_inflated(
            path, pyreadstat.read_sav(str(path), metadataonly=True, output_format="dict")[1]
        )
        # "Don't know" is often declared missing, and is a code all the same.
        values, about = pyreadstat.read_sav(str(path), output_format="dict", user_missing=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise FileProblem(path, f"it cannot be read as an SPSS file ({error})") from error
    columns, cells = zip(*(_variable(name, values[name], about) for name in values), strict=True)
    return Grid("SPSS", lambda: enumerate(map(list, zip(*cells, strict=True)), 1), columns)


def _refuse_inflated(path: Path, about: Any) -> None:
    """A .zsav file of like rows packs a thousandfold."""
    size = (about.number_rows or 0) * sum(about.variable_storage_width.values())
    if size > (64 << 20) + 400 * path.stat().st_size:
        raise FileProblem(path, "it unpacks to far more than its size; save it as a plain .sav")


def _variable(name: str, values: list[Any], about: Any) -> tuple[Column, list[str]]:
    # The format N pads with zeros, and is how SPSS keeps an id such as 007.
    shown_as = about.original_variable_types[name] or ""
    digits = int(shown_as[1:].partition(".")[0]) if shown_as.startswith("N") else 0
    labels, ranges = about.variable_value_labels.get(name, {}), about.missing_ranges.get(name, ())
    cells = {value: (text := cell_of(value)) and text.zfill(digits) for value in {*values, *labels}}
    given = cells.keys() - {None, ""}
    missing = {one for one in given if any(span["lo"] <= one <= span["hi"] for span in ranges)}
    spellings = given - missing if len(given) <= _MOST_SPELLINGS else ()
    words = {value: labels.get(value, cells[value]) for value in spellings}
    words = {value: re.sub(r"^\d\W+(?=[^\W\d])", "", word) for value, word in words.items()}
    # Numbers stay numbers, unless they only stand for yes and no (often as 1 and 2).
    meanings = set(map(names.yes_or_no, words.values()))
    if None not in meanings and (NO in meanings or (labels.keys() - missing and YES in meanings)):
        cells |= words | dict.fromkeys(missing, "")
        labels, missing = {}, set()
    column = Column(
        name,
        about.column_names_to_labels[name] or "",
        value_labels={cells[value]: word for value, word in labels.items()},
        missing=frozenset(cells[value] for value in missing),
    )
    return column, [cells[value] for value in values]
