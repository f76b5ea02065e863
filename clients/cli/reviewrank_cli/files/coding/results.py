"""What a round gave for the questions that share a frame, in the terms of the user's files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.coding_round import CodingRound
from reviewrank.values.inspection import Inspection, InspectionJob
from reviewrank.values.rounds import Judgments
from reviewrank.values.study import NONE, Crosstab, Grouping
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.frame import Entry
from reviewrank_cli.files.coding.judgments import Judged
from reviewrank_cli.files.coding.survey import Question


@dataclass(frozen=True, eq=False)
class CodedAnswers:
    """Its rows are the answers of the first question, then those of the next."""

    ids: Sequence[str]
    questions: Sequence[Question]
    # One for each column of the result's codes.
    entries: Sequence[Entry]
    job: InspectionJob
    result: CodingRound
    # The codes that `judged` refers to.
    codes: CodeList = field(default_factory=CodeList)
    judged: Judged = field(default_factory=lambda: Judged([], Judgments(), []))
    groupings: tuple[Grouping, ...] = ()
    # Whether the service drafted the frame.
    drafted: bool = False

    @property
    def inspection(self) -> Inspection:
        return self.result.inspection

    @cached_property
    def crosstab(self) -> Crosstab:
        """With NaN for the estimates that nothing supports yet."""
        table, known = self.result.study.crosstab, np.isfinite(self.inspection.frequencies.estimate)
        assert table is not None, "the request names its questions"
        parts = "estimate", "lower", "upper", "population_lower", "population_upper"
        masked: dict[str, Any] = {p: np.where(known, getattr(table, p), np.nan) for p in parts}
        return replace(table, **masked)

    @cached_property
    def texts(self) -> list[str]:
        return [text for question in self.questions for text in question.texts]

    def rows_of(self, question: int) -> slice:
        return slice(question * len(self.ids), (question + 1) * len(self.ids))

    def id_of(self, row: int) -> str:
        return self.ids[row % len(self.ids)]

    def question_of(self, row: int) -> Question:
        return self.questions[row // len(self.ids)]

    @cached_property
    def mentions(self) -> list[list[int]]:
        """Each answer's codes: in the order of its latest coder, then in the frame's."""
        rows, columns = np.nonzero(self.inspection.codes)
        ends = np.searchsorted(rows, np.arange(len(self.texts) + 1)).tolist()
        flat, table = columns.tolist(), self.judged.table
        mentions = [flat[ends[row] : ends[row + 1]] for row in range(len(self.texts))]
        stands_for = [set(map(self.codes.find, (e.code, *e.formerly))) for e in self.entries]
        latest = [] if table.times is None else np.argsort(table.times, kind="stable").tolist()
        typed = {int(table.rows[n]): self.judged.codings[n].codes or () for n in latest}
        for row, twin in enumerate(self.inspection.representatives.tolist()):
            if len(mentions[row]) > 1 and (order := typed.get(row) or typed.get(twin)):
                first = [c for one in order for c in mentions[row] if one in stands_for[c]]
                mentions[row] = list(dict.fromkeys(first + mentions[row]))
        return mentions

    def joined(self, rows: Sequence[int], *, worded: bool = False) -> list[str]:
        """A cell for each row, as in "101;201", or "101 Punctuality; 201 Fares"."""
        names = [entry.worded if worded else entry.code for entry in self.entries]
        return [("; " if worded else ";").join([names[c] for c in self.mentions[r]]) for r in rows]

    @cached_property
    def disputes(self) -> dict[int, str]:
        """For each answer on which coders disagree, who said what."""
        conflicts = self.result.conflicts
        said: dict[int, set[str]] = {}
        for row, *pair in zip(conflicts.rows, conflicts.first, conflicts.second, strict=True):
            codings = (self.judged.codings[n].described(self.codes) for n in pair)
            said.setdefault(int(row), set()).update(codings)
        return {row: " | ".join(sorted(said[row])) for row in said if row < len(self.texts)}

    def columns_of(self, question: int) -> Integers:
        """Of the crosstab, with that of all respondents first."""
        crosstab = self.crosstab
        own = np.flatnonzero(crosstab.questions == question)
        return own[np.argsort(crosstab.groupings[own], kind="stable")]

    def group_of(self, column: int) -> tuple[str, str]:
        """A crosstab column's grouping and group."""
        crosstab = self.crosstab
        if crosstab.groupings[column] == NONE:
            return "", "all"
        grouping = self.groupings[crosstab.groupings[column]]
        return grouping.name, grouping.groups[crosstab.groups[column]]

    def differences(self) -> list[tuple[int, int, int]]:
        """A code or net, the crosstab's column in which it is higher, and that in which lower."""
        table = self.crosstab
        parts = table.difference_names, table.higher_columns, table.lower_columns
        return list(zip(*(part.tolist() for part in parts), strict=True))

    @cached_property
    def names(self) -> list[str]:
        """Of the codes with their labels, then of the nets."""
        nets = self.inspection.frequencies.names[len(self.entries) :]
        return [*(entry.worded for entry in self.entries), *nets]
