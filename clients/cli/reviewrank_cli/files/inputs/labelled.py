"""Examples: labelled documents to train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Integers
from reviewrank.values.documents import Documents
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.inputs.codes import CodeList, code_key, find_code_columns, written_codes
from reviewrank_cli.files.inputs.matching import positions_of
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import text_candidates
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import note

QUESTIONS = names.RESPONSIVE, names.PRIVILEGED


@dataclass(frozen=True, eq=False)
class Examples:
    ids: list[str]
    documents: Documents
    labels: tuple[str, ...]
    # Examples by labels: YES, NO or UNKNOWN.
    answers: Integers
    # Each example's row in the collection that they came with, or -1.
    rows: Integers


def read_review_examples(
    path: Path, reading: Reading, collection: Collection | None = None
) -> Examples:
    table = Table(path, reading)
    if reading.responsive_label is None:
        columns = question_columns(table)
        source = _source(table, columns, collection)
        answers = review_answers(source, columns)
    else:
        shape = find_code_columns(table)
        source = _source(table, shape.columns, collection)
        keys = [set(map(code_key, codes or ())) for codes in written_codes(source, shape)]
        answers = np.full((len(source), 2), UNKNOWN, np.int8)
        for n, label in enumerate((reading.responsive_label, reading.privileged_label)):
            if label is not None:
                answers[:, n] = [YES if code_key(label) in row else NO for row in keys]
                if YES not in answers[:, n]:
                    raise table.problem(f"no row has the label {quoted(label)}")
    return _examples(source, REVIEW_LABELS, answers, collection, _twins(source, collection))


def question_columns(table: Table) -> list[int | None]:
    columns = [table.usual(question) for question in QUESTIONS]
    if columns == [None, None]:
        cause = f"neither `responsive` nor `privileged` is among {table.describe()}"
        if table.usual(names.CODES) is not None:
            cause += "; in examples, name labels with --responsive-label and --privileged-label"
        raise table.problem(cause)
    return columns


def review_answers(source: Collection, columns: Sequence[int | None]) -> Integers:
    answers = np.full((len(source), 2), UNKNOWN, np.int8)
    for n, column in enumerate(columns):
        if column is not None:
            answers[:, n] = source.answers(column, QUESTIONS[n])
    return answers


def read_coding_examples(
    path: Path,
    reading: Reading,
    collection: Collection | None = None,
    codes: CodeList | None = None,
    single_code: bool | None = None,
) -> Examples:
    """New codes are added to `codes`."""
    codes = codes or CodeList()
    table = Table(path, reading)
    shape = find_code_columns(table, codes.names)
    source = _source(table, shape.columns, collection)
    written = written_codes(source, shape)
    if not codes.closed_by:
        codes.add(shape.flagged)  # A column of zeros is a code too.
    answers = codes.flags(codes.positions(source, written)).astype(np.int8)
    if not answers.any():
        raise table.problem(f"no row has a code in {table.describe(shape.columns)}")

    if single_code and (several := answers.sum(axis=1) > 1).any():
        raise source.problem("it has several codes, despite --single-code", int(several.argmax()))

    # An empty cell says that no code applies, unless the row is one of those to be coded.
    twins = _twins(source, collection)
    empty = np.array([cell is None for cell in written])
    if reading.empty_codes is None:
        uncoded = empty & ((twins >= 0) | bool(shape.flagged and _has_zeros(source, shape.columns)))
        rest = empty & ~uncoded
        if rest[len(rest) // 2 - 1 :].all() and rest.sum() > 20:
            raise source.problem(
                "no row has codes from here on; pass --empty-codes uncoded if these are yet to be "
                "coded, or --empty-codes none if no code applies to them",
                int(np.flatnonzero(~rest)[-1]) + 1,
            )
        answers[uncoded] = UNKNOWN
    elif reading.empty_codes == "uncoded":
        answers[empty] = UNKNOWN
    note(f"{path}: {len(codes.names):,} codes, from {table.describe(shape.columns, 8)}")
    return _examples(source, tuple(codes.names), answers, collection, twins)


def _has_zeros(source: Collection, columns: Sequence[int]) -> bool:
    return any(NO in source.answers(column) for column in columns)


def _source(
    table: Table, columns: Sequence[int | None], collection: Collection | None
) -> Collection:
    """Examples that come with a collection may be only ids and labels."""
    if collection is None:
        return Collection(table, columns)
    source = Collection(table, columns, "named")
    if source.has_content:
        return source
    candidates = text_candidates(table, {source.id_column, *columns})
    if not candidates:
        return source
    # Is such a column the text, or only the name of a reviewer?
    theirs = collection.table.names[collection.text_column or 0]
    is_like_theirs = names.plain(theirs) in (names.plain(table.names[n]) for n in candidates)
    if not is_like_theirs and set(source.ids) <= set(collection.ids):
        raise table.problem(
            f"its ids are all in {collection.table.path}, but {table.describe(candidates)} could "
            "be other text. Name it with --text-column (once for each file), or delete it"
        )
    return Collection(table, columns)


def _twins(source: Collection, collection: Collection | None) -> Integers:
    """Ids alone do not show that an example is in the collection: both may count from 1."""
    rows = np.full(len(source), -1, np.int64)
    if collection is None:
        return rows
    if not source.has_content:
        return positions_of(source, collection.ids)
    if source.table.path == collection.table.path and source.ids == collection.ids:
        return np.arange(len(source))
    position = {key: n for n, key in enumerate(source.ids)}
    shared = {row: position[key] for row, key in enumerate(collection.ids) if key in position}
    if shared:
        theirs = sorted(shared.values())
        hashes = dict(zip(theirs, map(_content_hash, source.contents(theirs)), strict=True))
        for row, content in zip(shared, collection.contents(shared), strict=True):
            if _content_hash(content) == hashes[shared[row]]:
                rows[shared[row]] = row
    return rows


def _content_hash(content: str) -> int:
    return hash(" ".join(content.split()))


def _examples(
    source: Collection,
    labels: tuple[str, ...],
    answers: Integers,
    collection: Collection | None,
    twins: Integers,
) -> Examples:
    used = np.flatnonzero((answers != UNKNOWN).any(axis=1))
    if not len(used):
        raise source.table.problem("no row is labelled")
    if source.has_content or collection is None:
        documents = source.take(used.tolist())
    else:
        used = used[np.argsort(twins[used])]
        documents = collection.take(twins[used].tolist())
    if documents.texts is not None and not documents.texts.utf8.strip():
        raise source.table.problem("no labelled row has any text")
    note(f"{source.describe()}, {len(used):,} labelled")
    return Examples([source.ids[n] for n in used], documents, labels, answers[used], twins[used])
