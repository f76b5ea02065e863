"""What the cells of code columns say, with what programs write for an empty one taken out."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Integers
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import CodeList, code_key, code_name, natural, split_codes
from reviewrank_cli.files.coding.columns import CodeColumns, value_map
from reviewrank_cli.files.coding.separators import UnclearCode, separated
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.tables.collection import Collection

# Keys of cells, unless the frame has such a code. SPSS writes #NULL!, and a full stop has no key.
_EMPTY = frozenset({"", "-", "--", "(blank)", "[]", "nan", "null", "<na>", "#null!", "\\n"})
_ITEM = r"""'[^']*'|"[^"]*"|\d+"""
_WIDE_SIGNS = str.maketrans("，、；", ",,;")
_PADDING = frozenset({"0", "-1", "na", "n/a", "n.a", "none"})

# A row's codes in the coder's order, as positions in the list. None: its cells are empty.
Given = tuple[int, ...] | None


def given_codes(
    rows: Collection, shape: CodeColumns, codes: CodeList, places: Sequence[int]
) -> list[Given]:
    """Of the rows at `places`. New codes are added to an open list, in natural order."""
    if shape.flagged:
        flags, flagged = flag_table(rows, shape, places), np.array(shape.flagged, object)
        written = [tuple(flagged[row == YES]) if (row != UNKNOWN).any() else None for row in flags]
        if not codes.closed:
            codes.add(shape.flagged)  # A column of zeros is a code too.
    else:
        cells = zip(*_mentions(rows, shape, codes, places), strict=True)
        joined = [";".join(filter(None, row)) for row in cells]
        parsed = {cell: split_codes(cell) or None for cell in set(joined)}
        written = [parsed[cell] for cell in joined]
    distinct = dict.fromkeys(filter(None, written))
    spellings = dict.fromkeys(one for some in distinct for one in some)
    try:
        parts = separated(spellings, codes, clear=any(len(some) > 1 for some in distinct))
    except UnclearCode as error:
        row = next(n for n, some in enumerate(written) if error.written in (some or ()))
        raise rows.problem(error.cause, places[row]) from None
    found = [part for some in parts.values() for part in some if codes.find(part) is None]
    found.sort(key=lambda part: part not in spellings)  # A code is spelt as where it stands alone.
    codes.add(sorted({code_key(part): part for part in reversed(found)}.values(), key=natural))
    for column in () if shape.flagged or codes.closed else shape.columns:
        for code, label in rows.table.columns[column].value_labels.items():
            codes.label(code, label)
    positions = {
        some: tuple(dict.fromkeys(codes.find(part) or 0 for one in some for part in parts[one]))
        for some in distinct
    }
    return [None if some is None else positions.get(some, ()) for some in written]


def flag_table(rows: Collection, shape: CodeColumns, places: Sequence[int]) -> Integers:
    """Rows by columns. An empty cell says no, unless its column says no in so many words."""
    table = np.empty((len(places), len(shape.columns)), np.int8)
    for n, column in enumerate(shape.columns):
        cells = _cells(rows, column, CodeList(), places)
        meanings = {cell: names.yes_or_no(cell) for cell in dict.fromkeys(cells)}
        for cell in (cell for cell, meaning in meanings.items() if meaning is None):
            cause = f"{quoted(cell)} is neither yes nor no; say which with --map-value"
            raise rows.problem(cause, places[cells.index(cell)], column)
        table[:, n] = np.array([meanings[cell] for cell in cells])
    silent = ~(table == NO).any(axis=0) & (table != UNKNOWN).any(axis=1, keepdims=True)
    table[silent & (table == UNKNOWN)] = NO
    return table


def _cells(rows: Collection, column: int, codes: CodeList, places: Sequence[int]) -> list[str]:
    mapped, every = value_map(rows.table.reading.map_value), rows.cells(column)
    cells, meanings = [every[place] for place in places], {}
    for cell in dict.fromkeys(cells):
        key = code_key(cell)
        if key in mapped or codes.find(cell) is not None:
            meanings[cell] = mapped.get(key, cell.strip())
        elif key in _EMPTY or names.UNANSWERED.fullmatch(key) or key.startswith("no to "):
            meanings[cell] = ""
        elif any(map(names.is_error, re.split("[;,|]", cell))):
            fix = f"mend it, or pass --map-value '{cell.strip()}=empty'"
            cause = f"{quoted(cell)} is a spreadsheet's error, and no code; {fix}"
            raise rows.problem(cause, places[cells.index(cell)], column)
        else:
            meanings[cell] = _unlisted(cell.strip()).translate(_WIDE_SIGNS)
    return [meanings[cell] for cell in cells]


def _unlisted(cell: str) -> str:
    """A list as Python and JSON write it: [101, 102] or ['Price', 'Staff']."""
    if not re.fullmatch(rf"\[\s*(?:(?:{_ITEM})\s*(?:,\s*|(?=\])))+\]", cell):
        return cell
    return ";".join(code_name(re.sub("^['\"]|['\"]$", "", one)) for one in re.findall(_ITEM, cell))


def _mentions(
    rows: Collection, shape: CodeColumns, codes: CodeList, places: Sequence[int]
) -> list[list[str]]:
    table, reading = rows.table, rows.table.reading
    columns = [_cells(rows, column, codes, places) for column in shape.columns]
    declared = frozenset[str]().union(*(table.columns[n].missing for n in shape.columns))
    later = {cell for cells in columns[1:] for cell in cells}
    # Programs that leave no cell empty fill the unused mentions with something.
    padded = all(rows.cells(n)[place].strip() for n in shape.columns[1:] for place in places)
    padding = {
        c for c in later if c == "NA" or (padded and (code_key(c) in _PADDING or c in declared))
    }
    nothing = {cell for cell in padding | declared if codes.find(cell) is None}
    every = {cell for cells in columns for cell in cells}
    # R writes NA for an empty cell. N/A may be a code's name, but hardly among numbers.
    worded = {cell for cell in every if any(map(str.isalpha, cell))}
    doubtful = worded if set(map(names.plain, worded)) == {"na"} else {"NA"}
    for cell in sorted(every & (doubtful | declared)):
        labelled = any(cell in table.columns[n].value_labels for n in shape.columns)
        if codes.find(cell) is not None or cell in padding:
            continue
        if codes.closed or cell.startswith("-") or (cell in doubtful and reading.empty_codes):
            nothing.add(cell)
        elif labelled or cell in value_map(reading.map_value).values():
            nothing.discard(cell)
        else:
            at = min(cells.index(cell) for cells in columns if cell in cells)
            fix = f"pass --map-value {cell}=empty, or list it in a --frame"
            raise rows.problem(f"{cell} may be a code or an empty cell; {fix}", places[at])
    columns = [
        ["" if cell in nothing or (n and cell in padding) else cell for cell in cells]
        for n, cells in enumerate(columns)
    ]
    filled = [list(filter(None, row)) for row in zip(*columns, strict=True)]
    repeating = [n for n, row in enumerate(filled) if len(set(row)) < len(row)]
    if len(repeating) > 1 + len(filled) / 10:
        cell = Counter(filled[repeating[0]]).most_common(1)[0][0]
        raise rows.problem(
            f"{quoted(cell)} stands in several of {table.describe(shape.columns, 4)}, so it is no "
            "code; say what it means with --map-value, as in 1=yes, 2=no or 999=empty",
            places[repeating[0]],
        )
    return columns
