"""The ways in which mail writes a name, an address, a domain or a term, as RE2 patterns."""

import re
import unicodedata
from typing import NamedTuple

from reviewrank_service.models.features.characters import folded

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


class Pattern(NamedTuple):
    """Over the bytes of plain text. Whatever matches `whole` has `anchor`, which is far simpler."""

    anchor: str
    whole: str


def plain(text: str) -> str:
    """Without letter case and accents, which mail systems drop as they please."""
    pieces = (folded(text[start : start + 1000]) for start in range(0, len(text), 1000))
    text = "".join(unicodedata.normalize("NFKD", piece) for piece in pieces)
    return _PUNCTUATION.sub("'", _ACCENTS.sub("", text))


def _words(written: str, gap: str) -> str:
    return gap.join(_WORD.findall(written))


def term_patterns(entry: str) -> list[Pattern]:
    """`entry` is plain."""
    words = (
        _words(part, f"{_GAP}+") + "[a-z]*" * part.rstrip('"').endswith("*")
        for part in entry.split()
        if _WORD.search(part)
    )
    anchor = max(_WORD.findall(entry), key=len, default="")
    return [Pattern(anchor, f"{_GAP}+".join(words))] if anchor else []


def attorney_patterns(entry: str) -> list[Pattern]:
    """A plain entry may hold both a name and an address, as in "Jane Roe <jane@firm.example>"."""
    if _DOMAIN.fullmatch(entry := entry.strip()):
        return [_address("", entry), *_name(entry)]
    addresses = [_address(*found) for found in _ADDRESS.findall(entry)]
    return [*addresses, *_name(_ADDRESS.sub(" ", entry))]


def _address(user: str, domain: str) -> Pattern:
    domain = domain.replace(".", r"\.")
    if not (user := user.strip("'")):
        return Pattern(domain, rf"[a-z0-9]*@(?:[a-z0-9-]+\.)*{domain}")
    tagged = rf"{re.escape(user)}(?:\+[a-z0-9.-]*)?@{domain}"
    return Pattern(rf"{re.escape(user)}[@+]", tagged)


def _name(entry: str) -> list[Pattern]:
    entry = _ASIDE.sub(" ", entry)
    entry = untitled if _WORD.search(untitled := _TITLES.sub(" ", entry)) else entry
    family, _, given = entry.strip(' ,<>"\t').partition(",")
    parts = _PART.findall(f"{given} {family}")
    if not parts:
        return []
    anchor = rf"{_WORD.findall(parts[-1])[-1]}(?:$|[^a-z]|[a-z][0-9]*@)"
    if len(parts) == 1:
        return [Pattern(anchor, _words(parts[0], f"{_GAP}?"))]
    first, last = (_words(part, f"{_GAP}?") for part in (parts[0], parts[-1]))
    initial = first[0]
    middle = rf"(?:{_SPACE}[a-z'-]+\.?)?(?:{_GAP}+[a-z])?"
    forms = [
        _words(entry, f"{_GAP}+"),
        _words(f"{given} {family}", f"{_GAP}+"),
        rf"{first}{middle}{_GAP}*{last}" if len(first) > 1 else rf"{first}[a-z]+{_SPACE}{last}",
        rf"{last}(?:,? (?:jr|sr|ii|iii|esq)\.?)?[\s>,._]+{first}",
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
    return [Pattern(anchor, "|".join(forms))]
