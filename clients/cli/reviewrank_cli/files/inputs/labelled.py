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
from reviewrank_cli.files.inputs.codes import code_key, find_code_columns, written_codes
from reviewrank_cli.files.inputs.matching import twins_of
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, text_candidates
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
        source, twins = source_of(table, columns, collection)
        answers = review_answers(source, columns)
    else:
        shape = find_code_columns(table)
        source, twins = source_of(table, shape.columns, collection)
        keys = [set(map(code_key, codes or ())) for codes in written_codes(source, shape)]
        answers = np.full((len(source), 2), UNKNOWN, np.int8)
        for n, label in enumerate((reading.responsive_label, reading.privileged_label)):
            if label is not None:
                answers[:, n] = [YES if code_key(label) in row else NO for row in keys]
                if YES not in answers[:, n]:
                    raise table.problem(f"no row has the label {quoted(label)}")
    if YES not in answers[:, 0]:
        note(f"Warning: no example in {path} is responsive, so the model cannot know what is.")
    return examples_of(source, REVIEW_LABELS, answers, collection, twins)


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


def source_of(
    table: Table, columns: Sequence[int | None], collection: Collection | None
) -> tuple[Collection, Integers]:
    """The examples' rows and their twins. With a collection, they may be only ids and labels."""
    has_text = collection is None or text_candidates(table, {find_id(table), *columns})
    source = Collection(table, columns, "required" if has_text else "named")
    twins = twins_of(source, collection)
    if collection is not None and (twins < 0).all() and _may_be_remarks(source, collection):
        raise table.problem(
            f"its ids are all in {collection.table.path}, but "
            f"{table.describe([source.text_column or 0])} has other text. If that is the text to "
            "learn from, name it with --text-column (once for each file); if not, delete it"
        )
    return source, twins


def _may_be_remarks(source: Collection, collection: Collection) -> bool:
    """Whether these may be the collection's own rows, with a reviewer's remarks beside them."""
    table, column = source.table, source.text_column
    if column is None or table.named(table.reading.text_column, "--text-column") is not None:
        return False
    name = names.plain(table.names[column])
    if name == names.plain(collection.table.names[collection.text_column or 0]):
        return False
    if any(name in tier for tier in names.TEXT) and not name.startswith("comment"):
        return False
    counted = source.id_column is None or source.ids == [str(n + 1) for n in range(len(source))]
    filled = len(table.sampled(column)) > len(table.sample) / 2
    return not (counted and filled) and set(source.ids) <= set(collection.ids)


def examples_of(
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
