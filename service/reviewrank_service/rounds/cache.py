"""Prepared collections by content hash, within a bound. Losing one costs time, never an answer."""

import threading
from collections import OrderedDict

from reviewrank_service.rounds.collection import Collection

# What a collection takes in memory, however few its documents.
_LEAST_BYTES = 1 << 20


class CollectionCache:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[str, Collection] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Collection | None:
        with self._lock:
            return self._entries.get(key)

    def keep(self, key: str, collection: Collection) -> bool:
        """Call it after each round, since a collection grows as it is prepared."""
        with self._lock:
            self._entries.pop(key, None)
            if _cost(collection) > self._most_bytes:
                return False
            self._entries[key] = collection
            while sum(map(_cost, self._entries.values())) > self._most_bytes:
                self._entries.popitem(last=False)
            return True


def _cost(collection: Collection) -> int:
    return max(collection.nbytes, _LEAST_BYTES)
