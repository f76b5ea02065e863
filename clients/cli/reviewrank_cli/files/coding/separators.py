"""Codes that people joined by something other than ";", which a name may also hold."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from difflib import get_close_matches
from itertools import pairwise

from reviewrank_cli.files.coding.codes import CodeList, code_key
from reviewrank_cli.files.errors import listed, quoted

_MOST_WORDS = 30
_WORD = re.compile(r"(?!- )[^\s,|/+&:]+")
_NUMBERS = re.compile(r"[A-Za-z]{0,3}\d[\w.]*([\s,+&]+[A-Za-z]{0,3}\d[\w.]*)+")
# A spreadsheet reads 101,102 as a number, and saves 101102 or 101.102.
_RUN_TOGETHER = re.compile(r"(\d{2,3}?)((?:[.-]?[1-9]\d\d)+)")
_FIX = 'join codes by ";", or list them in a --frame'


class UnclearCode(Exception):
    def __init__(self, written: str, cause: str) -> None:
        self.written, self.cause = written, cause


def separated(written: Collection[str], codes: CodeList, *, clear: bool) -> dict[str, list[str]]:
    """The codes in each of a file's distinct spellings.

    A file is `clear` if it shows that it keeps codes apart by ";" or by columns.
    """
    if codes.closed:
        return {one: _in_frame(one, codes) for one in written}
    parts = {one: [one] if codes.find(one) is not None else _plainly(one) for one in written}
    pieces = {piece for some in parts.values() for piece in some}
    finer = _at_commas(pieces, codes, clear)
    pieces = {piece for some in finer.values() for piece in some}
    finest = _at_other_signs(pieces, codes, clear)
    return {
        one: [code for part in some for piece in finer[part] for code in finest[piece]]
        for one, some in parts.items()
    }


def _in_frame(written: str, codes: CodeList) -> list[str]:
    def is_code(name: str) -> bool:
        return codes.find(name) is not None

    if is_code(written):
        return [written]
    if found := _made_of(written, is_code) or _made_of(" ".join(_triples(written)), is_code):
        return found
    stranger = next((part for part in _split(written, "[,|\n]") if not is_code(part)), written)
    close = get_close_matches(stranger, codes.names, 1)
    hint = f"is {quoted(close[0])} meant?" if close else f"it has {listed(codes.names)}"
    raise UnclearCode(written, f"the code {quoted(stranger)} is not in the frame; {hint}")


def _split(written: str, separator: str) -> list[str]:
    return [part for part in map(str.strip, re.split(separator, written)) if part] or [written]


def _plainly(written: str) -> list[str]:
    parts = _split(written, "[|\n]")
    return [c for p in parts for c in (_WORD.findall(p) if _NUMBERS.fullmatch(p) else [p])]


def _triples(written: str) -> list[str]:
    found = _RUN_TOGETHER.fullmatch(written)
    return [found[1], *re.findall(r"\d{3}", found[2])] if found else []


def _made_of(written: str, is_code: Callable[[str], bool]) -> list[str]:
    """The codes that make up all of it, the longest first; else none."""
    words, found = list(_WORD.finditer(written)), list[str]()
    while words:
        runs = [written[words[0].start() : last.end()] for last in words[:_MOST_WORDS]]
        length = next((n for n in range(len(runs), 0, -1) if is_code(runs[n - 1])), 0)
        if not length and not (found and words[0][0] == "and"):
            return []
        found += runs[length - 1 : length]
        del words[: length or 1]
    return found


def _at_commas(written: set[str], codes: CodeList, clear: bool) -> dict[str, list[str]]:
    """Commas separate if some cell's parts all turn up elsewhere too: "Food, drink" is a name."""
    parts = {one: [one] if codes.find(one) is not None else _split(one, ",") for one in written}
    keys = {one: tuple(map(code_key, some)) for one, some in parts.items()}
    alone = {some[0] for some in keys.values() if len(some) == 1} | set(map(code_key, codes.names))
    uses = Counter(key for some in set(keys.values()) for key in some)
    pairs = Counter(pair for some in set(keys.values()) for pair in pairwise(some))
    joined = sorted(one for one in written if len(keys[one]) > 1)
    if clear or not any(all(key in alone or uses[key] > 1 for key in keys[one]) for one in joined):
        for one in joined:
            if not clear and alone.intersection(keys[one]) and len(joined) > 1:
                raise UnclearCode(one, f"{quoted(one)} may be one code or several; {_FIX}")
        return {one: parts[one] if alone.issuperset(keys[one]) else [one] for one in written}
    for one in joined:
        for pair in pairwise(keys[one]):
            if uses[pair[0]] == uses[pair[1]] == pairs[pair] and alone.isdisjoint(pair):
                raise UnclearCode(one, f"a comma in {quoted(one)} may be part of a name; {_FIX}")
    return parts


def _at_other_signs(written: set[str], codes: CodeList, clear: bool) -> dict[str, list[str]]:
    """Spaces, "/", "+" and "&" separate only names that also stand alone."""
    alone = set(map(code_key, [*written, *codes.names]))
    parts = {one: [one] for one in written}
    new = [] if clear else sorted(one for one in written if codes.find(one) is None)
    triples = Counter(triple for one in new for triple in set(_triples(one)))
    for one in new:
        parts[one] = _made_of(one, lambda n: n != one and code_key(n) in alone) or [one]  # noqa: B023
        if alone.intersection(numbers := _triples(one)):
            if any(n not in alone and triples[n] < 2 for n in numbers) or numbers[0] not in alone:
                raise UnclearCode(one, f"{one} looks like several codes run together; {_FIX}")
            parts[one] = numbers
    for separator in (r"[/+&]| and ", r"\s"):
        keys = {one: list(map(code_key, _split(one, separator))) for one in new}
        uses = Counter(key for some in keys.values() for key in some)
        doubtful = [
            one
            for one in new
            if len(parts[one]) == 1 < len(keys[one])
            and alone.intersection(keys[one])
            and all(key in alone or uses[key] > 1 for key in keys[one])
        ]
        if len({key for one in doubtful for key in keys[one]} & alone) > 1:
            one = doubtful[0]
            raise UnclearCode(one, f"{quoted(one)} may be one code or several; {_FIX}")
    return parts
