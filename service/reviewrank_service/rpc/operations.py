"""What the service does, as values in and values out. Each reserves its memory before it starts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from reviewrank.values.analysis import Analysis, Jobs, Manifest, PlannedReview, RankedInspection
from reviewrank.values.coding_round import CodingRound, CodingRoundRequest
from reviewrank.values.documents import Documents
from reviewrank.values.models import ModelList, Scores, TrainedModel
from reviewrank.values.priors import Priors
from reviewrank.values.review_round import (
    ExplainRequest,
    Explanations,
    ReviewRound,
    ReviewRoundRequest,
)
from reviewrank.values.sampling import Sample, SampleDesign, SampleEvidence, SampleReview
from reviewrank.values.training import TrainingJob
from reviewrank_service.cache import Cache
from reviewrank_service.decisions import sampling
from reviewrank_service.decisions.analysis import Decisions, decide
from reviewrank_service.errors import CollectionNotFound, CollectionTooLarge, MemoryExceeded
from reviewrank_service.limits import Limits
from reviewrank_service.memory import MemoryBudget, release, reserve
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.models.storage.file import write_model
from reviewrank_service.models.storage.registry import ModelRegistry
from reviewrank_service.rounds.coding.round import coding_round
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.review.round import review_round
from reviewrank_service.rpc import footprint
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.sizes import Shape, size_of

Result = TypeVar("Result")
Origin = Literal["sent", "cached", "repeated", "scores"]

# A part of a stream of scores: four megabytes of posteriors, or of documents.
_PART_CELLS, _PART_BYTES = 1 << 20, 4 << 20


@dataclass(frozen=True, eq=False)
class RoundSource:
    inputs: RoundInputs
    shape: Shape
    # Empty unless the collection's documents are held.
    key: str
    origin: Origin


class Operations:
    def __init__(
        self, registry: ModelRegistry, limits: Limits, budget: MemoryBudget, metrics: Metrics
    ) -> None:
        self.registry, self.limits, self.budget, self.metrics = registry, limits, budget, metrics
        self.collections: Cache[Collection] = Cache(budget, "collections", limits.max_cache_bytes)

    def review_round(self, request: ReviewRoundRequest, source: RoundSource) -> ReviewRound:
        estimate = footprint.of_review_round(request, source.inputs, source.shape)
        result, key = self._round(source, estimate, lambda: review_round(request, source.inputs))
        self.metrics.observe_result("ReviewRound", source.inputs.collection.size, result.priors)
        self.metrics.rounds.labels("ReviewRound", source.origin).inc()
        self.metrics.observe_plan(result.plan)
        return replace(result, collection_key=key)

    def explain(self, request: ExplainRequest, source: RoundSource) -> Explanations:
        estimate = footprint.of_review_round(request, source.inputs, source.shape)
        result, key = self._round(source, estimate, lambda: review_round(request, source.inputs))
        return Explanations(result.findings.explanations, key)

    def coding_round(self, request: CodingRoundRequest, source: RoundSource) -> CodingRound:
        estimate = footprint.of_coding_round(request, source.inputs, source.shape)
        result, key = self._round(source, estimate, lambda: coding_round(request, source.inputs))
        self.metrics.observe_result("CodingRound", source.inputs.collection.size, result.priors)
        self.metrics.rounds.labels("CodingRound", source.origin).inc()
        return replace(result, collection_key=key)

    def score(self, model: ServedModel, documents: Documents, field: str) -> Iterator[Scores]:
        """In parts, each of which stays reserved. The documents must have been checked."""
        for part in documents.chunks(_PART_BYTES, _PART_CELLS // len(model.card.labels) + 1):
            estimate = footprint.of_scoring(model.card, Shape.of(part))
            yield _within(estimate, model.score, part, field)

    def analyze(self, scores: Scores, jobs: Jobs) -> Analysis:
        made = self._decide("Analyze", scores, jobs, plan=None, inspect=True)
        assert made.inspection
        return Analysis(made.scores, made.priors, made.inspection, made.manifest, made.plan)

    def estimate_priors(self, scores: Scores, jobs: Jobs) -> tuple[Priors, Manifest]:
        made = self._decide("EstimatePriors", scores, jobs, plan=False, inspect=False)
        return made.priors, made.manifest

    def plan_review(self, scores: Scores, jobs: Jobs) -> PlannedReview:
        made = self._decide("PlanReview", scores, jobs, plan=True, inspect=False)
        assert made.plan
        return PlannedReview(made.plan, made.priors, made.manifest)

    def rank_inspection(self, scores: Scores, jobs: Jobs) -> RankedInspection:
        made = self._decide("RankInspection", scores, jobs, plan=False, inspect=True)
        assert made.inspection
        return RankedInspection(made.inspection, made.priors, made.manifest)

    def train(self, job: TrainingJob) -> TrainedModel:
        self.limits.check("max_examples", len(job.examples), "job.examples")
        content = _within(
            footprint.of_training(job),
            lambda: write_model(train(job, self.registry.encoders, self.limits)),
        )
        self.metrics.documents.labels("Train").inc(len(job.examples))
        # Its first use is likely to come next, and then needs only its hash.
        return TrainedModel(content, self.registry.admit(content).card)

    def draw_sample(self, design: SampleDesign) -> Sample:
        self.limits.check("max_rows", len(design.strata), "design.strata")
        return _within(footprint.of_sampling(design), sampling.draw_sample, design)

    def evaluate_sample(self, review: SampleReview) -> SampleEvidence:
        self.limits.check("max_rows", len(review.strata), "review.strata")
        return _within(footprint.of_sampling(review), sampling.evaluate_sample, review)

    def list_models(self) -> ModelList:
        return ModelList(self.registry.cards(), tuple(self.registry.encoders))

    def _decide(
        self, method: str, scores: Scores, jobs: Jobs, plan: bool | None, inspect: bool
    ) -> Decisions:
        estimate = footprint.of_decisions(scores, jobs, plan, inspect)
        made = _within(estimate, decide, scores, jobs, plan, inspect)
        self.metrics.observe_result(method, len(scores.posteriors), made.priors)
        if made.plan:
            self.metrics.observe_plan(made.plan)
        return made

    def _round(
        self, source: RoundSource, estimate: int, work: Callable[[], Result]
    ) -> tuple[Result, str]:
        """The result, and the collection's key if it is kept."""
        collection = source.inputs.collection
        try:
            reserve(estimate)
        except MemoryExceeded as error:
            if source.origin == "cached":
                raise CollectionNotFound("collection.key", "it has outgrown the cache") from None
            if source.key and error.needed - collection.nbytes <= self.budget.most:
                cause = "with them in memory the round would not fit; set repeat_after"
                raise CollectionTooLarge("collection.documents", cause) from None
            raise
        before, result = collection.nbytes, work()
        release(estimate - size_of(result) - (collection.nbytes - before))
        # After each round, since a collection grows as it is prepared.
        if not source.key or (
            collection.nbytes > self.limits.max_cache_bytes and source.origin == "sent"
        ):
            return result, ""
        self.collections.put(source.key, collection, collection.nbytes)
        return result, source.key


def _within(estimate: int, work: Callable[..., Result], *arguments: object) -> Result:
    """Afterwards, only the result stays reserved."""
    reserve(estimate)
    result = work(*arguments)
    release(estimate - size_of(result))
    return result
