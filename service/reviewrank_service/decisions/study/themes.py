"""Groups of similar answers, the most telling first. Each grows from one word that they share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.study import NONE

# How many of the commonest words are tried as the start of each group.
_STARTS = 40
# An answer joins a group at this cosine with its centre.
_LEAST_COSINE = 1 / 3
# A theme that also comes up beside other codes is larger than it looks: by this power of its reach.
_REACH_POWER = 1 / 3
_FEWEST_ANSWERS = 3
# A typical word weighs this much beside a group's first, and this many times its usual weight.
_LEAST_WEIGHT, _LEAST_LIFT = 0.08, 2


@dataclass(frozen=True, eq=False)
class Points:
    """Answers, or the centres of groups. No row is longer than 1."""

    # Rows by words: a SciPy CSR matrix for answers, and an array for centres.
    words: Any
    # Sentence vectors, less their mean. With no encoder there are no columns.
    vectors: Floats

    def __getitem__(self, rows: Any) -> "Points":
        return Points(self.words[rows], self.vectors[rows])

    def centres(self, weights: Floats) -> "Points":
        """`weights` is answers by groups."""
        parts = (self.words.T @ weights).T, weights.T @ self.vectors
        return Points(*map(unit_rows, parts))

    def cosines(self, centres: "Points") -> Floats:
        """Answers by groups. Words and meaning count alike."""
        by_words = np.asarray(self.words @ centres.words.T)
        by_meaning = self.vectors @ centres.vectors.T
        return (by_words + by_meaning) / 2 if self.vectors.shape[1] else by_words


def unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


def find_centres(answers: Points, weights: Floats, everyone: Points, most: int) -> Points:
    """The group with the most weight, then the same among the answers that are left.

    `everyone` is a sample of all answers, with a code or without.
    """
    words, vectors = [answers.words[:0].toarray()], [answers.vectors[:0]]
    while len(words) <= most and answers.words.nnz:
        has = answers.words.sign()
        starts = np.argsort(-(has.T @ weights), kind="stable")[:_STARTS]
        centres = answers.centres(has[:, starts].toarray() * weights[:, None])
        members = answers.cosines(centres) > _LEAST_COSINE
        reach = (everyone.cosines(centres) > _LEAST_COSINE).sum(axis=0).clip(1) ** _REACH_POWER
        totals = (weights @ members) * reach * (members.sum(axis=0) >= _FEWEST_ANSWERS)
        if not totals.any():
            break
        best = totals.argmax()
        words.append(centres.words[[best]])
        vectors.append(centres.vectors[[best]])
        answers, weights = answers[~members[:, best]], weights[~members[:, best]]
    return Points(np.concatenate(words), np.concatenate(vectors))


def groups_of(answers: Points, centres: Points) -> Integers:
    """For each answer, the first centre that it is near, or NONE."""
    near: Flags = answers.cosines(centres) > _LEAST_COSINE
    return np.where(near.any(axis=1), near.argmax(axis=1), NONE)


def most_typical(answers: Points, weights: Floats, count: int) -> list[int]:
    """Positions of the answers nearest to their own centre, no two with the same words."""
    cosines = answers.cosines(answers.centres(weights[:, None]))[:, 0]
    chosen: dict[bytes, int] = {}
    for row in np.lexsort((-weights, -(cosines * weights).round(6))).tolist():
        if len(chosen) == count:
            break
        chosen.setdefault(answers.words[row].indices.tobytes(), row)
    return list(chosen.values())


def typical_words(group: Points, everyone: Points, count: int) -> Integers:
    """Columns of the group's heaviest word, and of the next that set it apart."""
    own, usual = (np.asarray(part.words.mean(axis=0)).ravel() for part in (group, everyone))
    telling = (own > _LEAST_WEIGHT * own.max()) & (own >= _LEAST_LIFT * usual) | (own == own.max())
    order = np.argsort(-own, kind="stable")
    return np.asarray(order[telling[order]][:count])
