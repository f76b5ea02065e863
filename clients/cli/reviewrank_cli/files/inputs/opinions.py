"""Other machines' verdicts, in columns of a collection."""

from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import NO, YES, Floats
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.rounds import NO_OPINION
from reviewrank_cli.files import names
from reviewrank_cli.files.review.wording import Wording
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.numbers import parse_numbers
from reviewrank_cli.files.tables.table import Table


def review_opinion(option: str) -> tuple[str, str]:
    """The column and the label of NAME or NAME=privileged."""
    name, _, label = option.rpartition("=")
    if name and label.lower() in REVIEW_LABELS:
        return name, label.lower()
    return option, REVIEW_LABELS[any(word.startswith("priv") for word in names.words(option))]


def opinion_columns(table: Table) -> list[int]:
    wanted = [review_opinion(option)[0] for option in table.reading.opinion_column]
    return table.each_named(wanted, "--opinion-column")


def read_opinions(
    rows: Collection, column: int, question: int = 0, mapped: Sequence[str] = ()
) -> Floats:
    """From 0 to 1, or NO_OPINION where a cell is empty, in error or undecided."""
    cells, wording = rows.cells(column), Wording(mapped)
    values, numbers = {}, []
    for cell in dict.fromkeys(cells):
        is_number = cell.strip()[:1] in "0123456789.,+-" and any(map(str.isdecimal, cell))
        if names.is_error(cell) or cell.strip().lower() == "none":
            values[cell] = NO_OPINION
        elif not is_number and (meaning := wording.meaning(cell, question)) is not None:
            values[cell] = {YES: 1.0, NO: 0.0}.get(meaning[question], NO_OPINION)
        else:
            numbers.append(cell)
    advice = ", yes, no or empty; say what a word means with --map-value"
    parsed = parse_numbers(
        numbers, lambda cause, at: rows.problem(cause + advice, cells.index(numbers[at]), column), 1
    )
    values.update(zip(numbers, parsed.tolist(), strict=True))
    return np.fromiter(map(values.__getitem__, cells), np.float32, len(cells))
