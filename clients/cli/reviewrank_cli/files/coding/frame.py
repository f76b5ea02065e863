"""Code frames: the codes with their wording, their nets, and what they were before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from reviewrank.values.arrays import YES
from reviewrank.values.coding_round import Code
from reviewrank.values.inspection import CodeFrame, Net
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import CodeList, code_key, code_name, split_codes
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table

_COLUMNS = {
    "code": names.tiers("code", "id, code id, value, code number, code no"),
    "label": names.tiers("label", "name, code label, code name, brand, theme", "text"),
    "description": names.tiers("description, definition"),
    "synonyms": names.tiers("synonyms, synonym", "aliases, keywords, misspellings"),
    "net": names.tiers("net, nets"),
    "exclusive": names.tiers("exclusive"),
    "formerly": names.tiers("formerly, was, replaces"),
    "new": names.tiers("new"),
    "question": names.QUESTION,
}


@dataclass(frozen=True)
class Entry:
    code: str
    label: str = ""
    description: str = ""
    synonyms: tuple[str, ...] = ()
    nets: tuple[str, ...] = ()
    exclusive: bool = False
    formerly: tuple[str, ...] = ()
    # Added since coding began.
    new: bool = False

    @property
    def short_label(self) -> str:
        """A long label often runs on into a definition."""
        label = self.label or self.description
        return label.partition(": ")[0] if len(label) > 40 else label

    @property
    def worded(self) -> str:
        """As in "101 Punctuality"."""
        label = self.short_label
        return self.code if label in ("", self.code) else f"{self.code} {label}"


@dataclass(frozen=True)
class Frame:
    entries: tuple[Entry, ...] = ()

    def code_list(self) -> CodeList:
        """The codes, then those that they replace. Without a frame, any code is welcome."""
        codes = CodeList((entry.code for entry in self.entries), closed=bool(self.entries))
        codes.add(old for entry in self.entries for old in entry.formerly)
        for entry in self.entries:
            codes.label(entry.code, entry.short_label)
        return codes

    def brief(self) -> tuple[Code, ...]:
        return tuple(
            Code(e.code, ": ".join(filter(None, (e.label, e.description))), e.synonyms, e.formerly)
            for e in self.entries
        )

    def rules(self) -> CodeFrame:
        nets = dict.fromkeys(net for entry in self.entries for net in entry.nets)
        return CodeFrame(
            tuple(Net(net, tuple(e.code for e in self.entries if net in e.nets)) for net in nets),
            tuple(entry.code for entry in self.entries if entry.exclusive),
        )


def read_frame(path: Path) -> Frame:
    return read_frames([path], [""])[0]


def read_frames(paths: Sequence[Path], questions: Sequence[str]) -> list[Frame]:
    """Each question's frame: one file for all, a file for each, or as a column `question` says."""
    tables = [Table(path, Reading()) for path in paths]
    if all(table.usual(names.QUESTION) is not None for table in tables) or len(tables) == 1:
        return [_frame(tables, question, len(questions) == 1) for question in questions]
    if len(tables) != len(questions):
        cause = "give one, or one for each --text-column in the same order"
        raise click.BadParameter(cause, param_hint="--frame")
    return [_frame([table], one, True) for table, one in zip(tables, questions, strict=True)]


def _frame(tables: Sequence[Table], question: str, alone: bool) -> Frame:
    entries: dict[str, Entry] = {}
    nets: dict[str, str] = {}
    for table in tables:
        rows = _rows(table)
        named = dict.fromkeys(name for _, row in rows for name in split_codes(row["question"]))
        wanted = next(iter(named)) if alone and len(named) == 1 else question
        for number, row in rows:
            owners = set(map(names.plain, split_codes(row["question"])))
            if owners and names.plain(wanted) not in owners:
                continue
            entry = _entry(table, number, row)
            spelt = dict.fromkeys(nets.setdefault(code_key(net), net) for net in entry.nets)
            if code_key(entry.code) in entries:
                raise table.problem(f"the code {quoted(entry.code)} is repeated", number)
            entries[code_key(entry.code)] = replace(entry, nets=tuple(spelt))
        if named and len(tables) == 1 and names.plain(wanted) not in map(names.plain, named):
            cause = f"its column `question` has {listed(list(named))}, and not {quoted(question)}"
            raise table.problem(cause)
    spellings = {key: entry.code for key, entry in entries.items()}
    return Frame(
        tuple(
            replace(e, formerly=tuple(spellings.setdefault(code_key(o), o) for o in e.formerly))
            for e in entries.values()
        )
    )


def _rows(table: Table) -> list[tuple[int, dict[str, str]]]:
    columns = {role: table.usual(tiers) for role, tiers in _COLUMNS.items()}
    if columns["code"] is None:
        columns["code"] = columns["label"]
    if columns["code"] is None:
        raise table.problem(f"a code frame needs a column `code`, and it has {table.describe()}")
    if not table.sample:
        raise table.problem("it has a header but no codes")
    return [
        (number, {role: "" if n is None else cells[n].strip() for role, n in columns.items()})
        for number, cells in table.rows()
    ]


def _entry(table: Table, number: int, row: dict[str, str]) -> Entry:
    if not row["code"]:
        raise table.problem("it has no code", number)
    for role, cell in row.items():
        if names.is_error(cell):
            raise table.problem(f"{role} is {quoted(cell)}, a spreadsheet's error", number)
    marks = {role: names.yes_or_no(row[role], _COLUMNS[role]) for role in ("exclusive", "new")}
    for role in (role for role, mark in marks.items() if mark is None):
        raise table.problem(f"{role} is {quoted(row[role])}, not yes or no", number)
    numbered = re.fullmatch(r"[\d\s,|+]+", row["formerly"])
    return Entry(
        code_name(row["code"]),
        row["label"],
        row["description"],
        split_codes(re.sub("[,|\n]", ";", row["synonyms"])),
        split_codes(row["net"]),
        marks["exclusive"] == YES,
        split_codes(re.sub(r"\D", ";", row["formerly"]) if numbered else row["formerly"]),
        marks["new"] == YES,
    )
