"""Reading and writing one message within the memory budget."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from reviewrank import codec
from reviewrank_service.memory import current_account, release, reserve
from reviewrank_service.rpc.sizes import columns_of

# As Python objects: a number or string in a list, and a message or a JSON array.
_ITEM_BYTES, _CONTAINER_BYTES = 100, 500
# The most that a byte of protobuf becomes: half of an empty message in a list.
_MOST_GROWTH = _CONTAINER_BYTES // 2
# A message shorter than the first is not worth a look inside. The second is its fields' own tags.
_SHORT_BYTES, _FRAMING_BYTES = 1 << 15, 128
_VARINT, _DELIMITED, _FIXED_BYTES = 0, 2, {1: 8, 5: 4}


def from_protobuf(raw: bytes, kind: Any) -> Iterator[codec.Tree]:
    """The message, which stays reserved until the next is asked for."""
    estimate = _MOST_GROWTH * len(raw)
    if len(raw) > _SHORT_BYTES and (account := current_account.get()):
        estimate = _parsed_bytes(raw, kind.DESCRIPTOR, account.budget.most)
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
    others = _MOST_GROWTH * max(0, size - columns - _FRAMING_BYTES)
    release(estimate - columns - others)
    yield tree
    release(min(columns, estimate))


def _parsed_bytes(raw: bytes, descriptor: Any, most: int) -> int:
    """What parsing will make, from the fields' tags and lengths. It stops once past `most`."""
    total, waiting = 0, [(0, len(raw), descriptor)]
    while waiting and total <= most:
        place, end, descriptor = waiting.pop()
        while place < end and total <= most:
            tag, place = _varint(raw, place)
            total += _ITEM_BYTES
            if tag & 7 in _FIXED_BYTES:
                place += _FIXED_BYTES[tag & 7]
                continue
            size, place = _varint(raw, place)
            if tag & 7 == _VARINT:
                continue
            if tag & 7 != _DELIMITED or place + size > end:
                raise DecodeError
            field = descriptor.fields_by_number.get(tag >> 3)
            if field and field.message_type:
                waiting.append((place, place + size, field.message_type))
                total += _CONTAINER_BYTES - _ITEM_BYTES
            elif field and field.type not in (field.TYPE_BYTES, field.TYPE_STRING):
                # A whole number can be one byte here, and eight in each of three copies.
                total += size * (6 if field.type == field.TYPE_DOUBLE else 24)
            else:
                total += 4 * size
            place += size
    return total


def _varint(raw: bytes, start: int) -> tuple[int, int]:
    """A number, and where it ends."""
    number = 0
    for place, byte in enumerate(raw[start : start + 10]):
        number |= (byte & 127) << 7 * place
        if byte < 128:
            return number, start + place + 1
    raise DecodeError
