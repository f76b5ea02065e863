"""Answers in words that no judged answer has, such as those of another language.

The model gives them no code and is sure of it. They are given each code's usual rate instead,
which ranks them early.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank.values.arrays import Flags, Floats
from reviewrank_service.models.learners.coding.features import TermRows, with_values

# As shares of a judged answer's usual familiarity: where doubt begins, and where it is complete.
_FAMILIAR, _STRANGE = 0.6, 0.3


@dataclass(frozen=True, eq=False)
class Novelty:
    # For each term: whether a judged answer has it.
    seen: Flags
    usual_familiarity: float
    rates: Floats

    @classmethod
    def of(cls, judged: TermRows, rates: Floats) -> Self:
        having = np.bincount(judged.matrix.indices, minlength=judged.matrix.shape[1])
        return cls(having > 0, float(np.median(_familiarity(judged, having > 1))), rates)

    def doubted(self, posteriors: Floats, rows: TermRows) -> Floats:
        """`posteriors` is those rows by codes."""
        familiarity = (_familiarity(rows, self.seen) + 1e-9) / (self.usual_familiarity + 1e-9)
        doubt = ((_FAMILIAR - familiarity) / (_FAMILIAR - _STRANGE)).clip(0, 1)
        # Codes that the model does find there make up part of what an answer usually has.
        lacking = (1 - posteriors.sum(axis=1) / self.rates.sum().clip(1e-9)).clip(0)
        added = (doubt * lacking)[:, None] * self.rates * (1 - posteriors)
        return np.asarray(posteriors + added, np.float32)


def _familiarity(rows: TermRows, seen: Flags) -> Floats:
    """The share of each row's squared length that lies in terms that were seen."""
    squares = with_values(rows.matrix, np.square(rows.matrix.data))
    known, whole = (squares @ np.column_stack([seen, np.ones(len(seen))]).astype(np.float32)).T
    return np.asarray(known / whole.clip(1e-12))
