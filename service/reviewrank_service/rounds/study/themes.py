"""What the frame misses, and what each code's answers are like."""

from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.study import NONE, Theme
from reviewrank_service.decisions.study.themes import (
    Points,
    find_centres,
    groups_of,
    most_typical,
    typical_words,
    unit_rows,
)
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features.words import Words
from reviewrank_service.models.model import Encoder
from reviewrank_service.parallel import stop_if_abandoned
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.lottery import lottery_order

# The vocabulary, and then the groups, are learnt from a random sample of at most this many answers.
_SAMPLE = 10_000
# A code's typical answers are chosen among this many of its surest.
_SUREST = 200
_THEME_WORDS, _THEME_ANSWERS = 6, 5


@dataclass(frozen=True, eq=False)
class _Space:
    words: Words
    encoder: Encoder | None
    mean: Floats

    def points(self, texts: Strings) -> Points:
        stop_if_abandoned()
        vectors = self.encoder.encode(texts) if self.encoder else np.zeros((len(texts), 0))
        return Points(self.words.rows(texts), unit_rows(vectors - self.mean))


def find_themes(
    collection: Collection,
    fingerprints: Integers,
    misfits: Floats,
    most: int,
    encoder: Encoder | None,
    seed: int,
) -> tuple[tuple[Theme, ...], Integers]:
    """The themes, and each answer's or NONE.

    `misfits` has each answer's chance that no code fits it, and 0 for an answer to leave out.
    """
    members = np.full(collection.size, NONE, np.int32)
    if not misfits.any():
        return (), members
    order = lottery_order(fingerprints, seed)
    background, sample = order[:_SAMPLE], order[misfits[order] > 0][:_SAMPLE]
    if (texts := _texts(collection, np.concatenate([background, sample]))) is None:
        raise InvalidInput("study.themes", "themes are found in texts, and these answers have none")
    usual = texts.slice(0, len(background))
    space = _Space(Words(usual), encoder, encoder.encode(usual).mean(0) if encoder else np.zeros(0))
    points = space.points(texts.slice(len(background), len(texts)))
    everyone = space.points(usual)
    centres = find_centres(points, misfits[sample], everyone, most)
    if not len(centres.vectors):
        return (), members

    members[sample] = groups_of(points, centres)
    rest = misfits > 0
    rest[sample] = False
    for block, span in collection.blocks() if rest.any() else ():
        assert block.texts is not None
        rows = np.flatnonzero(rest[span])
        for part in np.array_split(rows, len(rows) // _SAMPLE + 1):
            members[span][part] = groups_of(space.points(block.texts.take(part)), centres)

    def described(theme: int) -> Theme:
        own = np.flatnonzero(members[sample] == theme)
        telling = typical_words(points[own], everyone, _THEME_WORDS)
        typical = own[most_typical(points[own], misfits[sample[own]], _THEME_ANSWERS)]
        words = tuple(space.words.spellings[column] for column in telling)
        return Theme(int((members == theme).sum()), words, tuple(sample[typical].tolist()))

    return tuple(map(described, range(len(centres.vectors)))), members


def typical_answers(
    collection: Collection, codes: Flags, chances: Floats, questions: Integers, count: int
) -> tuple[Integers, Integers]:
    """Pairs of a code and a row: up to `count` for each code and question.

    `codes` and `chances` are answers by codes. Without texts, the surest answers stand in.
    """
    pools = []
    for code in range(codes.shape[1]):
        rows = np.flatnonzero(codes[:, code])
        rows = rows[np.lexsort((-chances[rows, code], questions[rows]))]
        parts = np.split(rows, np.flatnonzero(np.diff(questions[rows])) + 1)
        pools += [(code, part[:_SUREST]) for part in parts if len(part)]
    pooled = np.unique(np.concatenate([np.zeros(0, np.int64), *(rows for _, rows in pools)]))
    if len(pooled) and (texts := _texts(collection, pooled)) is not None:
        points = _Space(Words(texts), None, np.zeros(0)).points(texts)
        pools = [
            (
                code,
                rows[most_typical(points[pooled.searchsorted(rows)], chances[rows, code], count)],
            )
            for code, rows in pools
        ]
    pairs = [(code, row) for code, rows in pools for row in rows[:count]]
    of_code, rows = np.array(pairs, np.int64).reshape(-1, 2).T.copy()
    return of_code, rows


def _texts(collection: Collection, rows: Integers) -> Strings | None:
    """In the order of `rows`, which may repeat."""
    rising, places = np.unique(rows, return_inverse=True)
    texts = collection.take(rising).texts
    return texts.take(places) if texts is not None and len(texts) else None
