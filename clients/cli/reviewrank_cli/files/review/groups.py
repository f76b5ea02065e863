"""Families and duplicates, from the columns that load files have for them."""

import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank_cli.files import names

# As `names.plain` spells them, so "-", "N/A" and "(blank)" are among them.
(_NOTHING,) = names.tiers(
    ", na, nan, none, null, nil, blank, empty, not set, unknown, tbd, undefined, missing, false, "
    "not + applicable|available, no + family|parent|attachments, standalone, single, loose, "
    f"loose file, orphan, unique, {'0' * 32}"
)


def keys_of(cells: Sequence[str]) -> list[str | None]:
    """None where a cell only says that there is no value, as "N/A", "(blank)" and #REF! do."""
    keys = {cell: cell.strip().casefold() for cell in set(cells)}
    none = {key for key in keys.values() if _is_nothing(key)}
    return [None if (key := keys[cell]) in none else key for cell in cells]


def _is_nothing(key: str) -> bool:
    if key[-1:] in tuple("123456789"):  # Nearly every key, and `plain` is slow.
        return key == "-1" or names.is_error(key)
    return key == "\\n" or names.plain(key) in _NOTHING or names.is_error(key)


def numbered(keys: Iterable[Hashable | None]) -> Integers:
    """A number from 0 for each distinct key, and -1 for None."""
    numbers: dict[Hashable, int] = {}
    return np.array(
        [-1 if key is None else numbers.setdefault(key, len(numbers)) for key in keys], np.int64
    )


def families_of(
    ids: Sequence[str],
    groups: Sequence[str] | None,
    parents: Sequence[str] | None,
    children: Sequence[str] | None = None,
) -> Integers:
    """Documents are a family if they share a group, or through any chain of parents."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    own = [key.casefold() for key in ids]
    row_of = dict(zip(own, range(len(ids)), strict=True))
    outside: dict[tuple[str, str], int] = {}

    def node(kind: str, key: str) -> int:
        return len(ids) + outside.setdefault((kind, key), len(outside))

    links = []
    group_keys = keys_of(groups or ())
    for row, key in enumerate(group_keys):
        if key is not None:
            links.append((row, node("group", key)))
            # A group is often named after its parent, whose own cell may be left empty. A plain
            # number may as well be a count of families.
            if key in row_of and group_keys[row_of[key]] is None and not key.isdecimal():
                links.append((row, row_of[key]))
    for row, key in enumerate(keys_of(parents or ())):
        if key in row_of:
            links.append((row, row_of[key]))
        elif key not in (None, "0"):  # Attachments stay together when their parent is absent.
            links.append((row, node("parent", key)))
    for row, key in enumerate(keys_of(children or ())):
        if key not in (None, "0"):
            parts = map(str.strip, re.split(r"[;,\n]", key or ""))
            links += ((row, row_of[part]) for part in parts if part in row_of)
    size = len(ids) + len(outside)
    ends = np.array(links, np.int64).reshape(-1, 2).T
    graph = coo_matrix((np.ones(len(links)), (ends[0], ends[1])), shape=(size, size))
    families = connected_components(graph, directed=False)[1][: len(ids)]
    return np.where(np.bincount(families)[families] > 1, families, -1).astype(np.int64)
