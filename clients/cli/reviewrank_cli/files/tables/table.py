"""Any supported file as a table: named columns, and rows that can be read again and again."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import cast

from reviewrank.values.documents import Strings
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.formats.columnar import Run
from reviewrank_cli.files.formats.decoding import suffix_of
from reviewrank_cli.files.formats.delimited import read_delimited
from reviewrank_cli.files.formats.folders import MAIL_SUFFIXES, read_folder
from reviewrank_cli.files.formats.grid import Grid, Row, batches
from reviewrank_cli.files.formats.records import read_json_lines, read_svmlight
from reviewrank_cli.files.formats.spss import read_spss
from reviewrank_cli.files.formats.workbooks import read_workbook
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.header import Header, find_header
from reviewrank_cli.files.tables.previews import preview_test

SAMPLE_ROWS, SAMPLE_CELL_CHARACTERS = 300, 10_000
MAX_COLUMNS = 50_000
WORKBOOKS = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"


def read_grid(path: Path, reading: Reading) -> Grid:
    if path.is_dir() or (path.suffix.lower() in MAIL_SUFFIXES and path.is_file()):
        return read_folder(path, reading)
    if path.exists() and not path.is_file():
        raise FileProblem(path, "it is read more than once, so it must be a file and not a pipe")
    match suffix_of(path):
        case suffix if suffix in WORKBOOKS:
            return read_workbook(path, reading)
        case ".sav" | ".zsav":
            return read_spss(path)
        case ".jsonl" | ".ndjson" | ".json":
            return read_json_lines(path, reading.encoding)
        case ".svm" | ".svmlight" | ".libsvm":
            return read_svmlight(path, reading.encoding)
        case _:
            return read_delimited(path, reading.encoding)


@dataclass(frozen=True)
class Batch:
    """Rows that came one by one, in the shape of a `Run`."""

    rows: list[Row]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def numbers(self) -> list[int]:
        return [number for number, _ in self.rows]

    def cells(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows]

    def strings(self, column: int) -> Strings:
        return Strings.of(self.cells(column))


def _batches(rows: Iterable[Row]) -> Iterator[Batch]:
    return map(Batch, batches(rows, lambda row: sum(map(len, row[1]))))


def _top(path: Path, grid: Grid) -> Iterator[Row]:
    for number, cells in grid.rows():
        if len(cells) > MAX_COLUMNS:
            raise FileProblem(path, f"it has more than {MAX_COLUMNS:,} columns", number)
        if any(map(str.strip, cells)):
            yield number, [cell[:SAMPLE_CELL_CHARACTERS] for cell in cells]


class Table:
    def __init__(self, path: Path, reading: Reading) -> None:
        self.path = path
        self.reading = reading
        self._grid = grid = read_grid(path, reading)
        self.load_file, self.is_folder = grid.load_file, grid.is_folder
        top = list(islice(_top(path, grid), SAMPLE_ROWS))
        if not top:
            raise FileProblem(path, "it is empty")
        header = find_header(path, top, reading) if grid.columns is None else Header(grid.columns)
        self.header_end = header.end
        self.watched: dict[int, Callable[[str], str | None]] = {}
        self.format = ", ".join(filter(None, (grid.format, header.remark)))
        self.columns = [
            replace(column, name=column.name or f"column {number}")
            for number, column in enumerate(header.columns, 1)
        ]
        self.names = [column.name for column in self.columns]
        self.plain_names = list(map(names.plain, self.names))
        self.ignored = self.each_named(reading.ignore_column, "--ignore-column")
        for column in self.ignored:
            self.plain_names[column] = ""
        body = [row for row in top if row[0] > header.end]
        # Some programs end every row but the header with a separator.
        self._trailing_separator = all(len(cells) > len(self.columns) for _, cells in body)
        self.sample = [self._fitted(*row) for row in body]
        self._is_preview = preview_test(self.plain_names)
        if self._is_preview:
            self.format += ", without previews and spam"
            self.sample = [cells for _, cells in islice(self.rows(), SAMPLE_ROWS)]
            if body and not self.sample:
                raise self.problem("every response is a preview, a test or spam")

    def rows(self) -> Iterator[Row]:
        """The data rows, each with one cell for each column."""
        rows, is_preview = self._data_rows(self._grid.rows()), self._is_preview
        return rows if is_preview is None else (row for row in rows if not is_preview(row[1]))

    def blocks(self, key: int, *, gaps: bool = False) -> Iterator[Run | Batch]:
        """The same rows, many at a time. `key` is a column that is seldom empty."""
        runs = self._grid.runs
        if runs is None or gaps or self._is_preview:
            yield from _batches(self.rows_with_gaps() if gaps else self.rows())
            return
        for are_runs, parts in groupby(runs(len(self.columns)), lambda part: type(part) is Run):
            if not are_runs:
                yield from _batches(self._data_rows(cast(Iterator[Row], parts)))
                continue
            for run in cast(Iterator[Run], parts):
                keys = run.cells(key)
                is_data = all(map(str.strip, keys)) and self.names[key] not in keys
                if is_data and run.numbers[0] > self.header_end:
                    yield run
                else:
                    cells = map(list, zip(*map(run.cells, range(len(self.columns))), strict=True))
                    yield from _batches(self._data_rows(zip(run.numbers, cells, strict=True)))

    def _data_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        width, header_end, header = len(self.columns), self.header_end, self.names
        # Where a format names its columns itself, a record of empty values is still a record.
        keep_empty = self._grid.columns is not None
        for row in rows:
            number, cells = row
            if number > header_end and (keep_empty or any(map(str.strip, cells))):
                if len(cells) != width:
                    yield number, self._fitted(number, cells)
                elif cells != header or width == 1:  # Files that were joined repeat the header.
                    yield row

    def rows_with_gaps(self) -> Iterator[Row]:
        """For a table of one column, where an empty row among the others is a blank answer."""
        expected = self.header_end + 1
        for number, cells in self.rows():
            if self._grid.columns is None:
                yield from ((gap, [""]) for gap in range(expected, number))
            yield number, cells
            expected = number + 1

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        width = len(self.columns)
        if len(cells) > width:
            if self._trailing_separator and not any(cells[width:]):
                return cells[:width]
            cause = "more columns than the header; is a separator left unquoted in a cell?"
        elif len(cells) == width:
            return cells
        elif self.load_file or not re.fullmatch(r"\w[\w.:/-]*", cells[0].strip()):
            cause = "fewer columns than the header; is a line break left unquoted in a cell?"
        else:
            return cells + [""] * (width - len(cells))  # Editors drop trailing empty cells.
        raise self.problem(f"it has {len(cells)} of {width} cells: {cause}", number)

    def sampled(self, column: int) -> list[str]:
        """The filled cells of a column in the first rows."""
        return [cell for cells in self.sample if (cell := cells[column].strip())]

    def watch(self, column: int, check: Callable[[str], str | None]) -> None:
        """`check` gives what is wrong with a short cell. A column that starts with few values, as
        coding does, is checked to its end when a `Collection` is read."""
        cells = dict.fromkeys(self.sampled(column))
        for cause in filter(None, (check(cell) for cell in cells if len(cell) < 60)):
            raise self.problem(cause)
        if len(cells) <= SAMPLE_ROWS // 10:
            self.watched[column] = lru_cache(10_000)(check)

    def usual(self, tiers: Sequence[frozenset[str]], option: str = "") -> int | None:
        """The column with one of its usual names."""
        for tier in tiers:
            found = [n for n, name in enumerate(self.plain_names) if name in tier]
            if len(found) > 1:
                fix = f"pick one, by name or number, with {option}" if option else "rename one"
                raise self.problem(f"{self.describe(found)} could be the same thing; {fix}")
            if found:
                return found[0]
        return None

    def among(self, usual: frozenset[str]) -> list[int]:
        """Every column with one of these names."""
        return [n for n, name in enumerate(self.plain_names) if name in usual]

    def find(self, name: str, option: str) -> int | None:
        """The column that the user named by name, label, number or the start of a long name."""
        key = names.plain(name)
        for value, among in (
            (name, self.names),
            (key, self.plain_names),
            (key, [names.plain(column.label) for column in self.columns]),
            (name, [str(number + 1) for number in range(len(self.columns))]),
            (key, [other[: len(key)] for other in self.plain_names] if " " in name else []),
        ):
            found = [n for n, other in enumerate(among) if other and other == value]
            if len(found) > 1:
                raise self.problem(f"{option} fits {self.describe(found)}; give its number")
            if found:
                return found[0]
        return None

    def each_named(self, wanted: Sequence[str], option: str = "--text-column") -> list[int]:
        """Those of the columns that this file has."""
        found = (self.find(name, option) for name in wanted)
        return list(dict.fromkeys(column for column in found if column is not None))

    def named(self, wanted: Sequence[str], option: str) -> int | None:
        """The first of the columns that this file has. Only a companion may have none."""
        for name in wanted:
            if (found := self.find(name, option)) is not None:
                return found
        if wanted and not self.reading.companion:
            raise self.problem(f"{option} {listed(wanted)} is not among {self.describe()}")
        return None

    def column(
        self, wanted: Sequence[str], tiers: Sequence[frozenset[str]], option: str
    ) -> int | None:
        found = self.named(wanted, option)
        return self.usual(tiers, option) if found is None else found

    def describe(self, columns: Sequence[int] | None = None, most: int = 60) -> str:
        columns = range(len(self.columns)) if columns is None else columns
        shown = ", ".join(f"{n + 1} {quoted(self.names[n])}" for n in columns[:most])
        return f"the column{'s' * (len(columns) > 1)} {shown}" + (
            " and more" if len(columns) > most else ""
        )

    def problem(self, cause: str, row: int | None = None) -> FileProblem:
        return FileProblem(self.path, cause, row)
