"""Who wrote to whom."""

import re

import numpy as np
import xxhash

from reviewrank.values.arrays import Integers
from reviewrank.values.documents import Strings
from reviewrank.values.rounds import Fields

_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")
# With the name, if any, that mail writes before it.
_NAMED_ADDRESS = re.compile(
    r'(?:^|(?<=[;,]))\s*(?:"[^"]{0,200}"\s*|[^;,<>@"]{0,200})<([^<>]{0,200})>'
)
_WORD = re.compile(r"\w+")


def value(column: Strings | None, row: int) -> str:
    """Fields may leave out the examples."""
    return column[row] if column is not None and row < len(column) else ""


def people(written: str) -> list[str]:
    """The addresses in a field, then the words of the names that have none."""
    written = written.casefold()
    if "<" in written:
        written = _NAMED_ADDRESS.sub(r" \1", written)
    return _ADDRESS.findall(written) + _WORD.findall(_ADDRESS.sub(" ", written))


def party_keys(fields: Fields, rows: Integers, count: int) -> Integers:
    """For each of `rows`, a hash of its senders and recipients in any order; for the others, 0."""

    def key(row: int) -> int:
        sides = (
            sorted(set(people(value(side, row)))) for side in (fields.senders, fields.recipients)
        )
        return xxhash.xxh3_64_intdigest("\n".join(map(" ".join, sides)).encode()) >> 1

    keys = np.zeros(count, np.int64)
    keys[rows] = np.fromiter(map(key, rows.tolist()), np.int64, len(rows))
    return keys
