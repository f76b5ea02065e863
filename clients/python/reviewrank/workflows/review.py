"""Reviewing a collection for responsiveness and privilege, a batch at a time."""

import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import inputs
from reviewrank.inputs import DocumentsLike
from reviewrank.values.analysis import PlannedReview
from reviewrank.values.arrays import UNKNOWN, YES, Integers
from reviewrank.values.models import REVIEW_LABELS, TrainedModel
from reviewrank.values.priors import PriorOptions
from reviewrank.values.review import DECISIONS, Question, ReviewJob
from reviewrank.workflows.learner import Learner

if TYPE_CHECKING:
    from reviewrank.client import Client

# The model is retrained once this share of the answers to either question is new to it.
_NEW_SHARE = 0.08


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
        size = inputs.count(inputs.indexable(examples, "examples"))
        labels = zip(REVIEW_LABELS, (responsive, privileged), strict=True)
        answers = np.column_stack([_column(name, given, size) for name, given in labels])
        if YES not in answers[:, 0]:
            warnings.warn(
                "no example is responsive, so the model cannot know what is", stacklevel=3
            )
        self._client, self._job, self._priors = client, job, priors
        self._learner = Learner(
            client, examples, answers, documents, task="review", method=training
        )
        self._reviews = np.full((self._learner.size, 2), UNKNOWN, np.int8)
        self._result: PlannedReview | None = None
        for column, name in enumerate(REVIEW_LABELS):
            if (earlier := getattr(job, name)) is not None:
                self._reviews[:, column] = _column(name, earlier, self._learner.size)
        self._recorded = (self._reviews != UNKNOWN).sum(axis=0)
        # A copy of an example has been reviewed, and the model knows it already.
        self._from_examples = np.zeros(self._reviews.shape, bool)
        if job.duplicates is None:
            rows, found = self._learner.copies_of_examples()
            # "Not privileged" may only mean that nobody looked, and is too dear to get wrong.
            found[found[:, 1] != YES, 1] = UNKNOWN
            self._from_examples[rows] = (found != UNKNOWN) & (self._reviews[rows] == UNKNOWN)
            self._reviews[rows] = np.where(self._from_examples[rows], found, self._reviews[rows])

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
        answered, column = given != UNKNOWN, REVIEW_LABELS.index(batch.question)
        self._reviews[rows[answered], column] = given[answered]
        self._from_examples[rows[answered], column] = False
        self._recorded[column] += answered.sum()
        self._result = None

    def classes(self) -> list[str]:
        """Each document's "produce", "log" or "withhold"; provisional until the review ends.

        A document that needs a review which a budget cannot pay for ends as "pending".
        """
        plan = self.result().plan
        decisions = plan.provisional if len(plan.queue) else plan.decisions
        return [DECISIONS[position] for position in decisions.tolist()]

    def result(self) -> PlannedReview:
        """The whole plan as it stands, with the priors and the manifest."""
        if self._result is None:
            if self._job.learning:
                self._learn()
            responsive, privileged = self._reviews.T
            job = replace(self._job, responsive=responsive, privileged=privileged)
            self._result = self._client.plan_review(self._learner.scores, job, priors=self._priors)
        return self._result

    @property
    def model(self) -> TrainedModel:
        """The model behind the latest result."""
        return self._learner.model

    def _learn(self) -> None:
        answered = (self._reviews != UNKNOWN) & ~self._from_examples
        if (self._recorded > _NEW_SHARE * answered.sum(axis=0)).any():
            rows = np.flatnonzero(answered.any(axis=1))
            self._learner.train(rows, self._reviews[rows])
            self._recorded[:] = 0


def _column(field: str, labels: ArrayLike, size: int) -> Integers:
    column = inputs.as_answers(field, labels)
    if column.shape != (size,):
        raise inputs.invalid(field, f"give one value for each of {size} rows, not {column.shape}")
    return column
