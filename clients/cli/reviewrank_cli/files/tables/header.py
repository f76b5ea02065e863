"""Finds the header among a file's first rows, with the extra rows of survey exports."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, quoted
from reviewrank_cli.files.formats.grid import Column, Row
from reviewrank_cli.files.reading import Reading

MOST_TITLE_ROWS = 20
OPEN_ENDED = "openendedresponse"


@dataclass(frozen=True)
class Header:
    columns: tuple[Column, ...]
    # The number of the header's last row; 0 when there is none.
    end: int = 0
    remark: str = ""


def find_header(path: Path, top: list[Row], reading: Reading) -> Header:
    """`top` holds the first rows that are not empty."""
    if reading.no_header:
        return Header(tuple(Column(str(n + 1)) for n in range(len(top[0][1]))), 0, "no header")
    start = _header_position(path, top, reading)
    # Legacy Qualtrics names its first columns V1, V2, ... and says below what they are.
    if start > 0 and top[start - 1][1][0].strip().upper() == "V1":
        start -= 1
    numbers = [number for number, _ in top[start : start + 3]]
    rows = [[cell.strip() for cell in cells] for _, cells in top[start : start + 3]]
    rows = [(row + [""] * len(rows[0]))[: len(rows[0])] for row in rows]
    if export := _qualtrics(rows) or _survey_monkey(rows):
        columns, height, remark = export
        return Header(columns, numbers[height - 1], remark)
    remark = f"header in row {numbers[0]}" if start else ""
    return Header(tuple(map(Column, rows[0])), numbers[0], remark)


def _header_position(path: Path, top: list[Row], reading: Reading) -> int:
    named = {names.plain(name) for name in reading.id_column + reading.text_column}
    telling = names.OF_CONTENT | {name for name in named if not name.isdecimal()}
    rows = [[cell.strip() for cell in cells] for _, cells in top[:MOST_TITLE_ROWS]]
    filled = [sum(map(bool, row)) for row in rows]
    known = [len(telling.intersection(map(names.plain, row))) for row in rows]
    # An answer can be the word "text". So what stands above a header must be narrower than it,
    # as titles are, unless the header has two known names.
    for position in sorted(range(len(rows)), key=lambda position: -known[position]):
        narrower_above = max(filled[:position], default=0) < filled[position]
        if known[position] > 1 or (known[position] and narrower_above):
            return position

    # No name is known: a title is a lone cell above a table whose rows are all wider.
    position = next((n for n, count in enumerate(filled) if count > 1), 0)
    if any(len(row) == 1 for row in rows[position:]):
        position = 0
    if names.KNOWN.isdisjoint(map(names.plain, rows[position])):
        below = rows[position + 1] if position + 1 < len(rows) else []
        if cell := _like_data(rows[position], below):
            raise FileProblem(
                path,
                f"it seems to have no header, since {quoted(cell)} looks like data. If so, pass "
                "--no-header, with --id-column and --text-column as numbers (the first column "
                "is 1). If it is a header, name its text column with --text-column",
                top[position][0],
            )
    return position


def _like_data(row: list[str], below: list[str]) -> str | None:
    """A cell that is no column's name: a number, a serial like the next row's, a sentence."""
    for cell, next_cell in zip_longest(row, below, fillvalue=""):
        shape = re.sub(r"\d+", "0", cell)
        if shape == "0" or ("0" in shape and shape == re.sub(r"\d+", "0", next_cell)):
            return cell
    if len(row) == 1 and " " in row[0] and not row[0].endswith(("?", ":")):
        return row[0]
    return None


def _qualtrics(rows: list[list[str]]) -> tuple[tuple[Column, ...], int, str] | None:
    """Names, then the questions' wording, then import ids (absent from workbooks)."""
    if len(rows) < 2:
        return None
    height = next((n for n, row in enumerate(rows, 1) if "ImportId" in row[0][:12]), 0)
    legacy = rows[0][0].upper() == "V1" and names.plain(rows[1][0]) == "responseid"
    first = list(map(names.plain, rows[0]))
    if not height and "responseid" in first:
        ids = [row[first.index("responseid")] for row in rows[1:]]
        # Ids start with R_. The wording of that column is in the survey's language.
        worded = ids[-1].startswith("R_") and not re.match(r"R_|$", ids[0]) and "ID" in ids[0]
        height = 2 if worded or names.plain(ids[0]) == "responseid" else 0
    if not height and not legacy:
        return None
    height = max(height, 2)
    columns = []
    for name, wording, import_id in zip(rows[0], rows[1], rows[height - 1], strict=True):
        if legacy and re.fullmatch(r"[Vv]\d+", name):
            name, wording = wording, name
        columns.append(Column(name, wording, bool(re.search(r"QID\d+_TEXT['\"]", import_id))))
    return tuple(columns), height, "Qualtrics export"


def _survey_monkey(rows: list[list[str]]) -> tuple[tuple[Column, ...], int, str] | None:
    """A question spans several columns, and the second row says what each holds."""
    if len(rows) < 2 or names.plain(rows[0][0]) != "respondentid" or rows[1][0]:
        return None
    kinds = list(map(names.plain, rows[1]))
    if all(rows[0]) and OPEN_ENDED not in kinds and "response" not in kinds:
        return None
    columns = []
    question = ""
    for heading, part, kind in zip(rows[0], rows[1], kinds, strict=True):
        question = heading or question
        whole = not part or kind in ("response", OPEN_ENDED)
        name = question if whole else f"{question} - {part}"
        columns.append(Column(name, open_ended=kind == OPEN_ENDED))
    return tuple(columns), 2, "SurveyMonkey export"
