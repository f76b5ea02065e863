"""The privilege screen: which documents have one of counsel's names, addresses or terms."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import re2

from reviewrank.values.arrays import Flags
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.review_round import PrivilegeScreen
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.screen_patterns import attorney_patterns, plain, term_patterns

MOST_ENTRIES, LONGEST_ENTRY = 5000, 300
_ANCHORS_BYTES, _PATTERN_BYTES = 1 << 26, 1 << 19


class Screen:
    """One pass finds every entry's anchor. Only the entries that it finds are then looked for."""

    def __init__(self, screen: PrivilegeScreen) -> None:
        by_anchor: dict[str, list[tuple[str, str]]] = {}
        for name, patterns_of in (("attorneys", attorney_patterns), ("terms", term_patterns)):
            entries, field = getattr(screen, name), f"brief.screen.{name}"
            if len(entries) > MOST_ENTRIES:
                cause = f"there are {len(entries):,}; the most is {MOST_ENTRIES:,}"
                raise InvalidInput(field, cause)
            for place, entry in enumerate(map(str.strip, entries)):
                patterns = patterns_of(plain(entry)) if len(entry) <= LONGEST_ENTRY else []
                if entry and not patterns:
                    cause = f"needs a word, and at most {LONGEST_ENTRY} characters"
                    raise InvalidInput(field, f"entry {place} {cause}")
                for anchor, whole in patterns:
                    by_anchor.setdefault(anchor, []).append((entry, whole))
        self._entries = list(by_anchor.values())
        self._compiled: dict[str, Any] = {}
        self._anchors = re2.Set.SearchSet(_options(_ANCHORS_BYTES))
        try:
            for anchor in by_anchor:
                self._anchors.Add(anchor.encode())
            self._anchors.Compile()
        except re2.error:
            raise InvalidInput("brief.screen", "its entries are too long, taken together") from None

    @classmethod
    def of(cls, screen: PrivilegeScreen) -> Self | None:
        return cls(screen) if any(map(str.strip, (*screen.attorneys, *screen.terms))) else None

    def hits(self, collection: Collection) -> Flags:
        """For each document: whether an entry is in its text, parties or subject."""

        def search(block: Documents, _: slice) -> Flags:
            return np.zeros(len(block), bool) if block.texts is None else self.search(block.texts)

        parts = collection.map(search)
        hits = np.concatenate(parts) if parts else np.zeros(collection.size, bool)
        fields = collection.fields
        for column in (fields.senders, fields.recipients, fields.subjects):
            if column is not None:
                hits |= self.search(column.slice(0, collection.size))
        return hits

    def search(self, texts: Strings) -> Flags:
        return np.fromiter(map(any, map(self._found, texts.encoded())), bool, len(texts))

    def entries_in(self, texts: list[str]) -> list[str]:
        return sorted({entry for text in texts for entry in self._found(text.encode())})

    def _found(self, text: bytes) -> Iterator[str]:
        text = text.lower() if text.isascii() else plain(text.decode()).encode()
        for anchor in self._anchors.Match(text) or ():
            for entry, whole in self._entries[anchor]:
                if whole not in self._compiled:
                    bounded = f"(?:^|[^a-z0-9])(?:{whole})(?:$|[^a-z])".encode()
                    self._compiled[whole] = re2.compile(bounded, _options(_PATTERN_BYTES))
                if self._compiled[whole].search(text):
                    yield entry


def _options(most_bytes: int) -> Any:
    options = re2.Options()
    options.encoding, options.max_mem = re2.Options.Encoding.LATIN1, most_bytes
    options.never_capture, options.log_errors = True, False
    return options
