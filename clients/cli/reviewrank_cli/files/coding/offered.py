"""Which codes each coder could choose from. Of the others, a coding says neither yes nor no.

Work lists record it. For a bare file of ids and codes, it is worked out from what the files use.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from reviewrank.values.arrays import Flags
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codings import Coding

# Mentions that rows without any would be expected to hold, for their silence to be no accident.
_TELLING = 3
# A ranking brings a rare code's answers together, but seldom this many, or this tightly.
_MANY_USES, _MANY_EXPECTED = 8, 20
# A word marks a code if this many of its answers have it, and this share of those with the word.
_CUE_USES, _CUE_SHARE = 4, 0.75


def offered_codes(
    codings: Sequence[Coding], given: Flags, framed: Flags, new: Flags, modelled: Flags
) -> tuple[Flags, Flags]:
    """Codings by codes, as `given` is; and the codes of which that could only be assumed.

    For each code: whether the frame has it, whether it calls it `new`, and whether it is in a
    model that was trained before any review.
    """
    offered = given.copy()
    recorded = np.array([coding.offered is not None for coding in codings], np.bool_)
    for choice in {coding.offered for coding in codings} - {None}:
        offered[np.ix_([c.offered == choice for c in codings], list(choice or ()))] = True
    new = new | ~offered[recorded].all(axis=0)
    sittings = _sittings(codings)
    met = [offered[at].any(axis=0) for at in sittings]
    for at, own in zip(sittings, met, strict=True):
        first, bare = codings[at[0]], ~recorded[at, None]
        ends = (codings[other[-1]] for other in sittings)
        earlier = [had for last, had in zip(ends, met, strict=True) if last.precedes(first)]
        known = np.any([modelled & first.reviewed, *earlier], axis=0)
        if first.reviewed:
            # A coder who brings a code in has it from that row on.
            offered[at] |= np.logical_or.accumulate(given[at], axis=0)
            offered[at] |= bare & (known | (own & ~_starts_late(given[at])))
        else:
            offered[at] |= bare & (known | own | (framed & ~new & ~given.any(axis=0)))
    reviewed = np.array([coding.reviewed for coding in codings], np.bool_)
    silent = ~offered & (reviewed & ~recorded)[:, None]
    assumed = np.zeros_like(new)
    words = cache(lambda n: frozenset(names.words(codings[n].content[:2000])))
    for code in np.flatnonzero(silent.any(axis=0) & ~new):
        had, uses = offered[:, code] & reviewed, int((given[:, code] & reviewed).sum())
        expected = (uses - 1) * silent[:, code].sum() / max(had.sum(), 1)
        # Only a code that the frame had can have been brought together by the ranking.
        if framed[code] and _TELLING <= expected < _MANY_EXPECTED:
            assumed[code] = _unlike(given[:, code], had, silent[:, code], words)
        offered[:, code] |= silent[:, code] & (expected < _TELLING or assumed[code])
    reviews = [at for at in sittings if codings[at[0]].reviewed]
    return offered | (silent & _asked_twice(codings, reviews, given)), assumed


def _unlike(
    given: Flags, had: Flags, silent: Flags, words: Callable[[int], frozenset[str]]
) -> bool:
    """Whether the `silent` rows hold no answers like those that got one code."""
    uses = np.flatnonzero(given & had).tolist()
    inside = Counter(word for n in uses for word in words(n))
    among = Counter(word for n in np.flatnonzero(had).tolist() for word in words(n))
    cues = {word for word, n in inside.items() if n >= max(_CUE_USES, _CUE_SHARE * among[word])}
    # Those that mark it best, all together: "social security", and not any security.
    best = {word for word in cues if inside[word] == max(map(inside.__getitem__, cues))}
    if best and sum(best <= words(n) for n in np.flatnonzero(silent).tolist()) >= _TELLING:
        return False
    return len(uses) < _MANY_USES or any(inside[word] == len(uses) for word in best)


def _sittings(codings: Sequence[Coding]) -> list[list[int]]:
    """Each round of each file, in the order in which it was coded."""
    groups: dict[object, list[int]] = {}
    order = [(np.fmax(one.when.span[0, 0], 0), one.place) for one in codings]
    for n in sorted(range(len(codings)), key=order.__getitem__):
        one = codings[n]
        groups.setdefault((one.path, one.reviewed, one.reviewed and one.when.round), []).append(n)
    return list(groups.values())


def _starts_late(given: Flags) -> Flags:
    """For each code: whether a file starts to use it too late for its rate from then on."""
    first, uses = given.argmax(axis=0), given.sum(axis=0)
    expected = first * (uses - 1) / np.maximum(len(given) - first - 1, 1)
    # A file that is sorted by its codes has each in one run.
    in_runs = (given[1:] & given[:-1]).sum(axis=0) > 0.9 * (uses - 1)
    return np.asarray((expected > 2 * _TELLING) & ~in_runs)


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
