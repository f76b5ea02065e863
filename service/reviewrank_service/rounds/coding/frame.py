"""A round's codes, and the judgments that stand, in those codes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Flags
from reviewrank.values.coding_round import Code, CodingRoundRequest
from reviewrank_service.cards import checked_labels
from reviewrank_service.errors import InvalidInput, LimitExceeded
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.judgments import Standing, resolve
from reviewrank_service.rounds.study.frame_changes import successors

MOST_SYNONYMS, MOST_DESCRIBING_CHARACTERS = 20_000, 2_000_000


@dataclass(frozen=True, eq=False)
class JudgedFrame:
    codes: tuple[Code, ...]
    # Its values have a column for each of the codes.
    standing: Standing

    @classmethod
    def of(cls, request: CodingRoundRequest, inputs: RoundInputs) -> Self:
        """A code that the judgments' labels lack is one that nobody has been asked about."""
        judgments, codes = request.judgments, _codes(request, inputs)
        names = checked_labels(tuple(code.name for code in codes), len(codes), "brief.codes")
        labels = judgments.labels or names
        checked_labels(labels, len(labels), "judgments.labels")
        inputs.limits.check_table(inputs.collection.rows, len(codes), "brief.codes")
        standing = resolve(judgments, inputs.collection.rows, len(labels))
        values = np.full((len(standing.rows), len(names)), UNKNOWN, np.int8)
        columns = {name: column for column, name in enumerate(names)}
        for label, verdicts in zip(labels, standing.values.T, strict=True):
            if label in columns:
                values[:, columns[label]] = verdicts
            elif (verdicts == YES).any():
                cause = f"{label[:100]!r} was given, but no code has that name or had it formerly"
                raise InvalidInput("judgments.labels", cause)
        return cls(codes, replace(standing, values=values))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(code.name for code in self.codes)

    def successors_of(self, labels: tuple[str, ...]) -> Flags:
        """`labels` by codes: which counts for which. One that was split counts for no part."""
        table, become = np.zeros((len(labels), len(self.codes)), bool), successors(self.codes)
        for row, label in enumerate(labels):
            if len(parts := become.get(label, [])) == 1:
                table[row, parts] = True
        return table


def _codes(request: CodingRoundRequest, inputs: RoundInputs) -> tuple[Code, ...]:
    codes, values = request.brief.codes, request.judgments.values
    if (synonyms := sum(len(code.synonyms) for code in codes)) > MOST_SYNONYMS:
        cause = f"{synonyms:,} synonyms are past the limit of {MOST_SYNONYMS:,}"
        raise LimitExceeded("brief.codes", cause)
    size = sum(
        len(text) for code in codes for text in (code.name, code.description, *code.synonyms)
    )
    if size > MOST_DESCRIBING_CHARACTERS:
        cause = f"{size:,} characters are past the limit of {MOST_DESCRIBING_CHARACTERS:,}"
        raise LimitExceeded("brief.codes", cause)
    if codes:
        return codes
    given = inputs.scores or inputs.model
    labels = request.judgments.labels or (given.card.labels if given else ())
    width = values.size // max(len(request.judgments.rows), 1)
    if not labels and inputs.scores:
        width = inputs.scores.posteriors.size // inputs.collection.size
    if not (labels or width):
        raise InvalidInput("brief.codes", "there are none, and no judgments or model to name them")
    inputs.limits.check("max_labels", len(labels) or width, "judgments.values")
    return tuple(map(Code, checked_labels(labels, len(labels) or width, "judgments.labels")))
