"""Answers in words that no judged answer has, such as those of another language.

The model gives them no code and is sure of it. They are given each code's usual rate instead,
and where they are a kind of their own, they also count for more in the ranking.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import Flags, Floats
from reviewrank.values.documents import Strings
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.rounds.lottery import mix

# As shares of a judged answer's usual familiarity: where doubt begins, and where it is complete.
_FAMILIAR, _STRANGE = 0.6, 0.3
# An answer of fewer words is often strange by chance.
_ENOUGH_WORDS = 3
# Strange answers are a kind of their own if they are this many times as common as among the judged.
# Their utility then counts as many times, since each teaches the model of the others.
_EXCESS = 3
_WORD_BITS = 19


def word_counts(texts: Strings) -> Any:
    """A CSR matrix of texts by hashed words."""
    from scipy.sparse import csr_matrix

    hashes, offsets = Tokenizer(words=(1, 1)).hashes(texts)
    columns = (mix(hashes) >> np.uint64(64 - _WORD_BITS)).astype(np.int32)
    shape = len(texts), 1 << _WORD_BITS
    counts = csr_matrix((np.ones(len(columns), np.float32), columns, offsets), shape)
    counts.sum_duplicates()
    return counts


@dataclass(frozen=True, eq=False)
class Novelty:
    # For each word: whether a judged answer has it.
    seen: Flags
    usual_familiarity: float
    # The share of the judged answers, each left out in turn, that are strange.
    strange_share: float
    rates: Floats

    @classmethod
    def of(cls, judged: Any, rates: Floats) -> Self:
        """`judged` is the judged answers' word counts, and `rates` each code's share of them."""
        having = np.bincount(judged.indices, minlength=judged.shape[1])
        familiarity, long = _familiarity(judged, having > 1), _is_long(judged)
        usual = float(np.median(familiarity))
        strange = long & (familiarity < _STRANGE * usual)
        return cls(having > 0, usual, float((strange.sum() + 1) / (long.sum() + 1)), rates)

    def are_strange(self, words: Any) -> Flags:
        """For each answer of these word counts."""
        unfamiliar = _familiarity(words, self.seen) < _STRANGE * self.usual_familiarity
        return np.asarray(unfamiliar & _is_long(words))

    def worth(self, strange: Flags) -> Floats | float:
        """What each answer's utility counts for, given which of the collection's are strange."""
        return (
            np.where(strange, _EXCESS, 1.0)
            if strange.mean() > _EXCESS * self.strange_share
            else 1.0
        )

    def doubted(self, posteriors: Floats, words: Any) -> Floats:
        """`posteriors` is answers by codes, and `words` their word counts."""
        familiarity = (_familiarity(words, self.seen) + 1e-9) / (self.usual_familiarity + 1e-9)
        doubt = ((_FAMILIAR - familiarity) / (_FAMILIAR - _STRANGE)).clip(0, 1)
        # Codes that the model does find there make up part of what an answer usually has.
        lacking = (1 - posteriors.sum(axis=1) / self.rates.sum().clip(1e-9)).clip(0)
        added = (doubt * lacking)[:, None] * self.rates * (1 - posteriors)
        return np.asarray(posteriors + added, np.float32)


def _is_long(words: Any) -> Flags:
    return np.asarray(np.diff(words.indptr) >= _ENOUGH_WORDS)


def _familiarity(words: Any, seen: Flags) -> Floats:
    """The share of each answer's words that were seen."""
    return np.asarray(
        (words @ seen.astype(np.float32)) / (words @ np.ones(len(seen), np.float32)).clip(1)
    )
