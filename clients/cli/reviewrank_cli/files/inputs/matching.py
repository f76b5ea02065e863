"""Matches the rows of examples, or of a file that comes back, to the collection's."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.formats.text_files import looks_like_path
from reviewrank_cli.files.spreadsheet_text import as_a_number_would_be, restored
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note

COMPARED_ROWS, FEWEST_TEXTS = 50, 3


def positions_of(returned: Collection, ids: Sequence[str]) -> Integers:
    """For each row of `returned`, its position among `ids`. An unknown id is an error."""
    table = returned.table
    if returned.id_column is None:
        raise table.problem(f"no id is among {table.describe()}; name it with --id-column")
    position = {key: n for n, key in enumerate(ids)}
    found = [position.get(key, position.get(restored(key), -1)) for key in returned.ids]
    if -1 in found:
        shortened = list(map(as_a_number_would_be, ids))
        counts = Counter(shortened)
        position = {key: n for n, key in enumerate(shortened) if counts[key] == 1}
        found = [
            position.get(key.removesuffix(".0"), -1) if at < 0 else at
            for key, at in zip(returned.ids, found, strict=True)
        ]
        if unknown := [key for key, at in zip(returned.ids, found, strict=True) if at < 0]:
            cause = f"ids are not in the collection: {listed(unknown)}"
            raise returned.problem(cause, found.index(-1))
        note(f"{table.path}: ids were turned into numbers (007 into 7), and are matched as such")
    return np.array(found, np.int64)


def twins_of(examples: Collection, collection: Collection | Volumes | None) -> Integers:
    """Each example's row in the collection, or -1. Both id and content must agree."""
    rows = np.full(len(examples), -1, np.int64)
    if collection is None:
        return rows
    if not examples.has_content:
        return positions_of(examples, collection.ids)
    if examples.table.path == collection.table.path and examples.ids == collection.ids:
        return np.arange(len(examples))
    position = {key: n for n, key in enumerate(examples.ids)}
    shared = {row: position[key] for row, key in enumerate(collection.ids) if key in position}
    if not shared:
        return rows
    theirs = sorted(shared.values())
    hashes = dict(zip(theirs, map(content_hash, examples.contents(theirs)), strict=True))
    agreeing, differing = set(), 0
    for row, content in zip(shared, map(content_hash, collection.contents(shared)), strict=True):
        if content == hashes[shared[row]]:
            rows[shared[row]] = row
            agreeing.add(content)
        else:
            differing += 1
    # Two files that both count from 1 share their ids, and now and then a blank or a "don't know".
    if len(agreeing - {content_hash("")}) <= differing:
        rows[:] = -1
    return rows


def content_hash(content: str) -> int:
    return hash(" ".join(restored(content).split()))


def refuse_other_texts(
    returned: Collection, rows: Integers, collection: Collection | Volumes
) -> None:
    """Last wave's lists have the same ids, if both waves count from 1. Only their text tells."""
    column = returned.table.usual(names.TEXT[:1])
    if column is None or collection.text_column is None:
        return
    sampled = zip(rows.tolist(), returned.table.sample[:COMPARED_ROWS], strict=False)
    texts = {row: cells[column] for row, cells in sampled if not looks_like_path(cells[column])}
    in_order = sorted(row for row, text in texts.items() if gist(text))
    if len({gist(texts[row]) for row in in_order}) < FEWEST_TEXTS:
        return
    ours = zip(in_order, collection.contents(in_order), strict=False)
    differing = [row for row, text in ours if not gist(text).startswith(gist(texts[row]))]
    if len(differing) > len(in_order) / 2:
        key = quoted(collection.ids[differing[0]])
        raise returned.table.problem(
            f"most of its texts, as that of {key}, are not those in {collection.table.path}. "
            f"If it does belong with that file, delete {returned.table.describe([column])}"
        )


def gist(text: str) -> str:
    """What is left of a text's start after a spreadsheet has cut and respelt it."""
    return names.plain(text[:400])[:30]
