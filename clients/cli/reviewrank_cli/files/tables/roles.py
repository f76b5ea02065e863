"""Which column is the id and which is the text, when the user has not said."""

import re
from collections.abc import Callable

from reviewrank.values.arrays import NO, YES
from reviewrank_cli.files import names
from reviewrank_cli.files.formats.text_files import looks_like_path
from reviewrank_cli.files.tables.table import Table

_SERIAL = re.compile(r"[\w-]*\d[\w-]*|[^\W\d][\w.-]*\d")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def find_id(table: Table) -> int | None:
    """None when no column could be the id. Rows are then numbered."""
    found = table.column(table.reading.id_column, names.ID, "--id-column")
    if found is not None:
        return found
    serials = [
        column
        for column in _unclaimed(table)
        if len(set(cells := table.sampled(column))) == len(table.sample) > 0
        and all(_SERIAL.fullmatch(cell) and not _DATE.match(cell) for cell in cells)
    ]
    if len(table.columns) > 1 and (0 in serials or len(serials) == 1):
        return serials[0]
    named = [n for n in serials if names.plain(table.names[n]).endswith(("id", "number", "key"))]
    if len(named) > 1:
        raise table.problem(f"{table.describe(named)} could be the id; pick with --id-column")
    return named[0] if named else None


def named_text(table: Table) -> int | None:
    found = table.column(table.reading.text_column, names.TEXT, "--text-column")
    if found is not None and not table.reading.text_column and not table.sampled(found):
        # Load files often leave Extracted Text empty and give a path beside it.
        path = table.usual(names.TEXT_PATH, "--text-column")
        return found if path is None else path
    return found


def text_candidates(table: Table, taken: set[int | None]) -> list[int]:
    candidates = [n for n in _unclaimed(table) if n not in taken and _is_wordy(table.sampled(n))]
    for narrower in (
        [n for n in candidates if all(cell.lower().endswith(".txt") for cell in table.sampled(n))],
        [n for n in candidates if table.columns[n].open_ended],
        [n for n in candidates if not _is_category(table.sampled(n))],
    ):
        if narrower:
            return narrower
    return candidates


def guess_text(table: Table, taken: set[int | None]) -> int:
    """The only column that could be the text."""
    candidates = text_candidates(table, taken)
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        found = f"{table.describe(candidates)} could each be the text"
    else:
        found = f"no text was found among {table.describe()}"
    again = ", which may be given once for each file" if table.reading.companion else ""
    raise table.problem(f"{found}; pick one with --text-column{again}")


def path_test(table: Table, column: int) -> Callable[[str], bool] | None:
    """Tells the cells that name a text file from those that are text. None if all are text."""
    cells = table.sampled(column)
    if table.is_folder:
        return None
    if names.plain(table.names[column]) in names.TEXT_PATH[0]:
        return lambda _: True
    # A load file may hold short texts itself, and point to the long ones.
    if sum(map(looks_like_path, cells)) > len(cells) / 2:
        return lambda cell: " " not in cell.strip() or cell.strip().lower().endswith(".txt")
    return looks_like_path if table.load_file else None


def _unclaimed(table: Table) -> list[int]:
    return [
        n
        for n, name in enumerate(table.plain_names)
        if name not in names.KNOWN and not names.MENTION.fullmatch(name) and n not in table.ignored
    ]


def _is_wordy(cells: list[str]) -> bool:
    cells = [cell for cell in cells if not names.UNANSWERED.fullmatch(cell)]
    wordy = sum(
        any(map(str.isalpha, cell[:200]))
        and not _SERIAL.fullmatch(cell[:200])
        and names.yes_or_no(cell[:200]) not in (YES, NO)
        for cell in cells
    )
    return wordy > len(cells) / 2


def _is_category(cells: list[str]) -> bool:
    """The answers to a closed question: a few values, again and again."""
    return len(set(cells)) <= min(12, len(cells) / 5)
