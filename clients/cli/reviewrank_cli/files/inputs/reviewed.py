"""What people have said about the collection, from any number of files that came back."""

from pathlib import Path

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table


def _firsts(keys: Integers, among: Integers) -> Integers:
    """Of the positions `among`, the first for each key."""
    return among[np.sort(np.unique(keys[among], return_index=True)[1])]


def _refuse_repeats(returned: Collection, keys: Integers, among: Integers) -> None:
    if len(again := np.setdiff1d(among, _firsts(keys, among))):
        repeated = list(dict.fromkeys(returned.ids[at] for at in again))
        raise returned.problem(
            f"ids are repeated: {listed(repeated)}; keep one answer of each", again[0]
        )


def _conflict(returned: Collection, at: int, subject: str, other: Path) -> FileProblem:
    cause = f"{subject} of {quoted(returned.ids[at])} differs in {other}; settle it in one of them"
    return returned.problem(cause, at)


def refuse_to_lose_work(path: Path | None) -> None:
    """A list to fill in is not written over one that somebody has begun to fill in."""
    if path is None or not path.is_file():
        return
    try:
        table = Table(path, Reading())
    except FileProblem:
        return
    roles = names.RESPONSIVE, names.PRIVILEGED, names.CHECKED
    answers = [n for role in roles if (n := table.usual(role)) is not None]
    codes, suggested = table.usual(names.CODES), table.usual(names.SUGGESTED)
    for _, cells in table.rows():
        before = "" if suggested is None else cells[suggested]
        if any(cells[n].strip() for n in answers) or (codes is not None and cells[codes] != before):
            raise table.problem("it holds somebody's answers; move it, or choose another name")
