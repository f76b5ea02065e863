"""The client: one method for each call of the service, and the two workflows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import codec, inputs
from reviewrank.channels import Tls
from reviewrank.inputs import DocumentsLike
from reviewrank.rounds import send_round
from reviewrank.scorer import Scorer
from reviewrank.scoring import ModelLike, model_source, score_chunks
from reviewrank.transport import Transport
from reviewrank.values.analysis import Analysis, PlannedReview, RankedInspection
from reviewrank.values.coding_round import CodingBrief, CodingRound, CodingRoundRequest
from reviewrank.values.costs import Costs
from reviewrank.values.inspection import Average, InspectionJob
from reviewrank.values.models import REVIEW_LABELS, ModelList, Scores, Task, TrainedModel
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank.values.review import ReviewJob
from reviewrank.values.review_round import (
    ExplainRequest,
    Explanations,
    PrivilegeScreen,
    ReviewBrief,
    ReviewHistory,
    ReviewRound,
    ReviewRoundRequest,
)
from reviewrank.values.rounds import Fields, Judgments, RoundCollection, RoundOptions
from reviewrank.values.sampling import Sample, SampleDesign, SampleEvidence, SampleReview
from reviewrank.values.study import StudyJob
from reviewrank.workflows.carrying import checked_rows, opinion_table, with_later, without_repeats
from reviewrank.workflows.coding import Coding, FrameLike, frame_codes, with_given
from reviewrank.workflows.review import Review, label_table, not_yet_said


class Client:
    """A connection to reviewrank, safe to share between threads.

    `address` is "host:port", several of them, or "dns:///name:port" for every replica behind a
    name. `timeout` is each call's deadline in seconds. While no server answers, or all are busy,
    a call is retried for `retry_seconds`. A call that fails raises ReviewRankError.
    """

    def __init__(
        self,
        address: str | Sequence[str] = "127.0.0.1:50051",
        *,
        token: str | None = None,
        tls: Tls | None = None,
        timeout: float = 900.0,
        retry_seconds: float = 10.0,
    ) -> None:
        addresses = address.split(",") if isinstance(address, str) else list(address)
        self._transport = Transport(addresses, token, tls, timeout, retry_seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def start_review(
        self,
        examples: DocumentsLike | None = None,
        responsive: ArrayLike | None = None,
        privileged: ArrayLike | None = None,
        documents: DocumentsLike | None = None,
        *,
        costs: Costs | None = None,
        learn: bool = True,
        job: ReviewJob | None = None,
        request: str = "",
        privilege: bool = True,
        prove_recall: float | None = None,
        opinions: Mapping[str, ArrayLike] | None = None,
        fields: Fields | None = None,
        screen: PrivilegeScreen | None = None,
        history: ReviewHistory | None = None,
        judgments: Judgments | None = None,
        model: ModelLike | None = None,
        seed: int = 0,
        priors: PriorOptions | None = None,
        training: Literal["best", "paper"] = "best",
    ) -> Review:
        """Review `documents`, starting from whatever there is: all else is optional.

        `examples` are labelled documents from outside the collection, however they were chosen.
        `job` holds the method, families, a budget, rules, and labels that are known already.
        An opinion has a value from 0 to 1 for each document, or one for each question; NaN: none.
        `judgments` resumes an earlier review of the same documents and examples.
        """
        if documents is None:
            raise inputs.invalid("documents", "they are required")
        documents, job = inputs.indexable(documents), _with_costs(job, costs) or ReviewJob()
        examples = None if examples is None else inputs.indexable(examples, "examples")
        size, outside = inputs.count(documents), 0 if examples is None else inputs.count(examples)
        if judgments is None:
            labels = label_table(outside, responsive=responsive, privileged=privileged)
            judgments = with_later(Judgments(), np.arange(size, size + outside), labels)
        if job.responsive is not None or job.privileged is not None:
            labels = label_table(size, responsive=job.responsive, privileged=job.privileged)
            judgments = with_later(judgments, np.arange(size), not_yet_said(labels, judgments))
        source = None if model is None else model_source(model)
        first = ReviewRoundRequest(
            collection=RoundCollection(documents, examples, fields or Fields(), source),
            judgments=judgments,
            brief=ReviewBrief(request, privilege, prove_recall, screen or PrivilegeScreen()),
            job=replace(job, responsive=None, privileged=None),
            options=RoundOptions(learn=learn, training=training, seed=seed),
            priors=priors or PriorOptions(),
            opinions=opinion_table(opinions, size, REVIEW_LABELS),
            history=history or ReviewHistory(),
        )
        return Review(self, first)

    def start_coding(
        self,
        examples: DocumentsLike | None = None,
        codes: ArrayLike | None = None,
        answers: DocumentsLike | None = None,
        *,
        frame: FrameLike | None = None,
        average: Average | None = None,
        encoder: str | None = None,
        learn: bool = True,
        names: Sequence[str] = (),
        exclusive: bool | None = None,
        opinions: Mapping[str, ArrayLike] | None = None,
        job: InspectionJob | None = None,
        study: StudyJob | None = None,
        judgments: Judgments | None = None,
        model: ModelLike | None = None,
        seed: int = 0,
        priors: PriorOptions | None = None,
        training: Literal["best", "paper"] = "best",
    ) -> Coding:
        """Code `answers`, starting from a `frame`, `examples`, a `model`, or several of these.

        `codes` is examples by codes, however they were chosen. Its columns are `names`, or else
        the frame's. An opinion is answers by codes, each from 0 to 1; NaN: none. `average` is
        "macro" unless `job` says otherwise. `judgments` resumes an earlier coding of the same
        answers and examples, whose frame may have been another.
        """
        if answers is None:
            raise inputs.invalid("answers", "they are required")
        if (examples is None) != (codes is None) and judgments is None:
            raise inputs.invalid("codes", "give both examples and their codes, or neither")
        answers, job = inputs.indexable(answers, "answers"), job or InspectionJob()
        examples = None if examples is None else inputs.indexable(examples, "examples")
        size, outside = inputs.count(answers), 0 if examples is None else inputs.count(examples)
        brief = CodingBrief(frame_codes(names if frame is None else frame), exclusive)
        framed = tuple(code.name for code in brief.codes)
        if judgments is None and codes is not None:
            rows = np.arange(size, size + outside)
            judgments = with_given(Judgments(), "codes", rows, codes, tuple(names) or framed)
        judgments = judgments or Judgments()
        labels = framed or judgments.labels or getattr(getattr(model, "card", None), "labels", ())
        if job.inspected_rows is not None and job.inspected_codes is not None:
            rows = checked_rows(job.inspected_rows, size)
            given = with_given(judgments, "inspected_codes", rows, job.inspected_codes, labels)
            judgments = without_repeats(given, len(judgments.rows))
        source = None if model is None else model_source(model)
        first = CodingRoundRequest(
            collection=RoundCollection(answers, examples if outside else None, model=source),
            judgments=judgments,
            brief=brief,
            job=replace(
                job, average=average or job.average, inspected_rows=None, inspected_codes=None
            ),
            options=RoundOptions(learn=learn, training=training, seed=seed, encoder=encoder or ""),
            priors=priors or PriorOptions(),
            opinions=opinion_table(opinions, size, labels),
            study=study or StudyJob(),
        )
        return Coding(self, first)

    def review_round(self, request: ReviewRoundRequest) -> ReviewRound:
        """Learn from the judgments, and give the next batch with the plan."""
        return codec.build(ReviewRound, send_round(self._transport, "ReviewRound", request))

    def explain(self, request: ExplainRequest) -> Explanations:
        """Why the documents at `request.rows` stand as they do in that round."""
        return codec.build(Explanations, send_round(self._transport, "Explain", request))

    def coding_round(self, request: CodingRoundRequest) -> CodingRound:
        """Learn from the judgments, and give the ranking with the codes."""
        return codec.build(CodingRound, send_round(self._transport, "CodingRound", request))

    def train(
        self,
        examples: DocumentsLike,
        answers: ArrayLike,
        *,
        task: Task = "coding",
        labels: Sequence[str] = (),
        picked: ArrayLike | None = None,
        exclusive: bool | None = None,
        encoder: str | None = None,
        method: Literal["best", "paper"] = "best",
    ) -> TrainedModel:
        """Train on `answers`, examples by labels, where None, NaN or -1 is not known.

        `picked` marks the examples that a ranking chose.
        """
        job: dict[str, Any] = {
            "answers": inputs.as_answers("answers", answers),
            "task": task,
            "labels": tuple(labels),
            "picked": picked,
            "exclusive": exclusive,
            "encoder": encoder,
            "method": method,
        }

        def request() -> dict[str, Any]:
            return {"job": job | {"examples": inputs.chunks(examples, "examples")}}

        return codec.build(TrainedModel, self._transport.stream("Train", request))

    def score(self, documents: DocumentsLike | Iterator[DocumentsLike], model: ModelLike) -> Scores:
        """Calibrated posteriors. An iterator of batches is read as it is sent."""
        return score_chunks(self._transport, inputs.cut(documents), model_source(model))

    def scorer(self, model: ModelLike) -> AbstractContextManager[Scorer]:
        """For a run of small batches: its `score` answers sooner, over a stream kept open."""
        return closing(Scorer(self._transport, model_source(model)))

    def analyze(
        self,
        documents: DocumentsLike | Iterator[DocumentsLike],
        model: ModelLike,
        *,
        costs: Costs | None = None,
        review: ReviewJob | None = None,
        inspection: InspectionJob | None = None,
        priors: PriorOptions | None = None,
    ) -> Analysis:
        """Posteriors, priors, the review plan and the ranked inspection list."""
        jobs = {"review": _with_costs(review, costs), "inspection": inspection, "priors": priors}
        if self._transport.has_replicas or isinstance(documents, Iterator):
            # Scoring first uses every replica, and never needs the documents a second time.
            scores = self.score(documents, model)
            return codec.build(Analysis, self._decide("Analyze", scores, jobs))
        source = model_source(model)

        def request() -> dict[str, Any]:
            return jobs | {"collection": {"model": source, "documents": inputs.chunks(documents)}}

        return codec.build(Analysis, self._transport.stream("Analyze", request))

    def estimate_priors(
        self, scores: Scores | ArrayLike, options: PriorOptions | None = None
    ) -> Priors:
        """How common each label is. Drift shows only against a card's training priors."""
        reply = self._decide("EstimatePriors", scores, {"priors": options})
        return codec.build(Priors, reply["priors"])

    def plan_review(
        self,
        scores: Scores | ArrayLike,
        job: ReviewJob | None = None,
        *,
        priors: PriorOptions | None = None,
    ) -> PlannedReview:
        """What to review next. Bare posteriors are documents by (responsive, privileged)."""
        reply = self._decide("PlanReview", scores, {"review": job, "priors": priors})
        return codec.build(PlannedReview, reply)

    def rank_inspection(
        self,
        scores: Scores | ArrayLike,
        job: InspectionJob | None = None,
        *,
        priors: PriorOptions | None = None,
    ) -> RankedInspection:
        """Each answer's codes, and the order in which to inspect the answers."""
        reply = self._decide("RankInspection", scores, {"inspection": job, "priors": priors})
        return codec.build(RankedInspection, reply)

    def draw_sample(self, design: SampleDesign) -> Sample:
        reply = self._transport.send("DrawSample", {"design": design})
        return codec.build(Sample, reply["sample"])

    def evaluate_sample(self, review: SampleReview) -> SampleEvidence:
        reply = self._transport.send("EvaluateSample", {"review": review})
        return codec.build(SampleEvidence, reply["evidence"])

    def list_models(self) -> ModelList:
        return codec.build(ModelList, self._transport.call("ListModels", {}))

    def _decide(self, method: str, scores: Scores | ArrayLike, jobs: dict[str, Any]) -> codec.Tree:
        if not isinstance(scores, Scores):
            scores = Scores(np.asarray(scores))
        return self._transport.send(method, jobs | {"collection": {"scores": scores}})


def _with_costs(job: ReviewJob | None, costs: Costs | None) -> ReviewJob | None:
    return job if costs is None else replace(job or ReviewJob(), costs=costs)
