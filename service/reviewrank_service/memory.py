"""One budget of memory for all calls and caches. A call reserves before it allocates.

Caches give way to calls, and a call that still does not fit waits. Calls grow as they stream, so
those that wait may hold what each other needs: then the younger give way, and the oldest goes on.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from reviewrank_service.errors import MemoryBusy, MemoryExceeded
from reviewrank_service.parallel import stop_if_abandoned

_LOOK_AGAIN_SECONDS = 0.1


@dataclass(eq=False)
class Entry:
    value: Any
    size: int
    # Calls that have it in hand. To drop it before they end would free nothing.
    users: int = 0


@dataclass(eq=False)
class Account:
    """What one call has reserved, and the cached values that it uses."""

    budget: "MemoryBudget"
    waits: bool = True
    held: int = 0
    peak: int = 0
    # What it is waiting for, if it is.
    wanted: int = 0
    entries: set[Entry] = field(default_factory=set)

    @property
    def total(self) -> int:
        return self.held + sum(entry.size for entry in self.entries)


current_account: ContextVar[Account | None] = ContextVar("current_account", default=None)


class MemoryBudget:
    """`capacity` bytes, the last `small` of which only calls that hold no more than that may use.

    Unless `strict`, estimates only empty the caches: no call waits, and none is refused.
    """

    def __init__(self, capacity: int, small: int = 0, strict: bool = True) -> None:
        self.capacity, self.small, self.strict = capacity, small, strict
        self.reserved = self.cached = self.waiting = 0
        self.lock = threading.RLock()
        self._changed = threading.Condition(self.lock)
        # Both oldest first. An entry's key is its cache's name and its key in that cache.
        self.accounts: list[Account] = []
        self.entries: OrderedDict[tuple[str, Hashable], Entry] = OrderedDict()
        self.after_eviction: Callable[[], None] = lambda: None

    @property
    def most(self) -> int:
        """That one call can have."""
        return self.capacity - self.small

    def open(self, waits: bool = True) -> Account:
        account = Account(self, waits)
        with self.lock:
            self.accounts.append(account)
        return account

    def close(self, account: Account) -> None:
        with self.lock:
            self.accounts.remove(account)
            while account.entries:
                account.entries.pop().users -= 1
            self.give(account, account.held)

    def take(self, account: Account, amount: int) -> None:
        with self.lock:
            if self.strict and not self._may_take(account, amount):
                self._wait(account, amount)
            account.held += amount
            account.peak = max(account.peak, account.held)
            self.reserved += amount
            if (excess := self.reserved + self.cached - self.capacity) > 0:
                self.evict(excess)

    def give(self, account: Account, amount: int) -> None:
        with self.lock:
            amount = min(amount, account.held)
            account.held -= amount
            self.reserved -= amount
            if self.waiting:
                self._changed.notify_all()

    def evict(self, amount: int, cache: str | None = None) -> None:
        """Drop the least recently used entries, of one cache or of all, until `amount` is free."""
        with self.lock:
            goal = self.cached - amount
            for key in [k for k, entry in self.entries.items() if not entry.users]:
                if self.cached > goal and cache in (None, key[0]):
                    self.cached -= self.entries.pop(key).size
            if self.cached < goal + amount:
                self.after_eviction()

    def _may_take(self, account: Account, amount: int) -> bool:
        after = account.held + amount
        if self.reserved + self.cached + amount <= self.most and not self.waiting:
            return True
        in_use = sum(entry.size for entry in self.entries.values() if entry.users)
        if self.reserved + in_use + amount > self.capacity:
            return False
        if after <= self.small:
            return True
        older = self.accounts[: self.accounts.index(account)]
        if account.held <= self.small and any(other.wanted for other in older):
            return False  # No call becomes large ahead of one that waits.
        large = (other.held for other in self.accounts if other is not account)
        return after + in_use + sum(held for held in large if held > self.small) <= self.most

    def _wait(self, account: Account, amount: int) -> None:
        account.wanted = amount
        self.waiting += 1
        try:
            while not self._may_take(account, amount):
                if (needed := account.total + amount) > self.most:
                    raise MemoryExceeded(needed, self.most)
                if not account.waits or self._is_in_the_way(account):
                    raise MemoryBusy
                self._changed.wait(_LOOK_AGAIN_SECONDS)
                stop_if_abandoned()
        finally:
            account.wanted = 0
            self.waiting -= 1

    def _is_in_the_way(self, account: Account) -> bool:
        """Whether the oldest call that waits could never go on while this one waits too."""
        waiting = [other for other in self.accounts if other.wanted]
        place = waiting.index(account)
        needed = waiting[0].wanted + sum(other.total for other in waiting[: place + 1])
        return place > 0 and account.total > 0 and needed > self.most


def reserve(amount: int) -> None:
    """Until the call ends, or `release`. Outside a call, this and its kin do nothing."""
    if amount > 0 and (account := current_account.get()):
        account.budget.take(account, amount)


def release(amount: int) -> None:
    if amount > 0 and (account := current_account.get()):
        account.budget.give(account, amount)


@contextmanager
def reserved(amount: int) -> Iterator[None]:
    """Never under a lock that another call may need, since it may wait for that call."""
    reserve(amount)
    yield
    release(amount)
