"""The documents or answers in a file. Ids are held in memory; large content is streamed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from typing import Literal, TypeVar

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents, Strings
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.formats.columnar import Run
from reviewrank_cli.files.tables.contents import Texts
from reviewrank_cli.files.tables.numbers import parse_features, parse_numbers
from reviewrank_cli.files.tables.roles import find_id, guess_text, named_text
from reviewrank_cli.files.tables.table import Batch, Table
from reviewrank_cli.progress import progress
from reviewrank_cli.wording import count

# Content up to this size is kept after the first pass; more is read again when it is needed.
KEPT_BYTES = 64 << 20

Block = TypeVar("Block", bound=Sized)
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
        self._texts = None if self.text_column is None else Texts(table, self.text_column)
        self._first_pass({self.id_column, *also})
        self.ids = self._checked_ids(repeats)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def has_content(self) -> bool:
        return self._content is not None

    @property
    def documents_sha256(self) -> str:
        """Of every text, once `chunks` has been read to its end."""
        return "" if self._texts is None else self._texts.sha256

    def _blocks(self) -> Iterator[Run | Batch]:
        only_text = len(self.table.columns) == 1 and self.text_column == 0
        return self.table.blocks(self.id_column or 0, gaps=only_text)

    def _first_pass(self, columns: set[int | None]) -> None:
        self._kept: dict[int, list[str]] = {n: [] for n in columns if n is not None}
        self._kept_content: list[Strings] = []
        self.row_numbers: list[int] = []
        room = KEPT_BYTES
        for block in progress(self._blocks(), f"Reading {self.table.path.name}", "MB"):
            self.row_numbers += block.numbers
            for n, cells in self._kept.items():
                cells += block.cells(n)
            for n, check in self.table.watched.items():
                for cell in dict.fromkeys(cells := block.cells(n)):
                    if len(cell) < 60 and (cause := check(cell)):
                        raise self.table.problem(cause, block.numbers[cells.index(cell)])
            if self._content is not None and room >= 0:
                self._kept_content.append(block.strings(self._content))
                if (room := room - len(self._kept_content[-1].utf8)) < 0:
                    self._kept_content = []
        if not self.row_numbers:
            raise self.table.problem("it has a header but no rows")

    def _checked_ids(self, repeats: bool) -> list[str]:
        if self.id_column is None:
            return [str(number - self.table.header_end) for number in self.row_numbers]
        ids = list(map(str.strip, self._kept[self.id_column]))
        if not all(ids):
            raise self.problem("it has no id", ids.index(""), self.id_column)
        if names.plain(ids[-1]) in ("total", "totals", "grandtotal", "sum"):
            raise self.problem("it is a row of totals, not a document; delete it", len(ids) - 1)
        joined = "".join(ids)
        if "#" in joined or "Err:" in joined:
            for position in (n for n, key in enumerate(ids) if names.is_error(key)):
                cause = f"the id is a spreadsheet's error, {quoted(ids[position])}"
                raise self.problem(cause, position, self.id_column)
        if "E+" in joined:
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
        if column not in self._kept:
            self._kept[column] = self.fetch([column], range(len(self)))[0]
        return self._kept[column]

    def fetch(self, columns: Sequence[int], rows: Sequence[int]) -> list[list[str]]:
        """Some rows of each column, whether or not it was kept."""
        if all(n in self._kept for n in columns):
            return [[self._kept[n][row] for row in rows] for n in columns]
        found: list[list[str]] = [[] for _ in columns]
        for block, _, places in self._holding(self._read_again(), rows):
            for cells, every in zip(found, map(block.cells, columns), strict=True):
                cells += (every[at] for at in places)
        return found

    def numbers(self, column: int, most: float = np.inf) -> Floats:
        return parse_numbers(
            self.cells(column), lambda cause, at: self.problem(cause, at, column), most
        )

    def meanings(self, column: int, read: Callable[[str], int | None], wrong: str) -> Integers:
        """What `read` makes of each cell. `wrong` is said of one that it cannot read."""
        cells = self.cells(column)
        meanings = {cell: read(cell) for cell in dict.fromkeys(cells)}
        for cell in (cell for cell, meaning in meanings.items() if meaning is None):
            raise self.problem(f"{quoted(cell)} {wrong}", cells.index(cell), column)
        return np.fromiter(map(meanings.__getitem__, cells), np.int8, len(cells))

    def answers(self, column: int, question: tuple[frozenset[str], ...] = ()) -> Integers:
        """A column of yes and no, as YES, NO or UNKNOWN."""
        wrong = "is neither yes nor no; leave the cell empty if not known"
        return self.meanings(column, lambda cell: names.yes_or_no(cell, question), wrong)

    def contents(self, rows: Iterable[int] | None = None) -> Iterator[str]:
        """Each row's text or features, or only those of `rows`, in the file's order."""
        assert self._content is not None
        wanted = range(len(self)) if rows is None else sorted(set(rows))
        blocks: Iterable[Strings | Run | Batch] = self._kept_content or self._read_again()
        for block, start, places in self._holding(blocks, wanted):
            cells = list(block) if isinstance(block, Strings) else block.cells(self._content)
            for at in places:
                row = self.row_numbers[start + at]
                yield cells[at] if self._texts is None else self._texts.text(cells[at], row)

    @staticmethod
    def _holding(
        blocks: Iterable[Block], rows: Sequence[int]
    ) -> Iterator[tuple[Block, int, list[int]]]:
        """The blocks that hold any of the rising `rows`, each with its start and their places."""
        start = done = 0
        for block in blocks if len(rows) else ():
            end = bisect_left(rows, start + len(block))
            if end > done:
                yield block, start, [row - start for row in rows[done:end]]
            if end == len(rows):
                return
            start, done = start + len(block), end

    def _read_again(self) -> Iterator[Run | Batch]:
        read = 0
        for block in self._blocks():
            if (read := read + len(block)) > len(self):
                break
            yield block
        if read != len(self):
            raise self.table.problem("it changed while it was being read")

    def take(self, rows: Sequence[int] | None = None) -> Documents:
        """Some rows, given in rising order, or all."""
        return self._documents(
            list(self.contents(rows)), range(len(self)) if rows is None else rows
        )

    def chunks(self) -> Iterator[Documents]:
        """Every document, about a megabyte at a time."""
        assert self._content is not None
        again = (block.strings(self._content) for block in self._read_again())
        blocks = progress(self._kept_content or again, "Scoring", "MB")
        if self._texts is not None:
            yield from map(Documents, self._texts.chunks(blocks, self.row_numbers))
            return
        start = 0
        for block in blocks:
            yield self._documents(list(block), range(start, start + len(block)))
            start += len(block)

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
            is_path = self._texts.is_path if self._texts else None
            paths = is_path and any(map(is_path, self.table.sampled(self.text_column)))
            where = " (paths to text files)" if paths else ""
            parts.append(f"text {name(self.text_column)}{where}")
        parts += (f"{role} {name(column)}" for role, column in (others or {}).items())
        return f"{self.table.path}: {self.table.format}; {', '.join(parts)}"
