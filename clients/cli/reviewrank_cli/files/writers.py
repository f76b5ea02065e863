"""Writes a table in the format that its suffix names."""

import datetime
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.output import Outputs
from reviewrank_cli.files.spreadsheet_text import defused
from reviewrank_cli.progress import note, progress

# Text, or an array of numbers or flags. NaN and a masked flag are empty cells.
Cells: TypeAlias = Sequence[str] | NDArray[Any]
Columns: TypeAlias = Mapping[str, Cells]

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL = 1_048_576, 16_384, 32_767
SPSS_CELL_BYTES = 32_767
BLOCK_ROWS = 20_000
SUFFIXES = (".csv", ".tsv", ".xlsx", ".sav", ".jsonl", ".dat")


def words(vocabulary: Sequence[str], positions: Integers) -> list[str]:
    cells: list[str] = np.array(vocabulary, object)[positions].tolist()
    return cells


def ranks(ranking: Integers, size: int) -> Floats:
    """Each row's place in a ranking, from 1; an empty cell for a row that has none."""
    places = np.full(size, np.nan)
    places[ranking] = np.arange(1, len(ranking) + 1)
    return places


def check_table_path(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in SUFFIXES:
        raise FileProblem(path, f"its suffix must name a format: {', '.join(SUFFIXES)}")


def write_table(
    outputs: Outputs,
    path: Path,
    columns: Columns,
    *,
    for_editing: bool = False,
    other_sheets: Mapping[str, Columns] | None = None,
) -> None:
    """A CSV file `for_editing` has the byte-order mark by which Excel knows UTF-8."""
    check_table_path(path)
    staged = outputs.stage(path)
    match path.suffix.lower():
        case ".xlsx":
            _write_workbook(path, staged, {"reviewrank": columns, **(other_sheets or {})})
        case ".sav":
            _write_spss(path, staged, columns)
        case ".jsonl":
            _write_json_lines(staged, columns)
        case ".dat":
            _write_lines(staged, columns, "þ\x14þ", _load_file_cells, "utf-8-sig", edge="þ")
        case suffix:
            separator = "\t" if suffix == ".tsv" else ","
            encoding = "utf-8-sig" if for_editing else "utf-8"
            _write_lines(staged, columns, separator, _csv_cells, encoding)


def _length(columns: Columns) -> int:
    (length,) = set(map(len, columns.values()))
    return length


def _blocks(columns: Columns) -> Iterator[list[Cells]]:
    starts = range(0, _length(columns), BLOCK_ROWS)
    for start in progress(starts, "Writing", "blocks", len(starts)):
        yield [cells[start : start + BLOCK_ROWS] for cells in columns.values()]


def _number_cells(numbers: NDArray[Any]) -> list[str]:
    """Whole numbers in full, others to seven digits."""
    if numbers.dtype == np.bool_:
        return words(("0", "1", ""), np.ma.filled(numbers.astype(np.int8), -1))
    filled = np.nan_to_num(numbers)
    style = "%d\n" if (filled == np.floor(filled)).all() else "%.7g\n"
    # One format for the whole block is several times quicker than one for each number.
    cells = (style * len(filled) % tuple(filled.tolist())).split()
    for row in np.flatnonzero(np.isnan(numbers)).tolist():
        cells[row] = ""
    return cells


# Semicolons and tabs too, since a spreadsheet in another locale splits at them.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def _csv_cells(texts: Sequence[str]) -> Sequence[str]:
    if not re.search(r'[",;\t\r\n=+@＝＋－＠]|\0\s*-', "\0" + "\0".join(texts)):
        return texts
    return [
        '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
        for cell in map(defused, texts)
    ]


def _load_file_cells(texts: Sequence[str]) -> Sequence[str]:
    if not re.search(r"[þ\r\n]", "".join(texts)):
        return texts
    return [re.sub(r"\r\n?|\n", "®", cell.replace("þ", "þþ")) for cell in texts]


def _write_lines(
    staged: Path,
    columns: Columns,
    separator: str,
    escape: Callable[[Sequence[str]], Sequence[str]],
    encoding: str,
    edge: str = "",
) -> None:
    with staged.open("w", encoding=encoding, errors="replace", newline="") as stream:
        stream.write(f"{edge}{separator.join(escape(list(columns)))}{edge}\r\n")
        for block in _blocks(columns):
            texts = [
                _number_cells(cells) if isinstance(cells, np.ndarray) else escape(cells)
                for cells in block
            ]
            lines = map(separator.join, zip(*texts, strict=True))
            stream.write(edge + f"{edge}\r\n{edge}".join(lines) + f"{edge}\r\n")


def _plain_rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    """Rows of text, numbers and None."""
    for block in _blocks(columns):
        values = [
            [_as_number(cell) for cell in _number_cells(cells)]
            if isinstance(cells, np.ndarray)
            else cells
            for cells in block
        ]
        yield from zip(*values, strict=True)


def _as_number(cell: str) -> float | None:
    return None if not cell else int(cell) if cell.isdecimal() else float(cell)


def _write_json_lines(staged: Path, columns: Columns) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with staged.open("w", encoding="utf-8", errors="replace") as stream:
        for row in _plain_rows(columns):
            stream.write(encode(dict(zip(columns, row, strict=True))) + "\n")


def _write_workbook(path: Path, staged: Path, sheets: Mapping[str, Columns]) -> None:
    import xlsxwriter

    for columns in sheets.values():
        if _length(columns) >= EXCEL_ROWS or len(columns) > EXCEL_COLUMNS:
            cause = f"Excel holds {EXCEL_ROWS:,} rows of {EXCEL_COLUMNS:,} columns; write .csv"
            raise FileProblem(path, cause)
    cut = 0
    # Its scratch files hold the text, so they go beside the result and not to a shared folder.
    settings = {"constant_memory": True, "use_zip64": True, "tmpdir": staged.parent}
    with staged.open("wb") as stream, xlsxwriter.Workbook(stream, settings) as book:
        # A fixed date, so that the same result is the same file.
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        bold = book.add_format({"bold": True})
        # Formatted as text, so that 007 or 1-2 stays what a coder types.
        text = book.add_format({"num_format": "@", "valign": "top"})
        prose = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        for title, columns in sheets.items():
            sheet = book.add_worksheet(title)
            for n, (name, cells) in enumerate(columns.items()):
                is_text = not isinstance(cells, np.ndarray)
                longest = max(map(len, [name, *cells[:200]] if is_text else [name, "0.1234567"]))
                style = (prose if longest > 60 else text) if is_text else None
                sheet.set_column(n, n, min(longest, 60) + 3, style)
                sheet.write_string(0, n, name, bold)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, _length(columns), len(columns) - 1)
            for number, row in enumerate(_plain_rows(columns), 1):
                for n, value in enumerate(row):
                    if not isinstance(value, str):
                        if value is not None:
                            sheet.write_number(number, n, value)
                    elif value:
                        cell = _excel_text(value)
                        cut += len(cell) < len(value)
                        sheet.write_string(number, n, cell)
    if cut:
        note(f"{path}: {cut:,} cells were cut to the {EXCEL_CELL:,} characters that Excel holds")


def _excel_text(value: str) -> str:
    # XlsxWriter takes a string in <r> tags for its own markup, and would not escape it.
    if value.startswith("<r>") and value.endswith("</r>"):
        value += " "
    if value.isascii():
        return value[:EXCEL_CELL]
    # Excel counts in UTF-16, where an emoji is two.
    return value.encode("utf-16-le", "replace")[: 2 * EXCEL_CELL].decode("utf-16-le", "ignore")


def _write_spss(path: Path, staged: Path, columns: Columns) -> None:
    import pandas
    import pyreadstat

    variables: dict[str, Any] = {}
    taken = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
    formats, value_labels = {}, {}
    cut = 0
    for number, (name, cells) in enumerate(columns.items(), 1):
        variable = re.sub(r"[^A-Za-z0-9]+", "_", name)[:56].strip("_")
        if not variable[:1].isalpha() or variable.lower() in taken:
            variable = f"v{number}_{variable}".strip("_")
        taken.add(variable.lower())
        if isinstance(cells, np.ndarray):
            variables[variable] = np.ma.filled(cells.astype(np.float64), np.nan)
            if cells.dtype == np.bool_:
                formats[variable], value_labels[variable] = "F1.0", {0: "No", 1: "Yes"}
        else:
            encoded = [cell.replace("\0", " ").encode("utf-8", "replace") for cell in cells]
            cut += sum(len(cell) > SPSS_CELL_BYTES for cell in encoded)
            texts = [cell[:SPSS_CELL_BYTES].decode("utf-8", "ignore") for cell in encoded]
            variables[variable] = pandas.Series(texts, dtype=object)
    try:
        pyreadstat.write_sav(
            pandas.DataFrame(variables),
            str(staged),
            column_labels=[name.encode()[:255].decode(errors="ignore") for name in columns],
            variable_format=formats,
            variable_value_labels=value_labels,
            row_compress=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise FileProblem(path, f"it cannot be written as an SPSS file ({error})") from error
    if cut:
        note(f"{path}: {cut:,} cells were cut to the {SPSS_CELL_BYTES:,} bytes that SPSS holds")
