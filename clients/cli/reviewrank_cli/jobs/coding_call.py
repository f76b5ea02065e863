"""One call for the questions that share a frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reviewrank import Client, InspectionJob, PriorOptions, Scores, TrainedModel
from reviewrank.values.arrays import NO, Floats, Integers
from reviewrank.values.coding_round import CodingBrief, CodingRoundRequest
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.rounds import RoundCollection
from reviewrank.values.study import Grouping, StudyJob
from reviewrank_cli.arguments import Classifier, CodingFiles, Study
from reviewrank_cli.files.coding.codes import CodeList, code_name
from reviewrank_cli.files.coding.codings import Coding, documents_of
from reviewrank_cli.files.coding.frame import Entry, Frame
from reviewrank_cli.files.coding.judgments import judged, verdicts
from reviewrank_cli.files.coding.opinions import coding_opinions
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.tables.numbers import with_width
from reviewrank_cli.jobs.scoring import round_options, started_from

THEMES, TYPICAL_ANSWERS = 10, 3


@dataclass(frozen=True, eq=False)
class CodingRun:
    """What all the calls of a run have in common."""

    client: Client
    survey: Survey
    classifier: Classifier
    study: Study
    wanted: CodingFiles
    encoder: str
    weights: Floats | None
    groupings: Sequence[tuple[Grouping, Integers]]
    model: TrainedModel | None
    scores: Scores | None

    @property
    def modelled(self) -> tuple[str, ...]:
        source = self.model or self.scores
        return source.card.labels if source else ()

    def call(
        self, questions: list[int], frame: Frame, codes: CodeList, codings: list[Coding]
    ) -> CodedAnswers:
        survey, study, times = self.survey, self.study, len(questions)
        opinions = coding_opinions(survey, questions, codes)
        values = verdicts(codings, codes, frame, list(map(code_name, self.modelled)))
        if self.classifier.trained_model:
            # As release 0.1 had it: mentions in the frame's order, and no code unknown.
            codings = [replace(one, codes=tuple(sorted(one.codes or ()))) for one in codings]
            values = np.maximum(values, NO)
        said = judged(codings, values, codes, questions, len(survey))
        frame = self._completed(frame, codes)
        owners = [n for n in range(times) for _ in survey.ids]
        if not self.classifier.trained_model:
            owners += (questions.index(example.question) for example in said.outside)
        groups = [np.tile(groups, times) for _, groups in self.groupings]
        # Posteriors are sent without their texts.
        has_text = survey.rows.text_column is not None
        worded = has_text and not (self.scores or self.classifier.trained_model)
        wants_themes = not frame.entries or self.wanted.themes or self.wanted.report
        request = CodingRoundRequest(
            self._collection(questions, said.outside),
            said.table,
            CodingBrief(frame.brief(), study.single_code),
            InspectionJob(
                average=study.average,
                beta=study.beta,
                method=study.method,
                target=study.target,
                coders=self.wanted.coders,
                frame=frame.rules(),
                weights=None if self.weights is None else np.tile(self.weights, times),
            ),
            round_options(self.classifier, encoder=self.encoder),
            PriorOptions(self.classifier.adjust),
            opinions,
            StudyJob(
                np.array(owners, np.int32),
                tuple(grouping for grouping, _ in self.groupings),
                np.column_stack(groups) if groups else None,
                THEMES if wants_themes and worded else 0,
                TYPICAL_ANSWERS if self.wanted.report and has_text else 0,
                study.overlap,
            ),
        )
        request = started_from(self.client, self.classifier, self.model, request, [survey.rows])
        result = self.client.coding_round(request)
        drafts = (
            Entry(str(n), ", ".join(t.words[:3])) for n, t in enumerate(result.study.themes, 1)
        )
        return CodedAnswers(
            survey.ids,
            [survey.questions[n] for n in questions],
            frame.entries or tuple(drafts),
            request.job,
            result,
            codes,
            said,
            request.study.groupings,
            drafted=not frame.entries,
        )

    def _completed(self, frame: Frame, codes: CodeList) -> Frame:
        """With the codes that files or a model bring, and a model's own spelling of each."""
        named = {name for entry in frame.entries for name in (entry.code, *entry.formerly)}
        more = [Entry(n, codes.labels.get(n, "")) for n in codes.names if n not in named]
        spelt = {codes.names[codes.find(code_name(n)) or 0]: n for n in self.modelled}

        def respelt(entry: Entry) -> Entry:
            names = (entry.code, *entry.formerly)
            others = [spelt[name] for name in names if spelt.get(name, name) != name]
            return replace(entry, formerly=(*entry.formerly, *others))

        return Frame(tuple(map(respelt, (*frame.entries, *more))))

    def _collection(self, questions: list[int], outside: list[Coding]) -> RoundCollection:
        survey = self.survey
        if self.scores and survey.rows.text_column is None:
            return RoundCollection(scores=self.scores)
        if survey.rows.features_column is None:
            texts = [text for n in questions for text in survey.questions[n].contents]
            answers = Documents(texts=Strings.of(texts))
        else:
            answers = survey.rows.take()
        examples = documents_of(outside, survey.table) if outside else None
        width = max(answers.width, examples.width if examples else 0)
        chunks = partial(with_width(answers, width).chunks, 1 << 20)
        return RoundCollection(chunks, examples and with_width(examples, width), scores=self.scores)
