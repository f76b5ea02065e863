"""The process's memory: how much it may have, how it takes it, and how it gives it back.

By default glibc keeps a heap for each thread at that thread's peak, so a server creeps up to the
sum of those peaks. It also returns each message's buffer at once, and then pays for fresh pages
again. One heap that keeps such buffers, and is trimmed after large calls, is both flat and fast.
"""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from reviewrank_service.errors import InvalidInput, MemoryBusy, MemoryExceeded
from reviewrank_service.limits import Limits
from reviewrank_service.memory import Account, MemoryBudget

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
# What the heap may keep of freed blocks.
_KEPT_BYTES = 64 << 20
# The kernel charges a container for sockets and page tables too.
_SHARE_OF_CONTAINER = 0.9
# gRPC takes in a whole message before its size is known, and each call has one on its way.
_MESSAGES_IN_BUDGET = 32


class ProcessMemory:
    """Keeps the budget's capacity at what the process itself leaves of the limit."""

    def __init__(self, limits: Limits, strict: bool) -> None:
        self.limit = limits.max_memory_bytes or int(_SHARE_OF_CONTAINER * container_bytes())
        self.message_bytes = limits.max_message_bytes
        if strict:
            self.message_bytes = min(self.message_bytes, self.limit // _MESSAGES_IN_BUDGET)
        self.budget = MemoryBudget(self.limit, 2 * self.message_bytes, strict)
        self.budget.after_eviction = release_free_memory
        self._process = psutil.Process()
        self._at_start = self._at_rest = 0

    def start(self) -> None:
        """Call this once code and encoders have loaded."""
        release_free_memory()
        self._at_start = self._at_rest = self._resident()
        self.settle(0)
        if self.budget.strict and self.budget.most < self.budget.small:
            cause = f"{self.limit:,} is too little: the server takes {self._at_start:,} at rest"
            raise InvalidInput("--max-memory-bytes", cause)

    def settle(self, model_bytes: int) -> None:
        """`model_bytes` are those of the folder's models. When idle, measure all the rest."""
        budget = self.budget
        with budget.lock:
            if not budget.accounts:
                release_free_memory()
                self._at_rest = max(self._at_start, self._resident() - budget.cached - model_bytes)
            # gRPC copies one message at a time twice over, to hand it to Python.
            spare = _KEPT_BYTES + 2 * self.message_bytes
            budget.capacity = self.limit - self._at_rest - model_bytes - spare

    def check(self, account: Account) -> None:
        """Stop a large call if the process is past its limit, since estimates can fall short."""
        budget = self.budget
        if account.held <= budget.small or not budget.strict or self._resident() <= self.limit:
            return
        budget.evict(budget.cached)
        release_free_memory()
        if (excess := self._resident() - self.limit) > 0:
            large = [other for other in budget.accounts[:] if other.held > budget.small]
            if large == [account]:
                raise MemoryExceeded(budget.most + excess, budget.most)
            if large[:1] != [account]:
                raise MemoryBusy

    def close(self, account: Account) -> None:
        if account.peak > self.budget.small:
            release_free_memory()
        self.budget.close(account)

    def _resident(self) -> int:
        return int(self._process.memory_info().rss)


def container_bytes(root: Path = Path("/")) -> int:
    """The lowest limit of this process's control groups, v1 or v2, or else the machine's memory."""
    limits, groups = [int(psutil.virtual_memory().total)], root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        group = Path(path.lstrip("/"))
        # A parent's limit binds too, and a container may see its own group as the root.
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # No such file, or "max".
                limits.append(
                    int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())
                )
    return min(limits)


def share_one_heap() -> None:
    """Call this before any thread starts."""
    if configure := getattr(_LIBC, "mallopt", None):
        configure(_M_ARENA_MAX, 1)
        configure(_M_MMAP_THRESHOLD, 16 << 20)
        configure(_M_TRIM_THRESHOLD, _KEPT_BYTES)


def release_free_memory() -> None:
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)
