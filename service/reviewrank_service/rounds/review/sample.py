"""The random sample behind a review's figures, and the reviews that are worth what they teach."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Flags, Floats, Integers
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.rounds.lottery import answered_prefix, next_draws
from reviewrank_service.rounds.review.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class Volume:
    """One delivery of documents, with a lottery of its own."""

    # Its documents that can be drawn, in the lottery's order.
    order: Integers
    sample: Integers
    judged: int
    found: int

    @classmethod
    def all_of(cls, order: Integers, numbers: Integers | None, responsive: Integers) -> list[Self]:
        """From the earliest on. `numbers` and `responsive` have a value for each document."""
        parts = [order]
        if numbers is not None:
            order = order[np.argsort(numbers[order], kind="stable")]
            parts = np.split(order, 1 + np.flatnonzero(np.diff(numbers[order])))
        answered = responsive != UNKNOWN
        return [
            cls(
                rows,
                answered_prefix(rows, answered),
                int(np.count_nonzero(answered[rows])),
                int(np.count_nonzero(responsive[rows] == YES)),
            )
            for rows in parts
        ]

    @property
    def fewest_draws(self) -> int:
        return min(SETTINGS.fewest_draws, int(SETTINGS.fewest_draws_share * len(self.order)))

    def draws_that_pay(self, chance_hidden: float, gain: float) -> int:
        """Against a cluster that the model cannot see, each of whose documents is worth `gain`.

        n draws miss it with the chance exp(-n x its share), which gives the n of least expected
        cost. The share is that of the plausible ones which calls for most draws.
        """
        stake, size = chance_hidden * gain * len(self.order), max(len(self.order), 1)
        share = min(math.e / math.sqrt(stake or 1), max(SETTINGS.hidden_share, self.found / size))
        return max(self.fewest_draws, int(math.log(max(stake * share**2, 1)) / share))

    def draws(self, answered: Flags, size: int) -> Integers:
        """The rows that bring the sample to `size`."""
        head = self.order[: max(size, 0)]
        return head[~answered[head]]


def search_effort(documents: int, found: int, gain: float) -> int:
    """The reviews that are worth making before a model that knows `found` positives is believed.

    After n draws without a hit, one more finds a first positive, and with it the rest, for an
    expected gain of 2 x documents x gain / n^2. Twice the n at which that is one review allows for
    the ranked half of the search. Each positive that is known leaves less to discover.
    """
    return int(2 * math.sqrt(2 * gain * documents) / (1 + found / 2))


def search(
    volume: Volume, answered: Flags, merits: Floats | None, reviews_left: int, blind: bool
) -> tuple[Integers, Integers]:
    """Random draws and ranked rows. While `blind`, with nothing found, half are random."""
    size = min(demand_size(volume.judged), reviews_left)
    draws = next_draws(volume.order, answered, size * (merits is None or blind))
    if merits is None:
        return draws, draws[:0]
    waiting = volume.order[~answered[volume.order]]
    return draws, waiting[best_first(merits[waiting], size)]


def demand_size(reviews_done: int) -> int:
    return max(SETTINGS.smallest_demand, int(SETTINGS.demand_share * reviews_done))
