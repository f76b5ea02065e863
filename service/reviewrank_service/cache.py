"""Values kept between calls, within the memory budget. Losing one costs time, never an answer."""

from collections.abc import Hashable
from typing import Generic, TypeVar, cast

from reviewrank_service.memory import Entry, MemoryBudget, current_account

Value = TypeVar("Value")

# What a value takes in memory, however small its arrays.
_LEAST_BYTES = 1 << 20


class Cache(Generic[Value]):
    """The least recently used go first: past `most_bytes`, or when a call needs the room."""

    def __init__(self, budget: MemoryBudget, name: str, most_bytes: int) -> None:
        self.name, self.hits, self.misses = name, 0, 0
        self._budget, self._most_bytes = budget, most_bytes

    @property
    def nbytes(self) -> int:
        with self._budget.lock:
            return sum(e.size for (name, _), e in self._budget.entries.items() if name == self.name)

    def get(self, key: Hashable) -> Value | None:
        with self._budget.lock:
            if (entry := self._budget.entries.get((self.name, key))) is None:
                self.misses += 1
                return None
            self.hits += 1
            self._use(key, entry)
            return cast(Value, entry.value)

    def put(self, key: Hashable, value: Value, size: int) -> None:
        """Its bytes pass from the call that made it to the cache."""
        budget, size = self._budget, max(size, _LEAST_BYTES)
        with budget.lock:
            entry = budget.entries.setdefault((self.name, key), Entry(value, 0))
            if entry.value is value:
                growth, entry.size = size - entry.size, size
                budget.cached += growth
                if account := current_account.get():
                    budget.give(account, max(growth, 0))
            self._use(key, entry)
            budget.evict(self.nbytes - self._most_bytes, self.name)
            budget.evict(budget.reserved + budget.cached - budget.capacity)

    def _use(self, key: Hashable, entry: Entry) -> None:
        self._budget.entries.move_to_end((self.name, key))
        if (account := current_account.get()) and entry not in account.entries:
            account.entries.add(entry)
            entry.users += 1
