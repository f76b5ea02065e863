"""A study's two steps in a coding round: one before the learning, and one after the ranking."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.coding_round import Code, CodingRoundRequest
from reviewrank.values.inspection import ANSWER_STATUSES, Inspection
from reviewrank.values.models import BLANK, UNIQUE
from reviewrank.values.study import Study
from reviewrank_service.decisions.study.crosstab import Shares, crosstab
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.model import find_encoder
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.judgments import checked_values
from reviewrank_service.rounds.study.checks import checked_job
from reviewrank_service.rounds.study.coders import FirstJudgments, draw_overlap, second_coders
from reviewrank_service.rounds.study.frame_changes import reframed
from reviewrank_service.rounds.study.themes import find_themes, typical_answers

_DRAFTED_CODES = 10
# An answer fits no code if none has this chance.
_FITTING = 0.5


@dataclass(eq=False)
class StudyRound:
    # As the rest of the round must see it: with a frame, and with judgments in that frame's codes.
    request: CodingRoundRequest
    _inputs: RoundInputs
    _study: Study = Study()
    _firsts: FirstJudgments | None = None

    @classmethod
    def begin(cls, request: CodingRoundRequest, inputs: RoundInputs) -> Self:
        study = cls(replace(request, study=checked_job(request.study, inputs.collection)), inputs)
        judgments, codes = request.judgments, request.brief.codes
        if not (codes or judgments.labels or len(judgments.rows) or inputs.model or inputs.scores):
            study._draft_frame()
        if len(judgments.rows) and codes:
            study._apply_frame_changes()
        if len(judgments.rows) and judgments.judges is not None:
            study._pair_judges()
        return study

    @property
    def split_rows(self) -> Integers:
        return self._study.split_rows

    def finish(
        self, inspection: Inspection, chances: Floats, shares_of: Callable[[Floats], Shares]
    ) -> Study:
        """`chances` is answers by codes, 0 or 1 where a coder has said."""
        request, job, size = self.request, self.request.study, self._inputs.collection.size
        answered = inspection.statuses != ANSWER_STATUSES.index("blank")
        questions = np.zeros(size, np.int8) if job.questions is None else job.questions[:size]
        if job.questions is not None or job.groupings:
            assert job.groups is not None
            table = crosstab(
                inspection.frequencies.names,
                self._with_nets(inspection),
                answered * (1.0 if request.job.weights is None else request.job.weights),
                questions,
                job.groups,
                [len(grouping.groups) for grouping in job.groupings],
                shares_of,
                request.priors.confidence,
            )
            self._note(crosstab=table)
        if job.themes and not self._study.themes:
            open_to_themes = answered & (chances.max(axis=1) < _FITTING)
            self._find_themes((1 - chances).prod(axis=1) * open_to_themes, job.themes)
        if count := job.typical_answers:
            collection = self._inputs.collection
            codes, rows = typical_answers(collection, inspection.codes, chances, questions, count)
            self._note(typical_codes=codes, typical_rows=rows)
        if job.overlap:
            self._note(second_coders=second_coders(inspection, self._overlap, request.job.coders))
        if self._firsts:
            values = self._values(len(request.judgments.labels) or chances.shape[1])
            self._note(agreement=self._firsts.agreement(values[:, : chances.shape[1]]))
        return self._study

    def _draft_frame(self) -> None:
        self._find_themes(1.0 * (self._fingerprints != BLANK), self.request.study.themes)
        if not (themes := self._study.themes):
            cause = "there are none, and the answers have too little in common to draft them"
            raise InvalidInput("brief.codes", cause)
        codes = (Code(str(n), ", ".join(theme.words)) for n, theme in enumerate(themes, 1))
        self.request = replace(self.request, brief=replace(self.request.brief, codes=tuple(codes)))

    def _apply_frame_changes(self) -> None:
        judgments, codes = self.request.judgments, self.request.brief.codes
        size = self._inputs.collection.size
        labels = judgments.labels or tuple(code.name for code in codes)
        if len(set(labels)) < len(labels):
            raise InvalidInput("judgments.labels", "they must differ")
        self._inputs.limits.check_table(len(judgments.rows), len(codes), "brief.codes")
        changed = reframed(
            replace(judgments, labels=labels), self._values(len(labels)), codes, size
        )
        self.request = replace(self.request, judgments=changed.judgments)
        touched = np.unique(judgments.rows[changed.open_parts.any(axis=1)])
        self._note(split_rows=touched[touched < size])

    def _pair_judges(self) -> None:
        """With an overlap, only its answers are paired. Elsewhere a second judge corrects."""
        judgments, collection = self.request.judgments, self._inputs.collection
        self._values(judgments.values.size // len(judgments.rows))
        if not self.request.study.overlap:
            self._firsts = FirstJudgments.of(judgments, np.ones(len(judgments.rows), bool))
            return
        drawn = np.pad(self._overlap, (0, len(collection.examples)))
        self._firsts = firsts = FirstJudgments.of(judgments, drawn[judgments.rows])
        self.request = replace(self.request, judgments=firsts.without_overturns(judgments))
        self._note(unpaired_rows=firsts.rows[~firsts.shared])

    def _find_themes(self, misfits: Floats, most: int) -> None:
        inputs, options = self._inputs, self.request.options
        encoder = find_encoder(inputs.encoders, options.encoder, "options.encoder")
        most = most or _DRAFTED_CODES
        themes, members = find_themes(
            inputs.collection, self._fingerprints, misfits, most, encoder, options.seed
        )
        self._note(themes=themes, answer_themes=members)

    def _with_nets(self, inspection: Inspection) -> Flags:
        codes = inspection.codes
        names = inspection.frequencies.names[: codes.shape[1]]
        nets = (np.isin(names, net.codes) for net in self.request.job.frame.nets)
        return np.column_stack([codes, *(codes[:, members].any(axis=1) for members in nets)])

    def _values(self, labels: int) -> Integers:
        return checked_values(self.request.judgments, self._inputs.collection.rows, labels)

    def _note(self, **found: object) -> None:
        self._study = replace(self._study, **found)  # type: ignore[arg-type]

    @cached_property
    def _fingerprints(self) -> Integers:
        collection, scores = self._inputs.collection, self._inputs.scores
        if scores is None:
            return collection.fingerprints(exact=False)[: collection.size]
        return (
            np.full(collection.size, UNIQUE) if scores.fingerprints is None else scores.fingerprints
        )

    @cached_property
    def _overlap(self) -> Flags:
        request = self.request
        return draw_overlap(self._fingerprints, request.study.overlap, request.options.seed)
