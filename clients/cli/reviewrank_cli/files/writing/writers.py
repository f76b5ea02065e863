"""Writes a table in the format that its suffix names."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.grid import Column
from reviewrank_cli.files.spreadsheet_text import SIGNS, defused
from reviewrank_cli.files.writing.cells import Columns, blocks, number_cells
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.spss_writer import write_spss

SUFFIXES = (".csv", ".tsv", ".xlsx", ".sav", ".jsonl", ".dat")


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
    hidden: Collection[str] = (),
    about: Mapping[str, Column] | None = None,
) -> None:
    """A CSV file `for_editing` has the byte-order mark by which Excel knows UTF-8.

    Workbooks take `other_sheets` and `hidden` columns. SPSS takes labels from `about`.
    """
    check_table_path(path)
    staged = outputs.stage(path)
    match path.suffix.lower():
        case ".xlsx":
            from reviewrank_cli.files.writing.excel_writer import write_workbook

            write_workbook(path, staged, {"reviewrank": columns, **(other_sheets or {})}, hidden)
        case ".sav":
            write_spss(path, staged, columns, about or {})
        case ".jsonl":
            _write_json_lines(staged, columns)
        case ".dat":
            _write_lines(staged, columns, "þ\x14þ", _load_file_cells, "utf-8-sig", edge="þ")
        case suffix:
            separator = "\t" if suffix == ".tsv" else ","
            encoding = "utf-8-sig" if for_editing else "utf-8"
            _write_lines(staged, columns, separator, _csv_cells, encoding)


def _csv_cells(texts: Sequence[str]) -> Sequence[str]:
    # Most columns are ids or our own words, and one look at the whole column clears them.
    if not _needs_quotes(whole := "".join(texts)) and not any(sign in whole for sign in SIGNS):
        return texts
    return [
        '"' + cell.replace('"', '""') + '"' if _needs_quotes(cell) else cell
        for cell in map(defused, texts)
    ]


def _needs_quotes(text: str) -> bool:
    # Semicolons and tabs too, since a spreadsheet in another locale splits at them.
    return "," in text or '"' in text or "\n" in text or "\r" in text or ";" in text or "\t" in text


def _load_file_cells(texts: Sequence[str]) -> Sequence[str]:
    for old, new in (("þ", "þþ"), ("\r\n", "®"), ("\r", "®"), ("\n", "®"), ("\x14", " ")):
        if old in "".join(texts):
            texts = [text.replace(old, new) for text in texts]
    return texts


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
        for block in blocks(columns):
            texts = [
                number_cells(cells) if isinstance(cells, np.ndarray) else escape(cells)
                for cells in block
            ]
            lines = map(separator.join, zip(*texts, strict=True))
            stream.write(edge + f"{edge}\r\n{edge}".join(lines) + f"{edge}\r\n")


def _write_json_lines(staged: Path, columns: Columns) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    line = "{" + ", ".join(encode(name).replace("%", "%%") + ": %s" for name in columns) + "}\n"
    with staged.open("w", encoding="utf-8", errors="replace") as stream:
        for block in blocks(columns):
            values = [
                [cell or "null" for cell in number_cells(cells)]
                if isinstance(cells, np.ndarray)
                else list(map(encode, cells))
                for cells in block
            ]
            stream.writelines(line % row for row in zip(*values, strict=True))
