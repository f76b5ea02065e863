"""From the cells of a text column to the documents' texts."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import numpy as np

from reviewrank.values.documents import Strings
from reviewrank_cli.files import names
from reviewrank_cli.files.formats.grid import batches
from reviewrank_cli.files.formats.text_files import LONGEST_PATH, TextFiles, looks_like_path
from reviewrank_cli.files.tables.roles import path_test
from reviewrank_cli.files.tables.table import Table


class Texts:
    """Most cells are their text. Some name a file, show an error or are too long, and those last
    two are blank, which sends a document to a person."""

    def __init__(self, table: Table, column: int) -> None:
        self._table = table
        self.is_path: Callable[[str], bool] | None = path_test(table, column)
        self._files = TextFiles(table.path, table.reading)
        # Of every text. Set by `chunks`, at its end.
        self.sha256 = ""

    def text(self, cell: str, row: int) -> str:
        if self.is_path is not None and self.is_path(cell):
            cell = self._files.read(cell, row)
        elif names.is_error(cell):
            return ""
        most = self._table.reading.max_text_bytes
        if len(cell) > most // 4 and len(cell.encode(errors="replace")) > most:
            self._files.give_up(f"{self._table.path}, row {row}", f"it is past {most:,} bytes")
            return ""
        return cell

    def _are_texts(self, cells: Strings) -> bool:
        """Whether `text` would leave every cell as it is. Only those in doubt are tried."""
        if self.is_path not in (None, looks_like_path):
            return False
        if cells.lengths.max() > self._table.reading.max_text_bytes:
            return False
        data, rows = np.frombuffer(cells.utf8, np.uint8), np.flatnonzero(cells.lengths >= 2)
        rows = rows[cells.lengths[rows] < (20 if self.is_path is None else LONGEST_PATH)]
        starts, ends = cells.offsets[rows], cells.offsets[rows + 1]
        doubtful = np.isin(data[starts], list(b"#E ./")) | (data[starts + 1] == ord("/"))
        if self.is_path is not None:
            doubtful |= (data[(ends - 4).clip(0)] == ord(".")) | np.isin(
                data[ends - 1], list(b" \t")
            )
            if b"\\" in cells.utf8:
                slashes = np.flatnonzero(data == ord("\\"))
                doubtful |= np.searchsorted(slashes, starts) < np.searchsorted(slashes, ends)
        tried = (cells[row] for row in rows[doubtful].tolist())
        return not any(
            names.is_error(cell) or (self.is_path and self.is_path(cell)) for cell in tried
        )

    def chunks(self, blocks: Iterable[Strings], numbers: list[int]) -> Iterator[Strings]:
        """`blocks` hold every cell, and `numbers` their rows in the file."""
        digest, done = hashlib.sha256(), 0
        for are_texts, alike in groupby(blocks, self._are_texts):
            cells = (cell for block in alike for cell in block)
            texts = (self.text(cell, numbers[at]) for at, cell in enumerate(cells, done))
            for chunk in alike if are_texts else map(Strings.of, batches(texts, len)):
                digest.update(chunk.lengths.tobytes())
                digest.update(chunk.utf8)
                done += len(chunk)
                yield chunk
        self.sha256 = digest.hexdigest()
