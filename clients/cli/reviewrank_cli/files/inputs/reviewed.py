"""What people have said about the collection, from any number of files that came back."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.inputs.labelled import question_columns, review_answers
from reviewrank_cli.files.inputs.matching import positions_of, refuse_other_texts
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import note


def read_reviews(
    paths: Sequence[Path], reading: Reading, ids: Sequence[str], texts: Collection | None = None
) -> Integers:
    """Documents by (responsive, privileged). An empty cell is no answer."""
    reviews = np.full((len(ids), 2), UNKNOWN, np.int8)
    origins = np.zeros(reviews.shape, np.int32)
    for number, path in enumerate(paths):
        table = Table(path, reading)
        columns = question_columns(table)
        if not table.sample:
            continue
        returned = Collection(table, columns, "ignored", repeats=True)
        rows, answers = positions_of(returned, ids), review_answers(returned, columns)
        if texts is not None:
            refuse_other_texts(returned, rows, texts)
        # Where rounds are appended to one file, a later row may add the other answer.
        answered = np.flatnonzero((answers != UNKNOWN).any(axis=1))
        _refuse_repeats(returned, rows * 9 + answers @ (3, 1), answered)
        for n, question in enumerate(REVIEW_LABELS):
            given = np.flatnonzero(answers[:, n] != UNKNOWN)
            _refuse_repeats(returned, rows, _firsts(rows * 2 + answers[:, n], given))
            earlier = reviews[rows[given], n]
            for at in given[(earlier != UNKNOWN) & (earlier != answers[given, n])]:
                raise _conflict(returned, at, question, paths[origins[rows[at], n]])
            reviews[rows[given], n], origins[rows[given], n] = answers[given, n], number
        note(f"{path}: {len(answered):,} of {len(returned):,} rows are answered")
    return reviews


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
