"""The random judgments that a coding's claims rest on, and the draws that add to them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.evidence import Evidence
from reviewrank_service.decisions.coding.answers import AUTOMATIC, Answers

# Nothing is claimed of a code until this many random answers have been judged for it.
FIRST_DRAWS = 30
# After those, the sample grows by one for this many judgments.
_JUDGMENTS_A_DRAW = 14


@dataclass(frozen=True, eq=False)
class RandomSample:
    # The lottery: every answer that is not blank.
    order: Integers
    answers: Answers
    # For each code: how far along the lottery every answer has been asked about it.
    prefixes: Integers
    # For each code: examples that pass for random, and their positives.
    examples: Floats
    example_positives: Floats

    @classmethod
    def of(cls, order: Integers, answers: Answers, random_examples: Integers) -> Self:
        """`random_examples` is their labels, examples by codes."""
        head = order[: len(answers.settled_rows) + len(answers.partial_rows)]
        # An answer that nobody could decide is passed over, or it would hold the lottery up.
        asked = np.logical_and.accumulate(answers.verdicts(head) != UNKNOWN)
        counts = ((random_examples >= least).sum(axis=0, dtype=float) for least in (NO, YES))
        return cls(order, answers, asked.sum(axis=0), *counts)

    @property
    def proven(self) -> Flags:
        """For each code: whether enough random answers have been judged for it."""
        return np.asarray(
            (self.prefixes + self.examples >= FIRST_DRAWS) | (self.prefixes == len(self.order))
        )

    @property
    def evidence(self) -> Evidence:
        if not self.proven.all():
            return "none"
        return "examples" if self.examples.min() > self.prefixes.min() else "judgments"

    @property
    def drawn(self) -> Integers:
        """The answers of the sample whose every code is known."""
        rows = self.order[: self.prefixes.min()]
        return np.asarray(rows[self.answers.statuses[rows] != AUTOMATIC])

    def holds(self, rows: Integers) -> Flags:
        """Whether each of these judged answers stands for a draw."""
        return np.isin(rows, self.answers.representatives[self.drawn])

    def interleaved(self, ranking: Integers, judged: int) -> tuple[Integers, Flags]:
        """`ranking` with the draws that fall due along it, and which places those have.

        `judged` counts the answers that coders have judged so far.
        """
        answers, code = self.answers, int(np.argmin(self.prefixes + self.examples))
        held = self.prefixes[code] + self.examples[code]
        owed = FIRST_DRAWS + (judged + len(ranking)) / _JUDGMENTS_A_DRAW - held
        coming = self.order[self.prefixes[code] :][: max(int(np.ceil(owed)), 0)]
        # An answer that is known already, or is the copy of an earlier draw, comes free.
        _, firsts = np.unique(answers.representatives[coming], return_index=True)
        firsts = np.sort(firsts[answers.verdicts(coming[firsts])[:, code] == UNKNOWN])
        due = (held + firsts - FIRST_DRAWS) * _JUDGMENTS_A_DRAW - judged - np.arange(len(firsts))
        places = np.clip(due, 0, len(ranking)).astype(np.int64)
        merged = np.insert(ranking, places, answers.representatives[coming[firsts]])
        is_draw = np.insert(np.zeros(len(ranking), bool), places, True)
        kept = np.sort(np.unique(merged, return_index=True)[1])[: len(ranking)]
        return merged[kept], is_draw[kept]
