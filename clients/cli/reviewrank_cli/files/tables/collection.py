"""The documents or answers in a file. Ids are held in memory; large content is streamed."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents, Strings
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.formats.grid import Row
from reviewrank_cli.files.formats.text_files import TextFiles
from reviewrank_cli.files.tables.numbers import parse_features, parse_numbers
from reviewrank_cli.files.tables.roles import find_id, guess_text, named_text, path_test
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import progress
from reviewrank_cli.wording import count

# Content up to this size is kept after the first pass; more is read again when it is needed.
KEPT_CHARACTERS = 64 << 20
CHUNK_CHARACTERS = 1 << 20
CHUNK_ROWS = 8192

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


class Collection:
    """`also` names further columns to keep. With `content="named"`, a file may have no text."""

    def __init__(
        self,
        table: Table,
        also: Iterable[int | None] = (),
        content: Literal["required", "named", "ignored"] = "required",
        repeats: bool = False,
    ) -> None:
        self.table = table
        self.id_column = find_id(table)
        self.text_column = None if content == "ignored" else named_text(table)
        self.features_column = None
        if self.text_column is None and content != "ignored":
            self.features_column = table.usual(names.FEATURES)
            if self.features_column is None and content == "required":
                self.text_column = guess_text(table, {self.id_column, *also})
        self._content = self.features_column if self.text_column is None else self.text_column
        self._is_path = None if self.text_column is None else path_test(table, self.text_column)
        self._kept = self._first_pass({self.id_column, *also})
        self.ids = self._checked_ids(repeats)
        self.documents_sha256 = ""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def has_content(self) -> bool:
        return self._content is not None

    def _rows(self) -> Iterator[Row]:
        only_text = len(self.table.columns) == 1 and self.text_column == 0
        return self.table.rows_with_gaps() if only_text else self.table.rows()

    def _first_pass(self, columns: set[int | None]) -> dict[int, list[str]]:
        kept: dict[int, list[str]] = {n: [] for n in columns if n is not None}
        keepers = [(n, cells.append) for n, cells in kept.items()]
        self.row_numbers: list[int] = []
        content: list[str] = []
        column, room = self._content, KEPT_CHARACTERS
        for number, cells in progress(self._rows(), f"Reading {self.table.path.name}", "rows"):
            self.row_numbers.append(number)
            for n, keep in keepers:
                keep(cells[n])
            if column is not None:
                content.append(cells[column])
                room -= len(cells[column])
                if room < 0:
                    column, content = None, []
        if not self.row_numbers:
            raise self.table.problem("it has a header but no rows")
        return kept if column is None else {**kept, column: content}

    def _checked_ids(self, repeats: bool) -> list[str]:
        if self.id_column is None:
            return [str(number - self.table.header_end) for number in self.row_numbers]
        ids = list(map(str.strip, self._kept[self.id_column]))
        if not all(ids):
            raise self.problem("it has no id", ids.index(""), self.id_column)
        if names.plain(ids[-1]) in ("total", "totals", "grandtotal", "sum"):
            raise self.problem("it is a row of totals, not a document; delete it", len(ids) - 1)
        if "E+" in "".join(ids):
            for position in (n for n, key in enumerate(ids) if _ROUNDED.fullmatch(key)):
                cause = f"a spreadsheet has rounded the id to {ids[position]}; keep ids in .xlsx"
                raise self.problem(cause, position, self.id_column)
        if not repeats and len(set(ids)) < len(ids):
            repeated = [key for key, times in Counter(ids).items() if times > 1]
            again = ids.index(repeated[0], ids.index(repeated[0]) + 1)
            raise self.problem(f"ids are repeated: {listed(repeated)}", again, self.id_column)
        return ids

    def problem(self, cause: str, position: int, column: int | None = None) -> FileProblem:
        where = "" if column is None else f"in column {quoted(self.table.names[column])}, "
        return self.table.problem(where + cause, self.row_numbers[position])

    def cells(self, column: int) -> Sequence[str]:
        return self._kept[column]

    def fetch(self, columns: Sequence[int], rows: Sequence[int]) -> list[list[str]]:
        """Some rows of each column, whether or not it was kept."""
        if all(n in self._kept for n in columns):
            return [[self._kept[n][row] for row in rows] for n in columns]
        numbers = {self.row_numbers[row] for row in rows}
        found = [cells for number, cells in self.table.rows() if number in numbers]
        return [[cells[n] for cells in found] for n in columns]

    def numbers(self, column: int, most: float = np.inf) -> Floats:
        return parse_numbers(
            self.cells(column), lambda cause, at: self.problem(cause, at, column), most
        )

    def answers(self, column: int, question: tuple[frozenset[str], ...] = ()) -> Integers:
        """A column of yes and no, as YES, NO or UNKNOWN."""
        cells = self.cells(column)
        meanings = {cell: names.yes_or_no(cell, question) for cell in dict.fromkeys(cells)}
        for cell, meaning in meanings.items():
            if meaning is None:
                cause = f"{quoted(cell)} is neither yes nor no; leave the cell empty if not known"
                raise self.problem(cause, cells.index(cell), column)
        return np.fromiter(map(meanings.__getitem__, cells), np.int8, len(cells))

    def contents(self, rows: Iterable[int] | None = None) -> Iterator[str]:
        """Each row's text or features, or only those of `rows`, in the file's order."""
        assert self._content is not None
        column = self._content
        cells = self._kept.get(column) or self._read_again(column)
        numbered: Iterable[tuple[int, str]] = enumerate(cells)
        if rows is not None:
            wanted = set(rows)
            numbered = (row for row in numbered if row[0] in wanted)
        if (is_path := self._is_path) is None:
            return (cell for _, cell in numbered)
        files = TextFiles(self.table.path, self.table.reading)
        return (
            files.read(cell, self.row_numbers[position]) if is_path(cell) else cell
            for position, cell in numbered
        )

    def _read_again(self, column: int) -> Iterator[str]:
        read = 0
        for read, (_, cells) in enumerate(self._rows(), 1):
            if read > len(self):
                break
            yield cells[column]
        if read != len(self):
            raise self.table.problem("it changed while it was being read")

    def take(self, rows: Sequence[int] | None = None) -> Documents:
        """Some rows, given in rising order, or all."""
        return self._documents(
            list(self.contents(rows)), range(len(self)) if rows is None else rows
        )

    def chunks(self) -> Iterator[Documents]:
        """Every document, a few at a time. Sets `documents_sha256` at the end."""
        digest = hashlib.sha256()
        chunk: list[str] = []
        size, last = 0, len(self)
        for end, cell in enumerate(progress(self.contents(), "Scoring", "documents", last), 1):
            chunk.append(cell)
            size += len(cell)
            if size >= CHUNK_CHARACTERS or len(chunk) == CHUNK_ROWS or end == last:
                documents = self._documents(chunk, range(end - len(chunk), end))
                if documents.texts is not None:
                    digest.update(documents.texts.lengths.tobytes())
                    digest.update(documents.texts.utf8)
                yield documents
                chunk, size = [], 0
        self.documents_sha256 = digest.hexdigest() if self.text_column is not None else ""

    def _documents(self, cells: list[str], positions: Sequence[int]) -> Documents:
        if self.features_column is None:
            return Documents(texts=Strings.of(cells))
        return parse_features(
            cells,
            lambda cause, at: self.problem(cause, positions[at]),
            sparse=any(":" in cell for cell in self.table.sampled(self.features_column)),
            first_feature=self.table.reading.first_feature or 0,
        )

    def describe(self, others: Mapping[str, int] | None = None) -> str:
        """How the file was read, in a line. `others` gives further columns, by their role."""

        def name(column: int) -> str:
            return quoted(self.table.names[column])

        parts = [count(len(self), "row")]
        parts += ["ids are row numbers" if self.id_column is None else f"id {name(self.id_column)}"]
        if self.text_column is not None:
            paths = self._is_path and any(map(self._is_path, self.table.sampled(self.text_column)))
            where = " (paths to text files)" if paths else ""
            parts.append(f"text {name(self.text_column)}{where}")
        parts += (f"{role} {name(column)}" for role, column in (others or {}).items())
        return f"{self.table.path}: {self.table.format}; {', '.join(parts)}"
