"""Numba kernels whose signatures come from their annotations.

A kernel has fixed signatures, so `compile_all` can pay for all of them before the server is
ready, and no request meets the compiler. Kernels release the GIL and do not check bounds: their
callers validate first.
"""

import functools
import inspect
import threading
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numpy.typing import NDArray

Element = TypeVar("Element", bound=np.generic)
Function = TypeVar("Function", bound=Callable[..., Any])

# C-contiguous arrays, as (dimensions, read-only). `np.floating` compiles the kernel twice: with
# all such arguments as float32, and with all as float64.
Read = Annotated[NDArray[Element], 1, True]
Read2 = Annotated[NDArray[Element], 2, True]
Write = Annotated[NDArray[Element], 1, False]
Write2 = Annotated[NDArray[Element], 2, False]

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_compilers: list[Callable[[], Any]] = []
_compiling = threading.RLock()


def inner(function: Function) -> Function:
    """A function that only kernels call. Keep it in their file, which keys their cache."""
    return cast(Function, numba.njit(error_model="numpy", forceinline=True)(function))


def kernel(function: Function) -> Function:
    """Compile `function`, with IEEE arithmetic."""
    return _lazily_compiled(function, fastmath=False)


def summing_kernel(function: Function) -> Function:
    """Compile `function`, letting sums be vectorised. NaN and infinity still propagate."""
    return _lazily_compiled(function, fastmath={"reassoc", "contract"})


def compile_all() -> None:
    """Compile, or load from the cache, every kernel that has been imported."""
    for compiler in _compilers:
        compiler()


def _lazily_compiled(function: Function, fastmath: bool | set[str]) -> Function:
    @functools.cache
    def compiled() -> Any:
        options = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
        with _compiling:
            try:
                return numba.njit(_signatures(function), cache=True, **options)(function)
            except (RuntimeError, OSError):  # Numba cannot write to any folder for its cache.
                return numba.njit(_signatures(function), **options)(function)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    _compilers.append(compiled)
    return cast(Function, call)


def _signatures(function: Callable[..., Any]) -> list[tuple[Any, ...]]:
    hints = get_type_hints(function, include_extras=True)
    arguments = [hints[name] for name in inspect.signature(function).parameters]
    both = (tuple(_numba_type(hint, real) for hint in arguments) for real in ("f4", "f8"))
    return list(dict.fromkeys(both))


def _numba_type(hint: Any, real: str) -> Any:
    if get_origin(hint) is not Annotated:
        return _SCALARS.get(hint) or numba.from_dtype(np.dtype(hint))
    element, dimensions, read_only = get_args(hint)
    while not _is_numpy_scalar(element):
        element = get_args(element)[-1]
    element = get_origin(element) or element
    dtype = np.dtype(real if element is np.floating else element)
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=read_only)


def _is_numpy_scalar(hint: Any) -> bool:
    kind = get_origin(hint) or hint
    return isinstance(kind, type) and issubclass(kind, np.generic)
