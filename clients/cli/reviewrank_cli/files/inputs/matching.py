"""Matches the rows of examples, or of a file that comes back, to the collection's."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.spreadsheet_text import as_a_number_would_be, restored
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note

FEWEST_TEXTS = 3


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


def are_twins(agreeing: Sequence[int], shared: int) -> bool:
    """Whether rows that agree in id and `content_hash` are the same, when `shared` agree in id."""
    # Two files that both count from 1 share their ids, and now and then a blank or a "don't know".
    return len(set(agreeing) - {content_hash("")}) > shared - len(agreeing)


def content_hash(content: str) -> int:
    return hash(" ".join(restored(content).split()))


def refuse_other_texts(
    returned: Table, column: int, pairs: Iterable[tuple[str, str, str]], collection: Table
) -> None:
    """Last wave's lists have the same ids, if both waves count from 1. Only their text tells.

    `pairs` has rows' ids, each with its text in `returned` and in `collection`.
    """
    gists = [(key, gist, ours) for key, theirs, ours in pairs if (gist := _gist(theirs))]
    differing = [key for key, gist, ours in gists if not _gist(ours).startswith(gist)]
    if len({gist for _, gist, _ in gists}) >= FEWEST_TEXTS and len(differing) > len(gists) / 2:
        raise returned.problem(
            f"most of its texts, as that of {quoted(differing[0])}, are not those in "
            f"{collection.path}. If it is of another wave or matter, give it as --examples; if it "
            f"does belong with that file, delete {returned.describe([column])}"
        )


def _gist(text: str) -> str:
    """What is left of a text's start after a spreadsheet has cut and respelt it."""
    return names.plain(text[:400])[:30]


def refuse_remarks(source: Collection, collection: Collection | Volumes) -> None:
    """Examples with no twin may be the collection's own rows, beside a reviewer's remarks."""
    table, column = source.table, source.text_column
    if column is None or table.named(table.reading.text_column, "--text-column") is not None:
        return
    name = names.plain(table.names[column])
    if name == names.plain(collection.table.names[collection.text_column or 0]):
        return
    if any(name in tier for tier in names.TEXT) and not name.startswith("comment"):
        return
    counted = source.id_column is None or source.ids == [str(n + 1) for n in range(len(source))]
    filled = len(table.sampled(column)) > len(table.sample) / 2
    if not (counted and filled) and set(source.ids) <= set(collection.ids):
        raise table.problem(
            f"its ids are all in {collection.table.path}, but {table.describe([column])} has other "
            "text. If that is the text to learn from, name it with --text-column (once for each "
            "file); if not, delete it"
        )
