"""Examples: labelled documents to train on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.documents import Documents
from reviewrank_cli.files import names
from reviewrank_cli.files.inputs.matching import twins_of
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, text_candidates
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note


@dataclass(frozen=True, eq=False)
class Examples:
    ids: list[str]
    documents: Documents
    labels: tuple[str, ...]
    # Examples by labels: YES, NO or UNKNOWN.
    answers: Integers
    # Each example's row in the collection that they came with, or -1.
    rows: Integers


def source_of(
    table: Table, columns: Sequence[int | None], collection: Collection | Volumes | None
) -> tuple[Collection, Integers]:
    """The examples' rows and their twins. With a collection, they may be only ids and labels."""
    has_text = collection is None or text_candidates(table, {find_id(table), *columns})
    source = Collection(table, columns, "required" if has_text else "named")
    twins = twins_of(source, collection)
    if collection is not None and (twins < 0).all():
        refuse_remarks(source, collection)
    return source, twins


def refuse_remarks(source: Collection, collection: Collection | Volumes) -> None:
    """For examples of which none is in the collection."""
    if _may_be_remarks(source, collection):
        raise source.table.problem(
            f"its ids are all in {collection.table.path}, but "
            f"{source.table.describe([source.text_column or 0])} has other text. If that is the "
            "text to learn from, name it with --text-column (once for each file); if not, delete it"
        )


def _may_be_remarks(source: Collection, collection: Collection | Volumes) -> bool:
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
