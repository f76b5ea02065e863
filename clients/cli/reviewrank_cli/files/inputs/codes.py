"""Codes in their three shapes: joined in a cell, a column a mention, a 0/1 column a code."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.spreadsheet_text import as_a_number_would_be, restored
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, named_text
from reviewrank_cli.files.tables.table import Table

FLAG_PREFIX = "code_"

# A row's codes as they were written; None when its cells are empty.
Written = tuple[str, ...] | None


def code_name(cell: str) -> str:
    # ";" separates codes, so no name can hold one.
    return restored(cell.strip()).replace(";", ",")


def code_key(name: str) -> str:
    """Codes are the same whatever their letter case, spacing, leading zeros or full stop."""
    words = unicodedata.normalize("NFKC", name).casefold().split()
    return as_a_number_would_be(" ".join(words).removesuffix(".0").removesuffix("."))


@dataclass(frozen=True)
class CodeColumns:
    columns: tuple[int, ...]
    # The code of each column, when they hold 0 and 1.
    flagged: tuple[str, ...] = ()


def find_code_columns(
    table: Table, known: Sequence[str] = (), *, ours: bool = False
) -> CodeColumns:
    """A file that may be one of `ours` need not have the columns that the user named."""
    columns = _named_columns(table)
    if (patterns := table.reading.code_columns) and not columns and not ours:
        raise table.problem(f"--code-columns {listed(patterns)} fits none of {table.describe()}")
    if not columns and (joined := table.usual(names.CODES, "--code-columns")) is not None:
        return CodeColumns((joined,))
    columns = columns or _likely_columns(table, known)
    if not columns:
        raise table.problem(
            f"no codes were found among {table.describe()}; name them with --code-columns, as "
            "in --code-columns 'Q5_*'"
        )
    if not _hold_flags(table, columns):
        return CodeColumns(tuple(columns))
    keys = set(map(code_key, known))
    return CodeColumns(tuple(columns), tuple(_code_of(table, n, keys) for n in columns))


def _named_columns(table: Table) -> list[int]:
    found: list[int] = []
    for pattern in table.reading.code_columns:
        found += [
            n
            for n, name in enumerate(table.names)
            if fnmatchcase(name.lower(), pattern.lower()) or pattern in (name, str(n + 1))
        ]
    return list(dict.fromkeys(found))


def _likely_columns(table: Table, known: Sequence[str]) -> list[int]:
    taken = find_id(table), named_text(table)
    keys = set(map(code_key, known))
    free = [n for n, name in enumerate(table.names) if n not in taken]
    mentions = [n for n in free if names.MENTION.fullmatch(names.plain(table.names[n]))]
    if mentions and not _hold_flags(table, mentions):
        return mentions
    flags = [n for n in free if _hold_flags(table, [n])]
    if in_frame := [n for n in flags if code_key(_code_of(table, n, keys)) in keys]:
        return in_frame
    prefixed = [n for n in flags if table.names[n].lower().startswith(FLAG_PREFIX)]
    return prefixed or [
        n
        for n in flags
        if names.plain(table.names[n]) not in names.KNOWN
        and (table.sampled(n) or not table.names[n].startswith("column "))
    ]


def _hold_flags(table: Table, columns: Sequence[int]) -> bool:
    """A stray cell among zeros and ones is an error to report, and no reason to drop a code."""
    answers = [names.yes_or_no(cell[:20]) for n in columns for cell in table.sampled(n)]
    return None not in answers or (NO in answers and answers.count(None) <= len(answers) / 4)


def _code_of(table: Table, column: int, keys: set[str]) -> str:
    """The code that a 0/1 column stands for: Q5_301 is 301 if the frame has that code."""
    name, label = table.names[column], table.columns[column].label
    if label.startswith(FLAG_PREFIX):
        name = label  # SPSS allows few characters in a name, so we write the code as the label.
    bare = name[len(FLAG_PREFIX) :] if name.lower().startswith(FLAG_PREFIX) else name
    for candidate in (name, bare, label, name.rpartition("_")[2]):
        if code_key(code_name(candidate)) in keys:
            return code_name(candidate)
    return code_name(bare or name)


def written_codes(rows: Collection, shape: CodeColumns) -> list[Written]:
    if shape.flagged:
        answers = np.column_stack([rows.answers(n) for n in shape.columns])
        filled = (answers != UNKNOWN).any(axis=1).tolist()
        flagged = np.array(shape.flagged, object)
        return [
            tuple(flagged[row]) if is_filled else None
            for row, is_filled in zip(answers == YES, filled, strict=True)
        ]
    cells = [
        ";".join(filter(None, row)) for row in zip(*map(rows.cells, shape.columns), strict=True)
    ]
    parsed = {cell: split_codes(cell) for cell in set(cells)}
    return [parsed[cell] for cell in cells]


def split_codes(cell: str) -> Written:
    if not cell.strip():
        return None
    return tuple(code for part in cell.split(";") if (code := code_name(part)))


class CodeList:
    """The codes of a question, in order. When `closed_by` names their source, none can be added."""

    def __init__(self, codes: Iterable[str] = (), closed_by: str = "") -> None:
        self.names = list(codes)
        self.closed_by = closed_by
        self._position = {code_key(name): n for n, name in enumerate(self.names)}

    def positions(self, rows: Collection, written: Sequence[Written]) -> list[list[int]]:
        """The positions of each row's codes. New codes are added in natural order."""
        distinct = dict.fromkeys(codes for codes in written if codes)
        spellings = dict.fromkeys(code for codes in distinct for code in codes)
        alone = set(self._position) | set(map(code_key, spellings))
        parts = {code: self._parts(code, alone) for code in spellings}
        new = {code_key(part): part for code in reversed(parts) for part in parts[code]}
        new = {key: name for key, name in new.items() if key not in self._position}
        if new and self.closed_by:
            row, name = next(
                (row, part)
                for row, codes in enumerate(written)
                for code in codes or ()
                for part in parts[code]
                if code_key(part) in new
            )
            close = get_close_matches(name, self.names, 1)
            hint = f"is {quoted(close[0])} meant?" if close else f"it has {listed(self.names)}"
            raise rows.problem(f"the code {quoted(name)} is not in {self.closed_by}; {hint}", row)
        self.add(sorted(new.values(), key=_natural))
        found = {code: [self._position[code_key(part)] for part in parts[code]] for code in parts}
        resolved = {codes: sorted({n for code in codes for n in found[code]}) for codes in distinct}
        return [resolved[codes] if codes else [] for codes in written]

    def add(self, codes: Iterable[str]) -> None:
        for name in codes:
            if self._position.setdefault(code_key(name), len(self.names)) == len(self.names):
                self.names.append(name)

    def _parts(self, code: str, alone: set[str]) -> list[str]:
        """People also type "301, 104" or "price|staff". A name may hold a comma, though."""
        parts = [part.strip() for part in re.split(r"[,|\n]", code) if part.strip()]
        are_codes = all(part.isdecimal() or code_key(part) in alone for part in parts)
        return parts if parts and are_codes and code_key(code) not in self._position else [code]

    def flags(self, positions: Sequence[list[int]]) -> Flags:
        table = np.zeros((len(positions), len(self.names)), np.bool_)
        rows = np.repeat(np.arange(len(positions)), [len(codes) for codes in positions])
        table[rows, [n for codes in positions for n in codes]] = True
        return table


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def joined_codes(codes: Flags, code_names: Sequence[str]) -> list[str]:
    """A cell for each row, as in `301;104`."""
    rows, columns = np.nonzero(codes)
    assigned = np.array(code_names, object)[columns].tolist()
    ends = np.searchsorted(rows, np.arange(len(codes) + 1)).tolist()
    return [";".join(assigned[ends[row] : ends[row + 1]]) for row in range(len(codes))]
