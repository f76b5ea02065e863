"""Matches the rows of a file that comes back to the collection's, by id."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_cli.files.errors import listed
from reviewrank_cli.files.spreadsheet_text import as_a_number_would_be, restored
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.progress import note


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
