"""Dataclasses as JSON and arrays, and back. Only classes marked `stored` can be named in a file."""

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Class = TypeVar("Class", bound=type)
Arrays = dict[str, NDArray[Any]]

_classes: dict[str, type] = {}
_kinds: dict[type, str] = {}
_stored_names: dict[type, dict[str, str]] = {}
_hints = functools.cache(get_type_hints)


def stored(kind: str, **names: str) -> Callable[[Class], Class]:
    """Let a dataclass be part of a model file.

    `kind` and the fields' stored names are the file format, and a new field needs a default. A
    field that is renamed keeps its old name in `names`, such as `tokenizer="terms"`.
    Files are untrusted, so `__post_init__` checks shapes and raises ValueError.
    """

    def register(cls: Class) -> Class:
        _classes[kind], _kinds[cls], _stored_names[cls] = cls, kind, names
        return cls

    return register


def flatten(value: Any, arrays: Arrays) -> Any:
    """`value` as JSON data, with its arrays moved to `arrays`."""
    if dataclasses.is_dataclass(value):
        names = _names(type(value)).items()
        fields = {key: flatten(getattr(value, name), arrays) for key, name in names}
        return {"kind": _kinds.get(type(value)), "fields": fields}
    if isinstance(value, np.ndarray):
        name = str(len(arrays))
        arrays[name] = np.ascontiguousarray(value)
        return {"array": name}
    if isinstance(value, tuple):
        return [flatten(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def restore(hint: Any, data: Any, arrays: Arrays) -> Any:
    """The inverse of `flatten`, for a value of type `hint`. Raises if the data is anything else."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        fitting = [choice for choice in arguments if (choice is NoneType) == (data is None)]
        named = _classes.get(data.get("kind", "")) if isinstance(data, dict) else None
        return restore(named if named in fitting else fitting[0], data, arrays)
    if origin is tuple and isinstance(data, list):
        hints = arguments[:1] * len(data) if arguments[-1] is ... else arguments
        return tuple(restore(*pair, arrays) for pair in zip(hints, data, strict=True))
    if isinstance(data, dict):
        if "array" in data:
            return _restore_array(hint, data["array"], arrays)
        return _restore_dataclass(hint, data, arrays)
    if origin is Literal and data in arguments:
        return data
    if hint is float and type(data) in (int, float) and math.isfinite(data):
        return float(data)
    if hint is not float and type(data) is hint:
        return data
    raise ValueError("a field has the wrong type")


def _restore_array(hint: Any, name: str, arrays: Arrays) -> NDArray[Any]:
    if getattr(get_origin(hint), "__name__", "").lower() != "ndarray":
        raise ValueError("a field has the wrong type")
    # Each array serves once, so a small file cannot stand for a huge model.
    array = arrays.pop(name)
    if not np.isfinite(array).all():
        raise ValueError("an array holds NaN or infinity")
    return array


def _restore_dataclass(hint: Any, data: Mapping[str, Any], arrays: Arrays) -> Any:
    cls = hint if data["kind"] is None else _classes.get(data["kind"])
    is_protocol = getattr(hint, "_is_protocol", False)
    if not (isinstance(cls, type) and dataclasses.is_dataclass(cls)) or not (
        cls is hint or is_protocol
    ):
        raise ValueError("a part is of a kind that this version does not know")
    fields = [(_names(cls)[key], value) for key, value in data["fields"].items()]
    return cls(**{name: restore(_hints(cls)[name], value, arrays) for name, value in fields})


def _names(cls: type) -> dict[str, str]:
    """Each field's name in the code, by its name in a file."""
    renamed = _stored_names.get(cls, {})
    return {renamed.get(field.name, field.name): field.name for field in dataclasses.fields(cls)}
