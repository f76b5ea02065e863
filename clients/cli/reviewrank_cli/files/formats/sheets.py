"""Reads a workbook's sheets in a process of its own, with a cap on its memory.

A few kilobytes can ask for gigabytes: by one far cell, by a long text that every cell refers to,
or by packing well. The library would take them, in any of its formats, before we could look.
"""

import pickle
import re
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewrank_cli.files.formats.grid import Row, cell_of

# The memory that a workbook may take: this much, and so many bytes for each of its own.
LEAST_BYTES, BYTES_PER_BYTE = 320 << 20, 200


def read_sheets(path: Path, wanted: str) -> tuple[list[str], dict[str, list[Row]]]:
    """The names of all sheets, and the filled rows of the one `wanted` or of those visible."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with path.open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
    merges_known = not _part(path, "mimetype")
    if not merges_known and re.search(rb'rows-spanned="(?!1")', _part(path, "content.xml")):
        raise ValueError("it has merged rows, which are read only from Excel's formats")
    has_padding = re.search(rb'formatCode="00+"', _part(path, "xl/styles.xml"))
    sheets = {}
    for about in book.sheets_metadata:
        is_visible = about.visible == SheetVisibleEnum.Visible
        if about.name.lower() == wanted.lower() if wanted else is_visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges_known)
            values: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            if has_padding:
                _restore_leading_zeros(path, about.name, values)
            filled = {n: row for n, row in enumerate(values) if row.count("") < len(row)}
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges_known else ():
                if top in filled and left < len(filled[top]):
                    for n in filter(
                        filled.__contains__, range(top + 1, min(bottom + 1, len(values)))
                    ):
                        filled[n][left] = filled[top][left]
            sheets[about.name] = [
                (n + 1, [cell if type(cell) is str else cell_of(cell) for cell in row])
                for n, row in filled.items()
            ]
    return book.sheet_names, sheets


def _part(path: Path, name: str) -> bytes:
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as parts:
        return parts.read(name)
    return b""


def _restore_leading_zeros(path: Path, sheet: str, rows: list[list[Any]]) -> None:
    """The number 7 in the format 000 is the id 007. Only the slower library reads formats."""
    sys.modules["numpy"] = None  # type: ignore[assignment]  # Its threads would fill the cap.
    import openpyxl

    with path.open("rb") as stream:
        formatted = openpyxl.load_workbook(stream, read_only=True, data_only=True)[sheet]
        formatted.reset_dimensions()  # Some programs write wrong ones.
        for values, cells in zip(rows, formatted.iter_rows(), strict=False):
            for n, (value, cell) in enumerate(zip(values, cells, strict=False)):
                if type(value) in (int, float) and re.fullmatch("00+", cell.number_format or ""):
                    values[n] = cell_of(value).zfill(len(cell.number_format))


def main(path: Path, wanted: str) -> None:
    """Writes the result of `read_sheets`, or the cause of its failure, as a pickle."""
    import python_calamine  # noqa: F401  # Loaded before the cap.

    with suppress(ImportError, ValueError, OSError):  # Windows has no such cap.
        import resource

        most = LEAST_BYTES + BYTES_PER_BYTE * path.stat().st_size
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    result: object
    try:
        result = read_sheets(path, wanted)
    except MemoryError:
        raise
    except Exception as error:
        result = str(error)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
