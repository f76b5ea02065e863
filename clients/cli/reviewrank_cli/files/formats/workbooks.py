"""Workbooks, which are read whole."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.formats.grid import Grid, Row, cell_of
from reviewrank_cli.files.reading import Reading


def read_workbook(path: Path, reading: Reading) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        if reading.sheet is None:
            visible = SheetVisibleEnum.Visible
            wanted = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
        else:
            wanted = [name for name in book.sheet_names if name.lower() == reading.sheet.lower()]
            if not wanted:
                cause = f"it has no sheet {quoted(reading.sheet)}, only {listed(book.sheet_names)}"
                raise FileProblem(path, cause)
        opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
        sheets = {
            sheet.name: cells
            for sheet in opened
            if (cells := sheet.to_python(skip_empty_area=False, preserve_errors=True))
        }
    except (CalamineError, ValueError) as error:
        raise FileProblem(path, f"it cannot be read as a workbook ({error})") from error

    # Notes, pivot tables and code lists often sit beside the data.
    telling = frozenset(map(names.plain, reading.id_column + reading.text_column))
    telling = telling.union(*names.ID, *names.TEXT)
    likely = [
        name
        for name, cells in sheets.items()
        if any(names.plain(cell_of(cell)) in telling for row in cells[:20] for cell in row)
    ] or list(sheets)
    if not likely:
        raise FileProblem(path, "it is empty")
    if len(likely) > 1:
        fix = "pick one with --sheet"
        if reading.companion:
            fix = "hide the others or, for examples, pick one with --examples-sheet"
        raise FileProblem(path, f"several sheets hold data: {listed(likely)}; {fix}")
    _restore_leading_zeros(path, likely[0], sheets[likely[0]])

    def rows() -> Iterator[Row]:
        for number, row in enumerate(sheets[likely[0]], 1):
            yield number, [cell if type(cell) is str else cell_of(cell) for cell in row]

    return Grid(f"workbook, sheet {quoted(likely[0])}", rows)


def _restore_leading_zeros(path: Path, sheet: str, rows: list[list[Any]]) -> None:
    """The number 7 in the format 000 is the id 007. Only the slower library reads formats."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as parts:
        styles = parts.read("xl/styles.xml") if "xl/styles.xml" in parts.namelist() else b""
    if not re.search(rb'formatCode="00+"', styles):
        return
    import openpyxl

    with path.open("rb") as stream:
        formatted = openpyxl.load_workbook(stream, read_only=True, data_only=True)[sheet]
        formatted.reset_dimensions()  # Some programs write wrong ones.
        for values, cells in zip(rows, formatted.iter_rows(), strict=False):
            for n, (value, cell) in enumerate(zip(values, cells, strict=False)):
                if type(value) in (int, float) and re.fullmatch("00+", cell.number_format or ""):
                    values[n] = cell_of(value).zfill(len(cell.number_format))
