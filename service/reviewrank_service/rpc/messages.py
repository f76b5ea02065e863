"""Reading and writing one message within the memory budget."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reviewrank import codec
from reviewrank_service.memory import current_account, release, reserve
from reviewrank_service.rpc.footprint import columns_of

# A byte of protobuf becomes this many at the most, as a small number in a list, and at the least.
_MOST_GROWTH, _LEAST_GROWTH = 32, 4
# As Python objects: a number or string in a list, and a JSON object or array.
_ITEM_BYTES, _CONTAINER_BYTES = 100, 400


def from_protobuf(raw: bytes, kind: Any) -> Iterator[codec.Tree]:
    """The message, which stays reserved until the next is asked for."""
    estimate = _MOST_GROWTH * len(raw)
    if account := current_account.get():
        # Packed arrays, which grow the least, cannot be told from the others beforehand.
        room = account.budget.most - account.total
        estimate = min(estimate, max(room, _LEAST_GROWTH * len(raw)))
    return _read(lambda: (kind.FromString(raw), len(raw)), estimate)


def from_json(text: bytearray, parse: Callable[[bytearray], Any]) -> Iterator[codec.Tree]:
    # One character beyond ASCII can make Python hold four bytes for each of the others.
    wide = not text.isascii() or b"\\u" in text
    estimate = (12 if wide else 6) * len(text) + _ITEM_BYTES * text.count(b",")
    estimate += _CONTAINER_BYTES * (text.count(b"{") + text.count(b"["))
    return _read(lambda: (message := parse(text), message.ByteSize()), estimate)


def encoded(reply: Any, kind: Any, packed: bool, as_json: bool = False) -> Any:
    """`reply` as one message, with room reserved for it to be written out and sent."""
    columns = columns_of(reply)
    size = sum(column.nbytes for column in columns)
    numbers = sum(column.size for column in columns if isinstance(column, np.ndarray))
    reserve((8 if as_json else 5) * size + (0 if packed else _ITEM_BYTES * numbers))
    return codec.encode(reply, kind, packed)


def _read(parse: Callable[[], tuple[Any, int]], estimate: int) -> Iterator[codec.Tree]:
    reserve(estimate)
    message, size = parse()
    tree = codec.read(message)
    del message
    columns = codec.column_bytes(tree)
    # Whoever keeps a column reserves it. All else is kept until the call ends.
    others = _MOST_GROWTH * max(0, size - columns)
    release(estimate - columns - others)
    yield tree
    release(min(columns, estimate))
