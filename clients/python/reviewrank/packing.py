"""NumPy arrays to and from the array messages of arrays.proto."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Strings

Column = NDArray[Any] | Strings | bytes

_PACKED: dict[str, np.dtype[Any]] = {
    "float32": np.dtype("<f4"),
    "float64": np.dtype("<f8"),
    "int8": np.dtype("<i1"),
    "int32": np.dtype("<i4"),
    "int64": np.dtype("<i8"),
    "bool8": np.dtype(np.bool_),
}
# For each message: its packed fields, the last of which holds any value.
_FIELDS = {
    "Floats": ("float32", "float64"),
    "Integers": ("int8", "int32", "int64"),
    "Flags": ("bool8",),
}
ARRAY_MESSAGES = frozenset({*_FIELDS, "Strings"})


class MalformedField(ValueError):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}")
        self.field = field
        self.cause = cause


def as_column(field: str, given: Any, message: Any) -> NDArray[Any] | Strings:
    """`given` as what the array message holds: Strings, or an array of numbers."""
    if isinstance(message, bytes):
        raise MalformedField(field, f"must be bytes, not a {type(given).__name__}")
    try:
        if message.DESCRIPTOR.name != "Strings":
            return np.asarray(list(given) if isinstance(given, Strings) else given)
        if not isinstance(given, str | dict):
            return given if isinstance(given, Strings) else Strings.of(given)
    except (TypeError, ValueError):
        pass
    wanted = "a list of texts" if message.DESCRIPTOR.name == "Strings" else "rows of one length"
    raise MalformedField(field, f"must be {wanted}")


def pack(field: str, column: Any, message: Any, packed: bool = True) -> None:
    """Write an array, or Strings, into an array message."""
    message.SetInParent()
    if message.DESCRIPTOR.name == "Strings":
        column = column if isinstance(column, Strings) else strings_of(field, column)
        message.utf8 = column.utf8
        pack(field, column.lengths, message.lengths)
        return
    array = np.asarray(column)
    if array.ndim not in (1, 2):
        raise MalformedField(field, f"must have 1 or 2 dimensions, not {array.ndim}")
    name = _packed_field(message.DESCRIPTOR.name, array.dtype)
    if array.dtype != _PACKED[name]:
        array = _converted(field, array, _PACKED[name])
    if array.ndim == 2:
        message.width = array.shape[1]
    if packed:
        setattr(message, name, array.tobytes())
    else:
        message.values.extend(array.ravel().tolist())


def unpack(field: str, message: Any) -> NDArray[Any] | Strings:
    """A read-only array, or Strings, whose structure has been checked."""
    parts = {descriptor.name: value for descriptor, value in message.ListFields()}
    kind = message.DESCRIPTOR.name
    if kind == "Strings":
        return _unpack_strings(field, parts)
    width = parts.pop("width", 0)
    if len(parts) > 1:
        raise MalformedField(field, f"set only one of {' and '.join(parts)}")
    name, content = parts.popitem() if parts else ("values", b"")
    if name == "values":
        array = np.fromiter(content, _PACKED[_FIELDS[kind][-1]], len(content))
    elif len(content) % _PACKED[name].itemsize:
        raise MalformedField(field, f"{len(content):,} bytes are not a whole number of {name}")
    elif name == "bool8":
        array = np.frombuffer(content, np.uint8) != 0
    else:
        array = np.frombuffer(content, _PACKED[name])
    if width and len(array) % width:
        raise MalformedField(field, f"{len(array):,} values do not make rows of width {width:,}")
    return array.reshape(-1, width) if width else array


def joined(field: str, pieces: Sequence[Any]) -> Column:
    """The pieces of one column, end to end."""
    pieces = [piece for piece in pieces if len(piece)] or pieces[:1]
    first: Column = pieces[0]
    if len(pieces) == 1:
        return first
    if isinstance(first, bytes):
        return b"".join(pieces)
    if isinstance(first, Strings):
        lengths = np.concatenate([piece.lengths for piece in pieces])
        return Strings(b"".join(piece.utf8 for piece in pieces), lengths)
    if any(piece.shape[1:] != first.shape[1:] for piece in pieces):
        raise MalformedField(field, "the width changes within the stream")
    return np.concatenate(pieces)


def single_precision(values: NDArray[Any]) -> NDArray[np.float32]:
    """What overflows becomes infinity, which the server refuses by row."""
    if values.dtype == np.float32:
        return values
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def check_lengths(field: str, lengths: NDArray[Any], total: int, of_what: str) -> None:
    """Lengths must cut `total` things into runs exactly, or a kernel would read out of bounds."""
    if lengths.ndim != 1:
        raise MalformedField(field, "must be a single column, with no width")
    # Seen as unsigned, a negative length is too large as well.
    if len(lengths) and lengths.astype(np.uint64).max() > total:
        row = int(np.argmax(lengths.astype(np.uint64) > total))
        raise MalformedField(field, f"row {row} has length {lengths[row]}, of {total:,} {of_what}")
    if (claimed := int(lengths.sum(dtype=np.int64))) != total:
        raise MalformedField(
            field, f"they add up to {claimed:,}, but there are {total:,} {of_what}"
        )


def strings_of(field: str, texts: Any) -> Strings:
    try:
        return Strings.of(texts)
    except TypeError:
        raise MalformedField(field, "must hold a text for each row") from None


def _packed_field(kind: str, dtype: np.dtype[Any]) -> str:
    for name in _FIELDS[kind]:
        if dtype == _PACKED[name] or (dtype == np.bool_ and name == "int8"):
            return name
    return _FIELDS[kind][-1]


def _converted(field: str, array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if array.dtype.kind not in "biuf":
        raise MalformedField(field, f"must hold numbers, not {array.dtype}")
    with np.errstate(invalid="ignore"):
        converted = array.astype(dtype)
    if dtype.kind != "f" and not np.array_equal(converted, array):
        wanted = "true or false" if dtype.kind == "b" else "a whole number"
        raise MalformedField(field, f"row {np.argwhere(converted != array)[0, 0]} is not {wanted}")
    return converted


def _unpack_strings(field: str, parts: dict[str, Any]) -> Strings:
    if "values" in parts:
        if len(parts) > 1:
            raise MalformedField(field, "set either values, or utf8 with lengths")
        return Strings.of(parts["values"])
    utf8, inner = parts.get("utf8", b""), f"{field}.lengths"
    lengths = np.asarray(unpack(inner, parts["lengths"]) if "lengths" in parts else [], np.int64)
    check_lengths(inner, lengths, len(utf8), "bytes")
    strings = Strings(utf8, lengths)
    if not utf8.isascii():
        for row, encoded in enumerate(strings.encoded()):
            try:
                encoded.decode()
            except UnicodeDecodeError:
                raise MalformedField(field, f"row {row} is not valid UTF-8") from None
    return strings
