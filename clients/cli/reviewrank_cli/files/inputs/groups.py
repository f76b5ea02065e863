"""Families and duplicates, from the columns that load files have for them."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.models import BLANK

_NOTHING = frozenset({"", "-", "-1", "na", "n/a", "nan", "none", "null"})


def _keys(cells: Sequence[str]) -> list[str | None]:
    return [None if (key := cell.strip().casefold()) in _NOTHING else key for cell in cells]


def _numbered(keys: Iterable[Hashable | None]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array(
        [-1 if key is None else numbers.setdefault(key, len(numbers)) for key in keys], np.int64
    )


def families_of(
    ids: Sequence[str], groups: Sequence[str] | None, parents: Sequence[str] | None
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
    group_keys = _keys(groups or ())
    for row, key in enumerate(group_keys):
        if key is not None:
            links.append((row, node("group", key)))
            # A group is often named after its parent, whose own cell may be left empty. A plain
            # number may as well be a count of families.
            if key in row_of and group_keys[row_of[key]] is None and not key.isdecimal():
                links.append((row, row_of[key]))
    for row, key in enumerate(_keys(parents or ())):
        if key in row_of:
            links.append((row, row_of[key]))
        elif key not in (None, "0"):  # Attachments stay together when their parent is absent.
            links.append((row, node("parent", key)))
    size = len(ids) + len(outside)
    ends = np.array(links, np.int64).reshape(-1, 2).T
    graph = coo_matrix((np.ones(len(links)), (ends[0], ends[1])), shape=(size, size))
    families = connected_components(graph, directed=False)[1][: len(ids)]
    return np.where(np.bincount(families)[families] > 1, families, -1).astype(np.int64)


def duplicates_of(groups: Sequence[str]) -> Integers:
    return _numbered(_keys(groups))


def duplicates_by_hash(hashes: Sequence[str], fingerprints: Integers | None) -> Integers:
    """Both the file's hash and its text must agree, so that a stale hash hides no document."""
    if fingerprints is None:
        return duplicates_of(hashes)
    return _numbered(
        None if key is None and text == BLANK else (key, text)
        for key, text in zip(_keys(hashes), fingerprints.tolist(), strict=True)
    )
