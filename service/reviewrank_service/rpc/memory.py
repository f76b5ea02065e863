"""How the server takes memory from the system, and gives it back.

By default glibc keeps a heap for each thread at that thread's peak, so a server creeps up to the
sum of those peaks. It also returns each message's buffer at once, and then pays for fresh pages
again. One heap that keeps such buffers, and is trimmed between calls, is both flat and fast.
"""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_one_heap() -> None:
    """Call this before any thread starts."""
    if configure := getattr(_LIBC, "mallopt", None):
        configure(_M_ARENA_MAX, 1)
        configure(_M_MMAP_THRESHOLD, 16 << 20)
        configure(_M_TRIM_THRESHOLD, 64 << 20)


def release_free_memory() -> None:
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)
