"""Writes a workbook, in which every text is a string cell."""

import datetime
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError, FileSizeError

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.writing.cells import Columns, blocks, number_cells, row_count
from reviewrank_cli.progress import note

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
WIDEST_COLUMN = 60


def write_workbook(
    path: Path, staged: Path, sheets: Mapping[str, Columns], hidden: Collection[str]
) -> None:
    for columns in sheets.values():
        if row_count(columns) >= MOST_ROWS or len(columns) > MOST_COLUMNS:
            cause = f"Excel holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns; write .csv"
            raise FileProblem(path, cause)
    # Its scratch files hold the same text, so they go where the staged file is kept private.
    book = xlsxwriter.Workbook(staged, {"constant_memory": True, "tmpdir": str(staged.parent)})
    # A fixed date, so that the same result is the same file.
    book.set_properties({"created": datetime.datetime(2000, 1, 1)})
    cut = sum(
        _fill(_sheet(book, title, columns, hidden), columns) for title, columns in sheets.items()
    )
    try:
        book.close()
    except FileSizeError as error:
        raise FileProblem(path, "it is too large for a workbook; write .csv") from error
    except FileCreateError as error:
        raise error.args[0] from None
    if cut:
        note(f"{path}: {cut:,} cells were cut to the {MOST_CHARACTERS:,} characters Excel holds")


def _sheet(book: Any, title: str, columns: Columns, hidden: Collection[str]) -> Any:
    """With its header. Cells take their column's format."""
    bold, number = book.add_format({"bold": True}), book.add_format({"valign": "top"})
    # Formatted as text, so that 007 or 1-2 stays what a coder types.
    text = book.add_format({"num_format": "@", "valign": "top"})
    prose = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
    sheet = book.add_worksheet(title)
    for n, (name, cells) in enumerate(columns.items()):
        if isinstance(cells, np.ndarray):
            width, style = max(len(name), 9), number
        else:
            width = max(map(len, [name, *cells[:200]]))
            style = prose if width > WIDEST_COLUMN and name not in hidden else text
        sheet.set_column(n, n, min(width, WIDEST_COLUMN) + 3, style, {"hidden": name in hidden})
        sheet.write_string(0, n, _fitted(name), bold)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, row_count(columns), len(columns) - 1)
    return sheet


def _fill(sheet: Any, columns: Columns) -> int:
    """Returns how many cells were cut."""
    numeric = [isinstance(cells, np.ndarray) for cells in columns.values()]
    row = cut = 0
    for block in blocks(columns):
        texts = [number_cells(cells) if isinstance(cells, np.ndarray) else cells for cells in block]
        for cells in zip(*texts, strict=True):
            row += 1
            for n, cell in enumerate(cells):
                if cell and numeric[n]:
                    sheet.write_number(row, n, float(cell))
                elif cell:
                    sheet.write_string(row, n, fitted := _fitted(cell))
                    cut += len(fitted) < len(cell)
    return cut


def _fitted(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two."""
    return text.encode("utf-16-le", "replace")[: 2 * MOST_CHARACTERS].decode("utf-16-le", "ignore")
