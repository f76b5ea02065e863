"""Values to and from protobuf messages, matched by field name, whole or as a stream.

A field that only one side has is passed over, so each call's message can carry a part of a value.
"""

import dataclasses
import functools
import re
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from reviewrank.packing import ARRAY_MESSAGES, MalformedField, joined, pack, strings_of, unpack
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
    _fill(value, message, "", packed, None)
    return message


def encode_stream(value: Any, message_type: Any) -> Iterator[Any]:
    """`value` as messages of about CHUNK_BYTES: settings first, then what is long.

    Documents are given as an iterator of chunks, and each chunk becomes one message.
    """
    message = message_type()
    deferred: list[tuple[str, Any]] = []
    _fill(value, message, "", True, deferred)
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


def _fill(
    value: Any, message: Any, prefix: str, packed: bool, deferred: list[tuple[str, Any]] | None
) -> None:
    items = value if isinstance(value, dict) else getattr(value, "__dict__", None)
    if items is None:
        cause = f"must be a {message.DESCRIPTOR.name}, not a {type(value).__name__}"
        raise MalformedField(prefix.rstrip("."), cause)
    for name, shape, numbers in _fields(message.DESCRIPTOR).values():
        item = items.get(name)
        if item is None:
            continue
        if shape == _COLUMN and isinstance(item, list | tuple) and item and type(item[0]) is str:
            item = strings_of(prefix + name, item)
        if deferred is not None and shape <= _MESSAGE and _is_long(item, shape):
            deferred.append((prefix + name, item))
        elif shape == _SCALAR or isinstance(item, bytes):
            _set_scalar(message, prefix, name, item)
        elif shape == _COLUMN:
            pack(prefix + name, item, getattr(message, name), packed)
        elif shape == _MESSAGE:
            child = getattr(message, name)
            child.SetInParent()
            _fill(item, child, f"{prefix}{name}.", packed, deferred)
        elif shape == _MESSAGES:
            for part in item:
                _fill(part, getattr(message, name).add(), f"{prefix}{name}.", packed, None)
        elif shape == _SCALARS:
            getattr(message, name).extend(item)
        elif item in numbers:
            setattr(message, name, numbers[item])
        else:
            raise MalformedField(prefix + name, f"{item!r} is not one of {', '.join(numbers)}")


def _set_scalar(message: Any, prefix: str, name: str, item: Any) -> None:
    try:
        setattr(message, name, item.item() if isinstance(item, np.generic) else item)
    except (TypeError, ValueError) as error:
        raise MalformedField(prefix + name, str(error)) from None


def _is_long(item: Any, shape: int) -> bool:
    if shape == _MESSAGE:
        return isinstance(item, Iterator)
    return column_bytes(np.asarray(item) if isinstance(item, list) else item) > _INLINE_BYTES


def _pieces(whole: Any) -> Iterator[Any]:
    if isinstance(whole, Iterator):
        return whole
    if isinstance(whole, Strings):
        return (whole.slice(*span) for span in spans(whole.offsets, CHUNK_BYTES))
    if isinstance(whole, bytes):
        step = CHUNK_BYTES
    else:
        whole = np.asarray(whole)
        step = max(1, CHUNK_BYTES // whole[0].nbytes)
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
