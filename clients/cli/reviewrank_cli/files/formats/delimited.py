"""CSV, TSV and Concordance load files."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.columnar import Run, find_cells
from reviewrank_cli.files.formats.decoding import (
    BLOCK_BYTES,
    MAX_ROW_BYTES,
    TOO_LONG,
    TextFile,
    lines_of,
    suffix_of,
)
from reviewrank_cli.files.formats.grid import Grid, Row

LINE_BREAK_IN_FIELD = "®"


@dataclass(frozen=True)
class Dialect:
    name: str
    separator: str
    quote: str | None
    load_file: bool = False
    padded: bool = False

    def split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self is CONCORDANCE:
            return _split_concordance(lines)
        csv.field_size_limit(2**31 - 1)
        rows = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        if self.load_file:
            return ([cell.replace(LINE_BREAK_IN_FIELD, "\n") for cell in row] for row in rows)
        return rows


def _split_concordance(lines: Iterable[str]) -> Iterator[list[str]]:
    """No text holds the separator, so a þ inside a field does no harm, doubled or not."""
    record: list[str] = []
    for line in lines:
        if record and "þ" not in line and "\x14" not in line:
            record.append(line)
            continue
        whole = line.rstrip()
        # Nearly every line is one record, with no þ but those around its fields.
        if not record and whole[:1] == whole[-1:] == "þ":
            fields = whole[1:-1].replace(LINE_BREAK_IN_FIELD, "\n").split("þ\x14þ")
            if whole.count("þ") == 2 * len(fields) == 2 * whole.count("\x14") + 2:
                yield fields
                continue
        _, separator, last = whole.rpartition("\x14")
        if separator or not record:
            is_open = last.startswith("þ") and not last[1:].endswith("þ")
        else:
            is_open = not last.endswith("þ")
        record.append(line)
        if not is_open:
            fields = "".join(record).rstrip().replace(LINE_BREAK_IN_FIELD, "\n").split("\x14")
            yield [
                field[1:-1].replace("þþ", "þ") if field[:1] == field[-1:] == "þ" else field
                for field in fields
            ]
            record = []
    if record:
        raise csv.Error("unexpected end of data")


CONCORDANCE = Dialect("Concordance load file", "\x14", "þ", load_file=True)
COMMAS = Dialect("CSV", ",", '"')
TABS = Dialect("TSV", "\t", '"')
PIPES_AND_CARETS = Dialect("load file with | and ^", "|", "^", load_file=True)
# Ties go to the earlier one.
DIALECTS = (
    COMMAS,
    Dialect("CSV with a space after each comma", ",", '"', padded=True),
    Dialect("CSV with semicolons", ";", '"'),
    Dialect("CSV with a space after each semicolon", ";", '"', padded=True),
    TABS,
    Dialect("TSV without quoting", "\t", None),
    Dialect("CSV with pipes", "|", '"'),
    PIPES_AND_CARETS,
    CONCORDANCE,
)
BY_SUFFIX = {".tsv": (TABS,), ".tab": (TABS,), ".dat": (PIPES_AND_CARETS, CONCORDANCE)}


def read_delimited(path: Path, encoding: str | None) -> Grid:
    file = TextFile(path, encoding)
    candidates = [*BY_SUFFIX.get(suffix_of(path), ()), *DIALECTS]
    if "þ" not in file.head and "\x14" not in file.head:  # It is the slowest to try.
        candidates = [dialect for dialect in candidates if dialect is not CONCORDANCE]
    dialect = max(candidates, key=lambda dialect: _fit(dialect, file.head, file.is_longer))
    return Grid(
        f"{dialect.name}, {file.encoding}",
        lambda: (row for row in _Reader(file, dialect).read() if isinstance(row, tuple)),
        load_file=dialect.load_file or suffix_of(path) == ".dat",
        runs=None if dialect.padded else lambda width: _Reader(file, dialect).read(width),
    )


class _Reader:
    """One pass over a file."""

    def __init__(self, file: TextFile, dialect: Dialect) -> None:
        self._path, self._dialect, self._blocks = file.path, dialect, file.blocks()
        self._number = 0
        # What has been read of the file, and not yet given out as rows.
        self._rest = b""

    def read(self, width: int = 0) -> Iterator[Row | Run]:
        """With a `width`, regular rows come in runs."""
        dialect = self._dialect
        separator, quote = dialect.separator.encode(), dialect.quote or ""
        escapes = [(quote * 2, quote)] * bool(quote)
        escapes += [(LINE_BREAK_IN_FIELD, "\n")] * dialect.load_file
        try:
            while block := self._rest + next(self._blocks, b""):
                tried = width > 0 and len(block) < 8 * BLOCK_BYTES
                if tried and (found := find_cells(block, width, separator, quote.encode())):
                    starts, ends, used = found
                    first, self._rest = self._number + 1, block[used:]
                    self._number += len(starts)
                    yield Run(range(first, self._number + 1), block, starts, ends, escapes)
                else:
                    yield from self._one_by_one(block)
        except OverflowError:
            raise FileProblem(self._path, TOO_LONG, self._number + 1) from None
        except csv.Error as error:
            cause = f"a {dialect.quote} is not closed, or not doubled inside a cell ({error})"
            raise FileProblem(self._path, cause, self._number + 1) from error

    def _one_by_one(self, block: bytes) -> Iterator[Row]:
        """The rows that start in `block`. The last of them may go on through further blocks."""
        lines: Iterator[str] = iter(())
        quote, separator = (self._dialect.quote or "").encode(), self._dialect.separator.encode()
        size = 0

        def feed() -> Iterator[str]:
            nonlocal lines, size
            held, separators = [], 0
            for number, more in enumerate(chain([block], self._blocks)):
                held.append(more)
                size, separators = size + len(more), separators + more.count(separator)
                if size > MAX_ROW_BYTES or separators > MAX_ROW_BYTES // 16:
                    raise OverflowError
                # By the third block a cell is open. Until it can close, bytes are smaller to hold.
                if number < 2 or quote in more:
                    lines, held = iter(lines_of(b"".join(held))), []
                    yield from lines

        for cells in self._dialect.split(feed()):
            self._number += 1
            yield self._number, cells
            if size > len(block):
                break
        self._rest = "".join(lines).encode()


def _fit(dialect: Dialect, sample: str, is_cut: bool) -> tuple[bool, int, bool, bool, float]:
    """How well a dialect splits the start of a file. Greater is better."""
    rows: list[list[str]] = []
    clean = True
    try:
        rows.extend(islice(dialect.split(io.StringIO(sample, newline="")), 2000))
    except csv.Error as error:
        clean = "end of data" in str(error) and is_cut
    rows = [row for row in rows if any(row)]
    # Known names in the likeliest header. Quotes left around a name show the wrong dialect.
    known = [
        sum(len(cell) < 40 and names.plain(cell) in names.KNOWN for cell in row[:1000])
        - sum(cell.strip().startswith(('"', "^", "þ")) for cell in row[:1000]) // 2
        for row in rows[:20]
    ]
    if not known:
        return False, -1, False, False, 0.0
    widths = [len(row) for row in rows[known.index(max(known)) :]]
    width = widths[0] if max(known) > 0 else max(widths, key=widths.count)
    even = widths.count(width) / len(widths)
    is_concordance = dialect is CONCORDANCE and width > 1 and even > 0.5
    return is_concordance, max(known), width > 1 and even > 0.5, clean, even
