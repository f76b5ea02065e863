"""Giving freed memory back to the system.

glibc keeps a heap for each thread, at that thread's peak, so a server would creep up to the sum
of those peaks. One heap that is trimmed between calls stays flat.
"""

import ctypes
import sys

_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_one_heap() -> None:
    """Call this before any thread starts."""
    if configure := getattr(_LIBC, "mallopt", None):
        configure(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)
