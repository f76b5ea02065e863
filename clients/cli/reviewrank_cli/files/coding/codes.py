"""The names of codes, and the list of those that a frame or a study has."""

import re
import unicodedata
from collections.abc import Iterable

from reviewrank_cli.files.spreadsheet_text import as_a_number_would_be, restored

# 102 as a program may save it: 102.0 or 1.02E+02.
_AS_FLOAT = re.compile(r"[1-9]\d{0,8}\.0+|\d(\.\d+)?[Ee]\+0\d")


def code_name(cell: str) -> str:
    name = restored(cell.strip())
    if _AS_FLOAT.fullmatch(name) and float(name).is_integer():
        return f"{float(name):.0f}"
    # ";" separates codes, so no name can hold one.
    return name.replace(";", ",")


def code_key(name: str) -> str:
    """Codes are the same whatever their letter case, spacing, leading zeros or full stop."""
    words = unicodedata.normalize("NFKC", name).casefold().split()
    return as_a_number_would_be(re.sub(r"\.0*$", "", " ".join(words)))


def split_codes(cell: str) -> tuple[str, ...]:
    return tuple(code for part in cell.split(";") if (code := code_name(part)))


def natural(name: str) -> list[str]:
    """A key that sorts 9 before 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


class CodeList:
    """Codes in order, with their labels. A frame's list is `closed`: files can add none."""

    def __init__(self, codes: Iterable[str] = (), *, closed: bool = False) -> None:
        self.names: list[str] = []
        self.labels: dict[str, str] = {}
        self.closed = closed
        self._positions: dict[str, int] = {}
        self._by_label: dict[str, int | None] = {}
        self.add(codes)

    def add(self, codes: Iterable[str]) -> None:
        for name in codes:
            if self._positions.setdefault(code_key(name), len(self.names)) == len(self.names):
                self.names.append(name)

    def label(self, code: str, label: str) -> None:
        """People may then write the label for the code, or both."""
        if label and (position := self.find(code)) is not None:
            self.labels.setdefault(self.names[position], label)
            for key in map(code_key, (code_name(label), code_name(f"{code} {label}"))):
                if self._by_label.setdefault(key, position) != position:
                    self._by_label[key] = None  # Several nets each have an "Other".

    def find(self, name: str) -> int | None:
        key = code_key(name)
        return self._positions.get(key, self._by_label.get(key))
