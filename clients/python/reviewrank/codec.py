"""Values to and from protobuf messages, matched by field name, whole or as a stream.

A request must hold all that it is given: a misspelt key or a value of another class is refused.
A reply may carry only a part of a value.
"""

import dataclasses
import difflib
import functools
import re
from collections.abc import Iterable, Iterator
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from reviewrank.packing import (
    ARRAY_MESSAGES,
    MalformedField,
    as_column,
    joined,
    pack,
    unpack,
)
from reviewrank.values.documents import Strings, spans

Value = TypeVar("Value")
# A message as plain data. Each column is a list of its pieces, so that trees can be merged.
Tree = dict[str, Any]

# Larger and smaller messages both move data more slowly.
CHUNK_BYTES = 1 << 20
_INLINE_BYTES = 1 << 14

_COLUMN, _MESSAGE, _MESSAGES, _ENUM, _SCALARS, _SCALAR = range(6)


class _Field(NamedTuple):
    name: str
    shape: int
    # For an enum: its values' names, such as "macro", and their numbers.
    numbers: dict[str, int]


def encode(value: Any, message_type: Any, packed: bool = True) -> Any:
    """`value`, a dataclass or a dict, as one message."""
    message = message_type()
    _Writer(packed, _is_reply(message)).fill(value, message, "")
    return message


def encode_stream(value: Any, message_type: Any) -> Iterator[Any]:
    """`value` as messages of about CHUNK_BYTES: settings first, then what is long.

    Documents are given as an iterator of chunks, and each chunk becomes one message.
    """
    message = message_type()
    deferred: list[tuple[str, Any]] = []
    _Writer(True, _is_reply(message), deferred).fill(value, message, "")
    yield message
    for path, whole in deferred:
        for piece in _pieces(whole):
            for name in reversed(path.split(".")):
                piece = {name: piece}
            yield encode(piece, message_type)


def read(message: Any, prefix: str = "") -> Tree:
    """Copy a message out, so that its memory can be freed."""
    tree: Tree = {}
    fields = _fields(message.DESCRIPTOR)
    for descriptor, value in message.ListFields():
        name, shape, numbers = fields[descriptor.name]
        if shape == _COLUMN:
            value = [value if isinstance(value, bytes) else unpack(prefix + name, value)]
        elif shape == _MESSAGE:
            value = read(value, f"{prefix}{name}.")
        elif shape == _MESSAGES:
            value = tuple(read(item, f"{prefix}{name}.") for item in value)
        elif shape == _SCALARS:
            value = tuple(value)
        elif shape == _ENUM:
            if value not in numbers.values():
                raise MalformedField(prefix + name, f"{value} is not one of its values")
            value = next(word for word, number in numbers.items() if number == value)
        tree[name] = value
    return tree


def merge(tree: Tree, later: Tree, prefix: str = "") -> None:
    """Add a later message of a stream to `tree`."""
    for name, value in later.items():
        if name not in tree:
            tree[name] = value
        elif isinstance(value, dict):
            merge(tree[name], value, f"{prefix}{name}.")
        elif isinstance(value, list):
            tree[name] += value
        elif tree[name] != value:
            raise MalformedField(prefix + name, "it changes within the stream")


def build(cls: type[Value], tree: Tree, prefix: str = "") -> Value:
    """The dataclass that `tree` describes. What is unset takes its default."""
    arguments = {}
    for name, (nested, required, zero) in _arguments(cast(Any, cls)).items():
        value = tree.get(name)
        if value is None:
            if not required:
                continue
            if zero is None:
                raise MalformedField(prefix + name, "is required")
            value = zero
        elif isinstance(value, list):
            # Replaced in place, so that the pieces are freed one column at a time.
            value[:] = [joined(prefix + name, value)]
            value = value[0]
        elif isinstance(value, dict):
            value = build(nested, value, f"{prefix}{name}.")
        elif nested:
            value = tuple(build(nested, item, f"{prefix}{name}.") for item in value)
        arguments[name] = value
    return cls(**arguments)


def column_bytes(value: Any) -> int:
    """The size of all the columns in a value or a tree."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes):
        return len(value)
    if isinstance(value, dict):
        return sum(map(column_bytes, value.values()))
    if isinstance(value, list):
        return sum(map(column_bytes, value))
    return column_bytes(vars(value)) if dataclasses.is_dataclass(value) else 0


class _Writer(NamedTuple):
    packed: bool
    # Whether what the message has no field for is passed over.
    partial: bool
    # Where a stream's long columns and documents wait, each with its path.
    deferred: list[tuple[str, Any]] | None = None

    def fill(self, value: Any, message: Any, prefix: str) -> None:
        fields = _fields(message.DESCRIPTOR)
        for name, item in self._items(value, message.DESCRIPTOR.name, prefix).items():
            if item is None:
                continue
            if name in fields:
                self._set(item, message, fields[name], prefix + name)
            elif isinstance(value, dict) and not self.partial:
                like = "".join(difflib.get_close_matches(str(name), fields, 1))
                hint = f"; did you mean {like}?" if like else ""
                cause = f"{message.DESCRIPTOR.name} has no such field{hint}"
                raise MalformedField(f"{prefix}{name}", cause)

    def _items(self, value: Any, wanted: str, prefix: str) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        fits = self.partial or any(cls.__name__ == wanted for cls in type(value).__mro__)
        if not (fits and dataclasses.is_dataclass(value)):
            raise _wrong_class(prefix.rstrip("."), wanted, value)
        return vars(value)

    def _set(self, item: Any, message: Any, field: _Field, path: str) -> None:
        name, shape, numbers = field
        if shape in (_MESSAGES, _SCALARS) and isinstance(item, str | bytes | dict):
            raise _wrong_class(path, "list", item)
        if shape == _COLUMN and not isinstance(item, bytes):
            item = as_column(path, item, getattr(message, name))
        if self.deferred is not None and shape <= _MESSAGE and _is_long(item, shape):
            self.deferred.append((path, item))
        elif shape == _MESSAGE:
            getattr(message, name).SetInParent()
            self.fill(item, getattr(message, name), f"{path}.")
        elif shape == _COLUMN and not isinstance(item, bytes):
            pack(path, item, getattr(message, name), self.packed)
        elif shape == _MESSAGES:
            if not isinstance(item, Iterable):
                raise _wrong_class(path, "list", item)
            for part in item:
                self._replace(deferred=None).fill(part, getattr(message, name).add(), f"{path}.")
        elif shape == _ENUM:
            if not isinstance(item, str) or item not in numbers:
                raise MalformedField(path, f"{item!r} is not one of {', '.join(numbers)}")
            setattr(message, name, numbers[item])
        else:
            try:
                if shape == _SCALARS:
                    getattr(message, name).extend(item)
                else:
                    setattr(message, name, item.item() if isinstance(item, np.generic) else item)
            except (AttributeError, TypeError, ValueError) as error:
                raise MalformedField(path, str(error)) from None


def _is_reply(message: Any) -> bool:
    return bool(message.DESCRIPTOR.name.endswith("Response"))


def _wrong_class(path: str, wanted: str, value: Any) -> MalformedField:
    return MalformedField(path, f"must be a {wanted}, not a {type(value).__name__}")


def _is_long(item: Any, shape: int) -> bool:
    if shape == _MESSAGE:
        return isinstance(item, Iterator)
    return column_bytes(item) > _INLINE_BYTES


def _pieces(whole: Any) -> Iterator[Any]:
    if isinstance(whole, Iterator):
        return whole
    if isinstance(whole, Strings):
        return (whole.slice(*span) for span in spans(whole.offsets, CHUNK_BYTES))
    step = CHUNK_BYTES if isinstance(whole, bytes) else max(1, CHUNK_BYTES // whole[0].nbytes)
    return (whole[start : start + step] for start in range(0, len(whole), step))


@functools.cache
def _fields(descriptor: Any) -> dict[str, _Field]:
    return {field.name: _describe(field) for field in descriptor.fields}


def _describe(field: Any) -> _Field:
    if field.enum_type:
        prefix = re.sub(r"(?<=.)(?=[A-Z])", "_", field.enum_type.name).upper() + "_"
        values = (value for value in field.enum_type.values if value.number)
        numbers = {value.name.removeprefix(prefix).lower(): value.number for value in values}
        return _Field(field.name, _ENUM, numbers)
    if field.is_repeated:
        shape = _MESSAGES if field.message_type else _SCALARS
    elif field.message_type:
        shape = _COLUMN if field.message_type.name in ARRAY_MESSAGES else _MESSAGE
    else:
        shape = _COLUMN if field.type == FieldDescriptor.TYPE_BYTES else _SCALAR
    return _Field(field.name, shape, {})


@functools.cache
def _arguments(cls: Any) -> dict[str, tuple[Any, bool, Any]]:
    """For each field: its dataclass if it has one, whether it is required, and its zero."""
    hints, missing = get_type_hints(cls), dataclasses.MISSING
    arguments = {}
    for field in dataclasses.fields(cls):
        hint = hints[field.name]
        origin = get_origin(hint) or hint
        parts = get_args(hint) if origin in (Union, UnionType, tuple) else (hint,)
        nested = next((p for p in parts if p is not NoneType and dataclasses.is_dataclass(p)), None)
        # Protobuf leaves zeros out. A keyword-only value, such as Costs, must give every field.
        implicit = origin in (int, float, bool, str, bytes, tuple) and not field.kw_only
        required = field.default is missing and field.default_factory is missing
        arguments[field.name] = nested, required, origin() if implicit else None
    return arguments
