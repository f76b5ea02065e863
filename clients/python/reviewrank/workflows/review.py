"""Reviewing a collection for responsiveness and privilege, a batch at a time."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import inputs
from reviewrank.inputs import DocumentsLike
from reviewrank.values.analysis import PlannedReview
from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.models import REVIEW_LABELS, TrainedModel
from reviewrank.values.priors import PriorOptions
from reviewrank.values.review import DECISIONS, Question, ReviewJob
from reviewrank.workflows.learner import Learner

if TYPE_CHECKING:
    from reviewrank.client import Client


@dataclass(frozen=True, eq=False)
class Batch:
    """Documents to review, by position, and the question to answer about each."""

    rows: Integers
    question: Question


class Review:
    """Made by `Client.start_review`."""

    def __init__(
        self,
        client: "Client",
        examples: DocumentsLike,
        responsive: ArrayLike,
        privileged: ArrayLike,
        documents: DocumentsLike,
        job: ReviewJob,
        priors: PriorOptions | None,
        training: str,
    ) -> None:
        size = inputs.count(inputs.indexable(examples))
        labels = zip(REVIEW_LABELS, (responsive, privileged), strict=True)
        answers = np.column_stack([_column(name, given, size) for name, given in labels])
        self._client, self._job, self._priors = client, job, priors
        self._learner = Learner(
            client, examples, answers, documents, task="review", method=training
        )
        self._reviews = np.full((self._learner.size, 2), UNKNOWN, np.int8)
        self._result: PlannedReview | None = None
        for column, name in enumerate(REVIEW_LABELS):
            if (earlier := getattr(job, name)) is not None:
                self._reviews[:, column] = _column(name, earlier, self._learner.size)

    def next_batch(self) -> Batch | None:
        """What to review now, or None when no further review is worth its cost."""
        plan = self.result().plan
        if plan.batch_question is None or not len(plan.batch):
            return None
        return Batch(plan.batch, plan.batch_question)

    def record(self, batch: Batch, answers: ArrayLike) -> None:
        """One answer for each row. A document answered with None stays open."""
        rows = self._learner.checked_rows(batch.rows)
        given = _column("answers", answers, len(rows))
        answered = given != UNKNOWN
        self._reviews[rows[answered], REVIEW_LABELS.index(batch.question)] = given[answered]
        self._result = None

    def classes(self) -> list[str]:
        """ "produce", "log" or "withhold" for each document; provisional until the review ends."""
        return [DECISIONS[position] for position in self.result().plan.provisional.tolist()]

    def result(self) -> PlannedReview:
        """The whole plan as it stands, with the priors and the manifest."""
        if self._result is None:
            reviewed = np.flatnonzero((self._reviews != UNKNOWN).any(axis=1))
            if self._job.learning and len(reviewed):
                self._learner.train(reviewed, self._reviews[reviewed])
            responsive, privileged = self._reviews.T
            job = replace(self._job, responsive=responsive, privileged=privileged)
            self._result = self._client.plan_review(self._learner.scores, job, priors=self._priors)
        return self._result

    @property
    def model(self) -> TrainedModel:
        """The model behind the latest result."""
        return self._learner.model


def _column(field: str, labels: ArrayLike, size: int) -> Integers:
    column = inputs.as_answers(field, labels)
    if column.shape != (size,):
        raise inputs.invalid(field, f"give one value for each of {size} rows, not {column.shape}")
    return column
