"""The privilege screen: counsel's names, addresses, domains and terms, as mail writes them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import re2

from reviewrank.values.arrays import Flags
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.review_round import PrivilegeScreen
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features.characters import folded
from reviewrank_service.rounds.collection import Collection

MOST_ENTRIES, LONGEST_ENTRY = 5000, 300

_ADDRESS = re.compile(r"([\w.+'-]*)@\.?([\w-]+(?:\.[\w-]+)*)")
_DOMAIN = re.compile(r"(?:[\w-]+\.)+(?:com|org|net|gov|edu|law|legal|example|[a-z]{2})")
_ASIDE = re.compile(r"\([^)]*\)")
_WORD = re.compile(r"[^\W_]+")
# A name's parts, each of which may have several words, as "O'Brien" and "Anne-Marie" do.
_PART = re.compile(r"[^\s.]*[^\W_][^\s.]*")
_TITLES = re.compile(r"\b(?:mr|mrs|ms|dr|prof|hon|esq|esquire|jr|sr|ii|iii|kc|qc)\b\.?")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b]")
_PUNCTUATION = re.compile("[\u2010-\u2027]")
# Between two words: punctuation, a line break, or the margin of a quotation.
_GAP = r"[^a-z0-9\x80-\xff]"
_SPACE = r"[\s>]+"


class Screen:
    """One automaton for all the entries, so time is linear in the text however many there are."""

    def __init__(self, screen: PrivilegeScreen) -> None:
        self._patterns: dict[str, str] = {}
        for name, pattern_of in (("attorneys", _attorney), ("terms", _term)):
            entries, field = getattr(screen, name), f"brief.screen.{name}"
            if len(entries) > MOST_ENTRIES:
                raise InvalidInput(
                    field, f"there are {len(entries):,}; the most is {MOST_ENTRIES:,}"
                )
            for place, entry in enumerate(entries):
                if not entry.strip():
                    continue
                if len(entry) > LONGEST_ENTRY or not (pattern := pattern_of(_plain(entry))):
                    cause = f"needs a word, and at most {LONGEST_ENTRY} characters"
                    raise InvalidInput(field, f"entry {place} {cause}")
                self._patterns[entry.strip()] = pattern
        self._any = _compiled(self._patterns.values())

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

    def entries_in(self, texts: list[str]) -> list[str]:
        """In the order given."""
        encoded, entries = _plain(" 0 ".join(texts)).encode(), list(self._patterns)

        def among(some: list[str]) -> list[str]:
            if not _compiled(self._patterns[entry] for entry in some).search(encoded):
                return []
            half = len(some) // 2
            return among(some[:half]) + among(some[half:]) if half else some

        return among(entries) if self._any.search(encoded) else []

    def search(self, texts: Strings) -> Flags:
        plain = (
            text.lower() if text.isascii() else _plain(text.decode()).encode()
            for text in texts.encoded()
        )
        return np.fromiter(map(bool, map(self._any.search, plain)), bool, len(texts))


def _plain(text: str) -> str:
    """Without letter case and accents, which mail systems drop as they please."""
    pieces = (folded(text[start : start + 1000]) for start in range(0, len(text), 1000))
    text = "".join(unicodedata.normalize("NFKD", piece) for piece in pieces)
    return _PUNCTUATION.sub("'", _ACCENTS.sub("", text))


def _compiled(patterns: Iterable[str]) -> Any:
    options = re2.Options()
    options.encoding, options.max_mem = re2.Options.Encoding.LATIN1, 1 << 26
    options.never_capture, options.log_errors = True, False
    try:
        either = "|".join(patterns)
        return re2.compile(f"(?:^|[^a-z0-9])(?:{either})(?:$|[^a-z])".encode(), options)
    except re2.error:
        raise InvalidInput("brief.screen", "its entries are too long, taken together") from None


def _words(written: str, gap: str) -> str:
    return gap.join(_WORD.findall(written))


def _term(entry: str) -> str:
    words = (
        _words(part, f"{_GAP}+") + "[a-z]*" * part.rstrip('"').endswith("*")
        for part in entry.split()
        if _WORD.search(part)
    )
    return f"{_GAP}+".join(words)


def _attorney(entry: str) -> str:
    """An entry may hold both a name and an address, as in "Jane Roe <jane@firm.example>"."""
    if _DOMAIN.fullmatch(entry := entry.strip()):
        return "|".join([_address("", entry), *_name(entry)])
    addresses = [_address(*found) for found in _ADDRESS.findall(entry)]
    return "|".join([*addresses, *_name(_ADDRESS.sub(" ", entry))])


def _address(user: str, domain: str) -> str:
    domain = domain.replace(".", r"\.")
    if not (user := user.strip("'")):
        return rf"[a-z0-9]*@(?:[a-z0-9-]+\.)*{domain}"
    return rf"{re.escape(user)}(?:\+[a-z0-9.-]*)?@{domain}"


def _name(entry: str) -> list[str]:
    entry = _ASIDE.sub(" ", entry)
    entry = untitled if _WORD.search(untitled := _TITLES.sub(" ", entry)) else entry
    family, _, given = entry.strip(' ,<>"\t').partition(",")
    parts = _PART.findall(f"{given} {family}")
    if len(parts) < 2:
        return [_words(part, f"{_GAP}?") for part in parts]
    first, last = (_words(part, f"{_GAP}?") for part in (parts[0], parts[-1]))
    initial = first[0]
    middle = rf"(?:{_SPACE}[a-z'-]+\.?)?(?:{_GAP}+[a-z])?"
    forms = [
        _words(entry, f"{_GAP}+"),
        _words(f"{given} {family}", f"{_GAP}+"),
        rf"{first}{middle}{_GAP}*{last}" if len(first) > 1 else rf"{first}[a-z]+{_SPACE}{last}",
        rf"{last}(?:,? (?:jr|sr|ii|iii|esq)\.?)?[\s>,._]*{first}",
        rf"{last},[\s>]*{initial}",
        rf"{initial}[._][\s>]*(?:[a-z]\.[\s>]*)?{last}",
        rf"(?:{initial}[a-z]?{last}|{last}[._]?{initial})[0-9]*@[a-z0-9]+",
        rf"cn={initial}{last}",
        rf"(?:mr|mrs|ms|dr|attorney)\.?{_SPACE}{last}",
    ]
    if len(parts) > 2:
        # Known by a middle name, as "J. Mark Roe" may be.
        second = _words(parts[1], f"{_GAP}?")
        forms += [rf"{second}{_GAP}+{last}", rf"{last},[\s>]*{second}"] * (len(second) > 3)
    return forms
