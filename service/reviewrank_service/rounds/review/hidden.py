"""Responsive documents that the model cannot see. Only random draws say how many there are."""

from dataclasses import dataclass

import numpy as np
import xxhash
from scipy.special import softmax

from reviewrank.values.arrays import YES, Floats
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.basis import Basis
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rounds.review.sample import Volume
from reviewrank_service.rounds.review.settings import SETTINGS

# The shares of a volume that may hide: none, or one of these, all equally likely.
_SHARES = np.append(0, np.geomspace(0.002, 0.3, 24))
_LEAST_POSTERIOR = 1e-9


@dataclass(frozen=True)
class Doubt:
    """About one volume."""

    # Whether it differs from the earlier ones, so that what they taught may not hold.
    is_unlike: bool
    # That documents hide in it: before any draw, and given the draws and what the model missed.
    prior: float
    posterior: float
    # The expected share of its documents that are responsive whatever their scores.
    share: float


def doubts_of(
    basis: Basis, posteriors: Floats, unlike: list[bool], foreign: bool, gain: float
) -> list[Doubt]:
    """`posteriors` are held out, and of responsiveness. `foreign`: it began from elsewhere."""
    usual = SETTINGS.chance_hidden_after_foreign if foreign else SETTINGS.chance_hidden
    doubts = []
    for volume, is_unlike in zip(basis.volumes, unlike, strict=True):
        prior = SETTINGS.chance_hidden_in_new_volume if is_unlike else usual
        sample = volume.sample
        hits = posteriors[sample[basis.responsive[sample] == YES]].clip(_LEAST_POSTERIOR)
        misses = len(sample) - len(hits) + basis.random_examples_in(volume)
        logs = np.log(hits + _SHARES[:, None] * (1 - hits)).sum(axis=1)
        logs += misses * np.log1p(-_SHARES)
        logs += np.log(np.where(_SHARES > 0, prior / (len(_SHARES) - 1), 1 - prior))
        belief = softmax(logs)

        # A responsive document that the model would never have reached may be one of many.
        found = posteriors[volume.order[basis.responsive[volume.order] == YES]]
        unreached = SETTINGS.surprise / (gain + 1)
        surprises = np.count_nonzero(found < unreached) / max(len(found), 1)
        # A drawn one counts for more, as far as a cluster would be large beside what was found.
        stake = min(SETTINGS.hidden_share * len(volume.order) / max(len(found), 1), 1)
        drawn = np.count_nonzero(hits < unreached) * SETTINGS.chance_for_drawn_surprise * stake**2
        chance = min(max(1 - belief[0], SETTINGS.chance_for_surprises * surprises, drawn), 1)
        doubts.append(Doubt(is_unlike, prior, float(chance), float(belief @ _SHARES)))
    return doubts


def allowing_for(doubts: list[Doubt], volumes: list[Volume], posteriors: Floats) -> Floats:
    """Documents by labels, with the hidden share added to each one's chance of being responsive."""
    shares = np.full(len(posteriors), doubts[0].share, posteriors.dtype)
    for doubt, volume in zip(doubts[1:], volumes[1:], strict=True):
        shares[volume.order] = doubt.share
    table = posteriors.copy()
    table[:, 0] += shares * (1 - table[:, 0])
    return table


def unlike_earlier(
    collection: Collection, features: ReviewFeatures | None, volumes: list[Volume]
) -> list[bool]:
    """For each volume: whether it differs from the earlier ones. Untested, it may differ."""
    if features is None or len(volumes) == 1:
        return [False, *[True] * (len(volumes) - 1)]

    def test() -> list[bool]:
        numbers = np.zeros(collection.size, np.int32)
        for number, volume in enumerate(volumes):
            numbers[volume.order] = number
        rows = features.shuffled
        return [False] + [
            not features.resemble(rows[numbers[rows] == number], rows[numbers[rows] < number])
            for number in range(1, len(volumes))
        ]

    parts = tuple(xxhash.xxh3_128_digest(volume.order.data) for volume in volumes)
    return collection.prepared(("volumes differ", features.name, parts), test)
