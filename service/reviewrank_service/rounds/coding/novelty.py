"""Answers in words that no judged answer has, such as those of another language.

The model gives them no code and is sure of it. They are given each code's usual rate instead,
which ranks them early.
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
    rates: Floats

    @classmethod
    def of(cls, judged: Any, rates: Floats) -> Self:
        """`judged` is the judged answers' word counts, and `rates` each code's share of them."""
        having = np.bincount(judged.indices, minlength=judged.shape[1])
        return cls(having > 0, float(np.median(_familiarity(judged, having > 1))), rates)

    def doubted(self, posteriors: Floats, words: Any) -> Floats:
        """`posteriors` is answers by codes, and `words` their word counts."""
        familiarity = (_familiarity(words, self.seen) + 1e-9) / (self.usual_familiarity + 1e-9)
        doubt = ((_FAMILIAR - familiarity) / (_FAMILIAR - _STRANGE)).clip(0, 1)
        # Codes that the model does find there make up part of what an answer usually has.
        lacking = (1 - posteriors.sum(axis=1) / self.rates.sum().clip(1e-9)).clip(0)
        added = (doubt * lacking)[:, None] * self.rates * (1 - posteriors)
        return np.asarray(posteriors + added, np.float32)


def _familiarity(words: Any, seen: Flags) -> Floats:
    """The share of each answer's words that were seen."""
    return np.asarray(
        (words @ seen.astype(np.float32)) / (words @ np.ones(len(seen), np.float32)).clip(1)
    )
