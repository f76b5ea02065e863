"""Finds the codes' columns: joined in one, a column a mention, or a yes/no column a code."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

import click

from reviewrank.values.arrays import NO
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import CodeList, code_key, code_name, natural
from reviewrank_cli.files.errors import FileProblem, listed
from reviewrank_cli.files.tables.table import Table

FLAG_PREFIX = "code_"
# Columns by their position, each under its name without the question's: Q1_codes is "codes".
View = Mapping[int, str]


@dataclass(frozen=True)
class CodeColumns:
    columns: tuple[int, ...]
    # The code of each column, when they hold yes and no.
    flagged: tuple[str, ...] = ()


@cache
def value_map(options: tuple[str, ...]) -> dict[str, str]:
    """What each --map-value puts in place of a cell, by the cell's `code_key`."""
    if not all("=" in option for option in options):
        raise click.BadParameter("write it as CELL=MEANING", param_hint="--map-value")
    pairs = (option.rpartition("=")[::2] for option in options)
    return {code_key(cell): "" if meaning == "empty" else meaning for cell, meaning in pairs}


def short_name(name: str, question: str) -> str | None:
    """Q1_codes and codes_Q1 are both Q1's "codes". None for a column that is not the question's."""
    stem = re.escape(re.sub(r"(?i)(?<=\w)[_ ](text|oe|open|verbatim)$", "", question))
    own = rf"(?:{re.escape(question)}|{stem})"
    found = re.fullmatch(rf"(?is){own}(?:[_ .:-]+|(?=code))(.+)|(codes?\d*)[_ .]{own}", name)
    return found and (found[1] or found[2])


def matching(table: Table, patterns: Sequence[str]) -> list[int]:
    found = [
        n
        for pattern in patterns
        for n, name in enumerate(table.names)
        if fnmatchcase(name.lower(), pattern.lower()) or pattern in (name, str(n + 1))
    ]
    return list(dict.fromkeys(found))


def code_columns(
    table: Table,
    view: View,
    codes: CodeList,
    not_codes: Collection[str] = (),
    any_flags: bool = True,
) -> CodeColumns | None:
    """Those that the user named, or else the usual ones. `not_codes` are the survey's variables."""
    ours = any(names.plain(name) == "suggested" for name in view.values())
    named = [] if ours else matching(table, table.reading.code_columns)
    if named:
        return shape_of(table, {n: view[n] for n in named if n in view}, codes)
    plain = {n: names.plain(name) for n, name in view.items()}
    for tier in names.CODES:
        if len(joined := [n for n in view if plain[n] in tier]) > 1:
            fix = "pick one, by name or number, with --code-columns"
            raise table.problem(f"{table.describe(joined)} could be the same thing; {fix}")
        if joined:
            return CodeColumns(tuple(joined))
    mentions = [n for n in view if names.MENTION.fullmatch(plain[n])]
    mentions.sort(key=lambda n: natural(plain[n]))
    if mentions and not _hold_flags(table, mentions):
        return CodeColumns(tuple(mentions))
    flags = [n for n in view if _hold_flags(table, [n]) and table.names[n] not in not_codes]
    chosen = (
        [n for n in flags if codes.find(code_of(table, n, view[n], codes)) is not None]
        or [n for n in flags if view[n].lower().startswith(FLAG_PREFIX)]
        or [n for n in flags if any_flags and plain[n] not in names.KNOWN and table.sampled(n)]
    )
    # A code that nobody has mentioned yet has an empty column.
    unused = [n for n in flags if not table.sampled(n) and not view[n].startswith("column ")]
    if chosen and not codes.closed and not view[chosen[0]].lower().startswith(FLAG_PREFIX):
        chosen += [n for n in unused if plain[n] not in names.KNOWN]
    return shape_of(table, {n: view[n] for n in sorted(chosen)}, codes)


def shape_of(table: Table, view: View, codes: CodeList) -> CodeColumns | None:
    if not view:
        return None
    if not _hold_flags(table, list(view)):
        return CodeColumns(tuple(view))
    return CodeColumns(tuple(view), tuple(code_of(table, n, view[n], codes) for n in view))


def no_codes(table: Table) -> FileProblem:
    if patterns := table.reading.code_columns:
        return table.problem(f"--code-columns {listed(patterns)} fits none of {table.describe()}")
    fix = "name them with --code-columns, as in --code-columns 'Q5_*'"
    return table.problem(f"no codes were found among {table.describe()}; {fix}")


def _hold_flags(table: Table, columns: Sequence[int]) -> bool:
    """A stray cell among zeros and ones is an error to report, and no reason to drop a code."""
    mapped = value_map(table.reading.map_value)
    cells = [cell[:20] for n in columns for cell in table.sampled(n)]
    meanings = {cell: names.yes_or_no(mapped.get(code_key(cell), cell)) for cell in set(cells)}
    strays = [
        cell for cell in cells if meanings[cell] is None and not names.UNANSWERED.fullmatch(cell)
    ]
    few = len(strays) <= len(cells) / 4 and len(set(strays)) <= 2
    return not strays or (NO in meanings.values() and few)


def code_of(table: Table, column: int, name: str, codes: CodeList) -> str:
    """The code that a yes/no column stands for: Q5_301 is 301 if the frame has that code."""
    label = table.columns[column].label
    if label.startswith(FLAG_PREFIX):
        name = label  # SPSS allows few characters in a name.
    if choice := re.search(r"\(choice='?(.+?)'?\)$|\[(.+)\]$", name):
        name = choice[1] or choice[2]
    bare = name[len(FLAG_PREFIX) :] if name.lower().startswith(FLAG_PREFIX) else name
    for candidate in (table.names[column], name, bare, label, name.rpartition("_")[2]):
        if (position := codes.find(code_name(candidate))) is not None:
            return codes.names[position]
    return code_name(bare or name)
