"""Delimited rows found with array operations, several times quicker than one by one.

Only regular rows are taken: all of one width, with quotes around whole cells. Others are left to
the reader that goes row by row, which can name a fault.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.documents import Strings
from reviewrank_cli.files.formats.decoding import text_of

_LF, _CR = b"\n\r"


@dataclass(frozen=True, eq=False)
class Run:
    """Consecutive rows, as the places of their cells in UTF-8 that has no NUL."""

    numbers: Sequence[int]
    utf8: bytes
    # Rows by columns.
    starts: Integers
    ends: Integers
    # What stands for something else inside a cell, such as a doubled quote.
    escapes: Sequence[tuple[str, str]]

    def __len__(self) -> int:
        return len(self.numbers)

    def _text(self, column: int) -> str:
        """The cells, with a NUL between each two."""
        bounds = map(slice, self.starts[:, column].tolist(), self.ends[:, column].tolist())
        text = text_of(b"\0".join(map(self.utf8.__getitem__, bounds)))
        for written, meant in self.escapes:
            text = text.replace(written, meant) if written[0] in text else text
        return text

    def cells(self, column: int) -> list[str]:
        return self._text(column).split("\0")

    def strings(self, column: int) -> Strings:
        joined = self._text(column).encode()
        joints = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
        lengths = np.diff(joints, prepend=-1, append=len(joined)) - 1
        return Strings(joined.replace(b"\0", b""), lengths.astype(np.int32))


def find_cells(
    utf8: bytes, width: int, separator: bytes, quote: bytes
) -> tuple[Integers, Integers, int] | None:
    """The starts and ends of the cells of every whole row, and the bytes that those rows take.

    `utf8` starts with a row. None if it has no whole row, or an irregular one.
    """
    if b"\0" in utf8 or b"\xfe" in utf8:  # The second is a stray þ of Windows-1252.
        return None
    data = np.frombuffer(utf8, np.uint8)
    marks = (data == separator[0]) | (data == _LF) | (data == _CR)
    if quote:
        marks |= data == quote[-1]
    places = np.flatnonzero(marks)
    # A quote of two bytes is found by its last, which other letters end with too.
    is_quote = data[places] == (quote[-1] if quote else 0)
    if len(quote) == 2:
        real = ~is_quote | (data[places - 1] == quote[0])
        places, is_quote = places[real], is_quote[real]
    quotes = places[is_quote]
    outside = places[~(np.logical_xor.accumulate(is_quote) | is_quote)]
    row_ends = outside[data[outside] == _LF]
    if not len(row_ends):
        return None
    used = int(row_ends[-1]) + 1
    outside, quotes = outside[outside < used], quotes[quotes < used]
    returns = data[outside] == _CR
    ends = outside[~returns]
    if (
        not np.array_equal(ends[width - 1 :: width], row_ends)
        or (data[outside[returns] + 1] != _LF).any()
    ):
        return None
    starts = np.concatenate([[0], ends[:-1] + 1])
    ends = ends - ((data[ends - 1] == _CR) & (ends > starts))

    # Each quote opens a cell, closes one, or is half of a doubled quote inside one.
    opening, closing = quotes[::2] + 1 - len(quote), quotes[1::2] + 1
    doubled = np.append(opening[1:] == closing[:-1], False)[: len(closing)]
    opening, closing = opening[~np.roll(doubled, 1)], closing[~doubled]
    quoted = np.searchsorted(starts, opening).clip(max=len(starts) - 1)
    if not (np.array_equal(starts[quoted], opening) and np.array_equal(ends[quoted], closing)):
        return None
    starts[quoted] += len(quote)
    ends[quoted] -= len(quote)
    return starts.reshape(-1, width), ends.reshape(-1, width), used
