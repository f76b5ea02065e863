"""Which codes each coder could choose from. Of the others, a coding says neither yes nor no.

Work lists record it. For a bare file of ids and codes, it is worked out from what the files use.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from reviewrank.values.arrays import Flags
from reviewrank_cli.files.coding.codings import Coding

# Mentions that rows without any would be expected to hold, for their silence to be no accident.
_TELLING_IN_FILES, _TELLING_IN_ROWS = 3, 6


def offered_codes(
    codings: Sequence[Coding], given: Flags, standing: Flags, modelled: Flags
) -> Flags:
    """Codings by codes, as `given` is.

    For each code: `standing`, the frame has it and does not call it new; `modelled`, a model that
    was trained before any review has it.
    """
    offered = given.copy()
    recorded = np.array([coding.offered is not None for coding in codings], np.bool_)
    for choice in {coding.offered for coding in codings} - {None}:
        offered[np.ix_([c.offered == choice for c in codings], list(choice or ()))] = True
    standing = standing & offered[recorded].all(axis=0)
    sittings = _sittings(codings)
    reviews = [at for at in sittings if codings[at[0]].reviewed]
    met = [offered[at].any(axis=0) for at in sittings]
    rare, unused = _silence_is_chance(reviews, given), ~given.any(axis=0)
    asked_twice = _asked_twice(codings, reviews, given)
    for at, own in zip(sittings, met, strict=True):
        first, bare = codings[at[0]], ~recorded[at, None]
        earlier = [
            had for o, had in zip(sittings, met, strict=True) if codings[o[-1]].precedes(first)
        ]
        known = np.any([modelled & first.reviewed, *earlier], axis=0)
        if first.reviewed:
            known |= np.where(own, ~_came_late(given[at]), standing & rare)
            # A coder who brings a code in has it from that row on.
            offered[at] |= np.logical_or.accumulate(given[at], axis=0)
            offered[at] |= bare & (known | (asked_twice[at] & ~own))
        else:
            offered[at] |= bare & (known | own | (standing & unused))
    return offered


def _sittings(codings: Sequence[Coding]) -> list[list[int]]:
    """Each round of each file, in the order in which it was coded."""
    groups: dict[object, list[int]] = {}
    order = [(0.0 if one.span is None else one.span[0, 0], one.place) for one in codings]
    for n in sorted(range(len(codings)), key=order.__getitem__):
        one = codings[n]
        groups.setdefault((one.path, one.reviewed, one.reviewed and one.round), []).append(n)
    return list(groups.values())


def _silence_is_chance(sittings: list[list[int]], given: Flags) -> Flags:
    """For each code: whether it is so rare that the files without it may well have had it."""
    uses = np.array([given[at].sum(axis=0) for at in sittings]).reshape(-1, given.shape[1])
    sizes = np.array([len(at) for at in sittings]).reshape(-1, 1)
    # A file counts as using a code by its first mention, which so says nothing of the rate.
    rate = np.maximum(uses - 1, 0).sum(axis=0) / np.maximum((sizes * (uses > 0)).sum(axis=0), 1)
    return np.asarray(rate * (sizes * (uses == 0)).sum(axis=0) < _TELLING_IN_FILES)


def _came_late(given: Flags) -> Flags:
    """For each code: whether a file starts to use it too late for its rate from then on."""
    first, uses = given.argmax(axis=0), given.sum(axis=0)
    expected = first * (uses - 1) / np.maximum(len(given) - first - 1, 1)
    # A file that is sorted by its codes has each in one run.
    in_runs = (given[1:] & given[:-1]).sum(axis=0) > 0.9 * (uses - 1)
    return np.asarray((expected > _TELLING_IN_ROWS) & ~in_runs)


def _asked_twice(codings: Sequence[Coding], sittings: list[list[int]], given: Flags) -> Flags:
    """An answer that was asked again, and got a code neither time, is not asked for ever."""
    keys = [(coding.question, coding.row) for coding in codings]
    files = [{keys[n] for n in at} for at in sittings]
    # A file that holds all of another may be its continuation, and no second look.
    again = [a & b for a, b in combinations(files, 2) if not (a <= b or b <= a)]
    without = {key: np.ones(given.shape[1], np.bool_) for shared in again for key in shared}
    twice = np.zeros_like(given)
    at = [n for n, key in enumerate(keys) if key in without]
    for n in at:
        without[keys[n]] &= ~given[n]
    for n in at:
        twice[n] = without[keys[n]]
    return twice
