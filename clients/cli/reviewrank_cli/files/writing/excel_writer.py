"""Writes a workbook. XlsxWriter lays it out, and the rows go in as XML.

That is about eight times quicker than giving XlsxWriter a cell at a time.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_range

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.writing.cells import Columns, blocks, number_cells, row_count
from reviewrank_cli.progress import note

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
WIDEST_COLUMN = 60

# What XML cannot hold, Excel spells as _x0001_. So a text's own "_x0001_" needs its _ spelt too.
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4})")


def write_workbook(path: Path, staged: Path, sheets: Mapping[str, Columns]) -> None:
    for columns in sheets.values():
        if row_count(columns) >= MOST_ROWS or len(columns) > MOST_COLUMNS:
            cause = f"Excel holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns; write .csv"
            raise FileProblem(path, cause)
    parts = {f"xl/worksheets/sheet{n}.xml": sheet for n, sheet in enumerate(sheets.values(), 1)}
    with (
        zipfile.ZipFile(_layout(sheets)) as layout,
        zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as book,
    ):
        for name in layout.namelist():
            empty = layout.read(name).decode()
            pieces = _filled(path, empty, parts[name]) if name in parts else [empty]
            try:
                with book.open(name, "w") as part:
                    for piece in pieces:
                        part.write(piece.encode(errors="replace"))
            except RuntimeError as error:
                raise FileProblem(path, "it is too large for a workbook; write .csv") from error


def _layout(sheets: Mapping[str, Columns]) -> io.BytesIO:
    """The workbook with its header rows only."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that the same result is the same file.
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        bold, number = book.add_format({"bold": True}), book.add_format({"valign": "top"})
        # Formatted as text, so that 007 or 1-2 stays what a coder types.
        text = book.add_format({"num_format": "@", "valign": "top"})
        prose = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        for title, columns in sheets.items():
            sheet = book.add_worksheet(title)
            for n, (name, cells) in enumerate(columns.items()):
                if isinstance(cells, np.ndarray):
                    width, style = max(len(name), 9), number
                else:
                    width = max(map(len, [name, *cells[:200]]))
                    style = prose if width > WIDEST_COLUMN else text
                sheet.set_column(n, n, min(width, WIDEST_COLUMN) + 3, style)
                sheet.write_string(0, n, name, bold)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, row_count(columns), len(columns) - 1)
    return content


def _filled(path: Path, sheet: str, columns: Columns) -> Iterator[str]:
    extent = xl_range(0, 0, row_count(columns), len(columns) - 1)
    sheet = re.sub(r'(?<=<dimension ref=")[^"]*', extent, sheet)
    styles = [
        style
        for first, last, style in re.findall(
            r'<col min="(\d+)" max="(\d+)".*? style="(\d+)"', sheet
        )
        for _ in range(int(first), int(last) + 1)
    ]
    head, end, tail = sheet.partition("</sheetData>")
    yield head
    numbers, cut = count(2), 0
    for block in blocks(columns):
        written = []
        for cells, style in zip(block, styles, strict=True):
            if isinstance(cells, np.ndarray):
                values, before, after = number_cells(cells), f'<c s="{style}"><v>', "</v></c>"
            else:
                texts = [_cut(cell) if len(cell) > MOST_CHARACTERS // 2 else cell for cell in cells]
                cut += sum(map(str.__ne__, texts, cells))
                # A string is never taken for a formula, whatever it starts with.
                before = f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">'
                values, after = _escaped(texts), "</t></is></c>"
            empty = f'<c s="{style}"/>'
            written.append([f"{before}{value}{after}" if value else empty for value in values])
        rows = zip(map("".join, zip(*written, strict=True)), numbers, strict=False)
        yield "".join([f'<row r="{number}">{row}</row>' for row, number in rows])
    yield end + tail
    if cut:
        note(f"{path}: {cut:,} cells were cut to the {MOST_CHARACTERS:,} characters Excel holds")


def _cut(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two."""
    return text.encode("utf-16-le", "replace")[: 2 * MOST_CHARACTERS].decode("utf-16-le", "ignore")


def _escaped(texts: Sequence[str]) -> list[str]:
    cells = [text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for text in texts]
    if "_x" in (whole := "".join(cells)):
        cells = [_LIKE_AN_ESCAPE.sub("_x005F_", cell) for cell in cells]
    if _UNWRITABLE.search(whole):
        cells = [_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell) for cell in cells]
    return cells
