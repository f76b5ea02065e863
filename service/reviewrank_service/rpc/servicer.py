"""The calls. Each takes a request's messages and gives the parts of its reply."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reviewrank.codec import Tree
from reviewrank.values.analysis import Jobs
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.sampling import SampleDesign, SampleReview
from reviewrank.values.training import TrainingJob
from reviewrank_service.decisions import sampling
from reviewrank_service.decisions.analysis import Decisions, decide
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.storage.file import write_model
from reviewrank_service.models.storage.registry import ModelRegistry
from reviewrank_service.rounds.cache import CollectionCache
from reviewrank_service.rounds.coding.round import coding_round
from reviewrank_service.rounds.review.round import review_round
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.requests import CollectionRequest, Request
from reviewrank_service.rpc.rounds import RoundRequest

Messages = Iterator[Tree]
Replies = Iterator[dict[str, Any]]


class Servicer:
    def __init__(self, registry: ModelRegistry, limits: Limits, metrics: Metrics) -> None:
        self._registry, self._limits, self._metrics = registry, limits, metrics
        self._cache = CollectionCache(limits.max_cache_bytes)

    def review_round(self, messages: Messages) -> Replies:
        request = RoundRequest(messages, self._registry, self._cache, self._limits)
        result = review_round(request.value(ReviewRoundRequest), request.inputs)
        self._metrics.documents.labels("ReviewRound").inc(request.inputs.collection.size)
        self._metrics.observe_priors(result.priors)
        self._metrics.observe_plan(result.plan)
        yield vars(replace(result, collection_key=request.keep()))

    def coding_round(self, messages: Messages) -> Replies:
        request = RoundRequest(messages, self._registry, self._cache, self._limits)
        result = coding_round(request.value(CodingRoundRequest), request.inputs)
        self._metrics.documents.labels("CodingRound").inc(request.inputs.collection.size)
        self._metrics.observe_priors(result.priors)
        yield vars(replace(result, collection_key=request.keep()))

    def analyze(self, messages: Messages) -> Replies:
        yield vars(self._decide("Analyze", messages, plan=None, inspect=True))

    def estimate_priors(self, messages: Messages) -> Replies:
        yield vars(self._decide("EstimatePriors", messages, plan=False, inspect=False))

    def plan_review(self, messages: Messages) -> Replies:
        yield vars(self._decide("PlanReview", messages, plan=True, inspect=False))

    def rank_inspection(self, messages: Messages) -> Replies:
        yield vars(self._decide("RankInspection", messages, plan=False, inspect=True))

    def score(self, messages: Messages) -> Replies:
        request, first = CollectionRequest(self._registry, self._limits), True
        for scores in request.scored(messages):
            yield {"scores": scores if first else vars(scores) | {"card": None}}
            first = False
        if first:
            raise InvalidInput("collection.documents", "is required")
        self._metrics.documents.labels("Score").inc(request.rows)

    def train(self, messages: Messages) -> Replies:
        job = self._whole(messages).value(TrainingJob, "job")
        content = write_model(train(job, self._registry.encoders, self._limits))
        self._metrics.documents.labels("Train").inc(len(job.examples))
        # Its first use is likely to come next, and then needs only its hash.
        yield {"content": content, "card": self._registry.admit(content).card}

    def draw_sample(self, messages: Messages) -> Replies:
        design = self._whole(messages).value(SampleDesign, "design")
        self._limits.check("max_rows", len(design.strata), "design.strata")
        yield {"sample": sampling.draw_sample(design)}

    def evaluate_sample(self, messages: Messages) -> Replies:
        review = self._whole(messages).value(SampleReview, "review")
        self._limits.check("max_rows", len(review.strata), "review.strata")
        yield {"evidence": sampling.evaluate_sample(review)}

    def list_models(self, messages: Messages) -> Replies:
        yield {"models": self._registry.cards(), "encoders": tuple(self._registry.encoders)}

    def _whole(self, messages: Messages) -> Request:
        request = Request(self._limits)
        for message in messages:
            request.add(message)
        return request

    def _decide(
        self, method: str, messages: Messages, plan: bool | None, inspect: bool
    ) -> Decisions:
        request = CollectionRequest(self._registry, self._limits)
        decisions = decide(request.scores(messages), request.value(Jobs), plan, inspect)
        self._metrics.documents.labels(method).inc(request.rows)
        self._metrics.observe_priors(decisions.priors)
        if decisions.plan:
            self._metrics.observe_plan(decisions.plan)
        return decisions
