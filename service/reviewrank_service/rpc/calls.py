"""Each call of the service: from its messages to an operation's arguments, and to its reply."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from reviewrank.codec import Tree
from reviewrank.transport import UNARY_SERVICE
from reviewrank.v1 import service_pb2
from reviewrank.values.analysis import Jobs
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.models import Scores
from reviewrank.values.review_round import ExplainRequest, ReviewRoundRequest
from reviewrank.values.sampling import SampleDesign, SampleReview
from reviewrank.values.training import TrainingJob
from reviewrank_service.errors import InvalidInput
from reviewrank_service.memory import release
from reviewrank_service.rpc.operations import Operations
from reviewrank_service.rpc.requests import CollectionRequest, Request, joined_scores
from reviewrank_service.rpc.rounds import RoundRequest
from reviewrank_service.rpc.sizes import size_of

Messages = Iterator[Tree]
# A value whose fields are those of the call's response, or those fields by name.
Reply = Any


def methods_of(service: str) -> list[str]:
    return list(service_pb2.DESCRIPTOR.pool.FindServiceByName(service).methods_by_name)


class Calls:
    """PlanReview is `_plan_review`, and so on."""

    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._methods: dict[str, Callable[[Messages], Reply]] = {
            name: getattr(self, re.sub("(?=[A-Z])", "_", name).lower())
            for name in methods_of(UNARY_SERVICE)
        }

    def whole(self, name: str, messages: Messages) -> tuple[Reply, bool]:
        """The reply, and whether the caller wants its arrays packed."""
        packed = False

        def noting_the_form(message: Tree) -> Tree:
            nonlocal packed
            packed = message.pop("packed", packed)
            return message

        return self._methods[name](map(noting_the_form, messages)), packed

    def in_parts(self, name: str, messages: Messages) -> Iterator[Reply]:
        """Score answers as documents come, and holds none of them."""
        if name != "Score":
            yield self._methods[name](messages)
            return
        for number, scores in enumerate(self._scored(messages)):
            later = {"posteriors": scores.posteriors, "fingerprints": scores.fingerprints}
            yield {"scores": later if number else scores}
            release(size_of(scores))

    def _review_round(self, messages: Messages) -> Reply:
        request = RoundRequest(messages, self._operations, review=True)
        return self._operations.review_round(request.value(ReviewRoundRequest), request.source)

    def _explain(self, messages: Messages) -> Reply:
        request = RoundRequest(messages, self._operations, review=True)
        return self._operations.explain(request.value(ExplainRequest), request.source)

    def _coding_round(self, messages: Messages) -> Reply:
        request = RoundRequest(messages, self._operations, review=False)
        return self._operations.coding_round(request.value(CodingRoundRequest), request.source)

    def _analyze(self, messages: Messages) -> Reply:
        return self._operations.analyze(*self._scores_and_jobs(messages))

    def _estimate_priors(self, messages: Messages) -> Reply:
        priors, manifest = self._operations.estimate_priors(*self._scores_and_jobs(messages))
        return {"priors": priors, "manifest": manifest}

    def _plan_review(self, messages: Messages) -> Reply:
        return self._operations.plan_review(*self._scores_and_jobs(messages))

    def _rank_inspection(self, messages: Messages) -> Reply:
        return self._operations.rank_inspection(*self._scores_and_jobs(messages))

    def _score(self, messages: Messages) -> Reply:
        return {"scores": joined_scores(list(self._scored(messages)))}

    def _train(self, messages: Messages) -> Reply:
        return self._operations.train(self._request(messages).value(TrainingJob, "job"))

    def _draw_sample(self, messages: Messages) -> Reply:
        design = self._request(messages).value(SampleDesign, "design")
        return {"sample": self._operations.draw_sample(design)}

    def _evaluate_sample(self, messages: Messages) -> Reply:
        review = self._request(messages).value(SampleReview, "review")
        return {"evidence": self._operations.evaluate_sample(review)}

    def _list_models(self, messages: Messages) -> Reply:
        self._request(messages)
        return self._operations.list_models()

    def _request(self, messages: Messages) -> Request:
        request = Request(self._operations.limits)
        for message in messages:
            request.add(message)
        return request

    def _scored(self, messages: Messages) -> Iterator[Scores]:
        request = CollectionRequest(self._operations)
        yield from request.scored(messages)
        if request.model is None:
            raise InvalidInput("collection.documents", "is required")
        self._operations.metrics.documents.labels("Score").inc(request.rows)

    def _scores_and_jobs(self, messages: Messages) -> tuple[Scores, Jobs]:
        request = CollectionRequest(self._operations)
        return request.scores(messages), request.value(Jobs)
