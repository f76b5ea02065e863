"""The overlap: answers that two coders judge, and what their judgments show."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import UNKNOWN, Flags, Integers
from reviewrank.values.inspection import Inspection
from reviewrank.values.models import BLANK, UNIQUE
from reviewrank.values.rounds import Judgments
from reviewrank.values.study import NONE, Agreement
from reviewrank_service.decisions.study.agreement import agreement
from reviewrank_service.rounds.lottery import mix

# Keeps the overlap's draw apart from the lottery's.
_DRAW = 0x6F7665726C6170


def draw_overlap(fingerprints: Integers, share: float, seed: int) -> Flags:
    """For each answer. A text stays in the overlap if rows are sorted or added."""
    keys = np.where(fingerprints == UNIQUE, np.arange(len(fingerprints)), fingerprints)
    chances = (mix(seed, _DRAW, keys) >> np.uint64(11)) / 2**53
    return np.asarray((chances < share) & (fingerprints != BLANK))


def second_coders(inspection: Inspection, overlap: Flags, coders: int) -> Integers:
    """For each place in the ranking. Each coder is paired with the others in turn."""
    coders, places = max(coders, 2), np.flatnonzero(overlap[inspection.ranking])
    places = places[np.argsort(inspection.coders[places], kind="stable")]
    second = np.full(len(inspection.ranking), NONE, np.int32)
    first = inspection.coders[places].astype(np.int64)
    second[places] = (first + 1 + np.arange(len(places)) % (coders - 1)) % coders
    return second


@dataclass(frozen=True, eq=False)
class FirstJudgments:
    """Each named judge's first judgment of each row, by row and then by time."""

    names: tuple[str, ...]
    # In the table of judgments; and that of the named judgment just before it.
    positions: Integers
    before: Integers
    rows: Integers
    judges: Integers
    times: Integers

    @classmethod
    def of(cls, judgments: Judgments, chosen: Flags) -> Self:
        """Among the `chosen` judgments, whose `judges` must be set."""
        assert judgments.judges is not None
        given = list(judgments.judges)
        numbers = {name: number for number, name in enumerate(sorted(set(given) - {""}))}
        judges = np.array([numbers.get(name, NONE) for name in given], np.int64)
        rows = judgments.rows.astype(np.int64)
        times = np.zeros_like(rows) if judgments.times is None else judgments.times
        order = np.lexsort((times, rows))
        order = order[chosen[order] & (judges[order] != NONE)]
        firsts = np.sort(np.unique((rows * len(numbers) + judges)[order], return_index=True)[1])
        kept = order[firsts]
        return cls(tuple(numbers), kept, order[firsts - 1], rows[kept], judges[kept], times[kept])

    @property
    def turns(self) -> Integers:
        """0 for a row's first judge, 1 for its second, and so on."""
        return np.arange(len(self.rows)) - np.searchsorted(self.rows, self.rows)

    @property
    def shared(self) -> Flags:
        """Whether the row has several judges."""
        return np.isin(self.rows, self.rows[self.turns == 1])

    def without_overturns(self, judgments: Judgments) -> Judgments:
        """A row's second judge gets the first's time, so that where they differ neither stands."""
        if judgments.times is None:
            return judgments
        times, second = judgments.times.copy(), self.turns == 1
        earlier = times[self.before[second]]
        times[self.positions[second]] = np.where(earlier > 0, earlier, self.times[second])
        return replace(judgments, times=times)

    def agreement(self, values: Integers) -> Agreement | None:
        """`values` is judgments by codes. Someone who only settles disagreements is left out."""
        values, turns = values[self.positions], self.turns
        third = np.flatnonzero(turns > 1)
        first = third - turns[third]
        late = self.times[third] > self.times[first + 1]
        pair = values[first], values[first + 1]
        differ = ((pair[0] != pair[1]) & (np.minimum(*pair) > UNKNOWN)).any(axis=1)
        independent = np.isin(self.judges[third], self.judges[third][late & ~differ])
        kept = self.shared
        kept[third[late & ~independent]] = False
        if not kept.any():
            return None
        present, judges = np.unique(self.judges[kept], return_inverse=True)
        names = tuple(self.names[judge] for judge in present)
        return agreement(self.rows[kept], judges, values[kept], names)
