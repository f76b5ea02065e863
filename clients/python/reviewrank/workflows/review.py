"""Reviewing a collection for responsiveness and privilege, a batch at a time."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import inputs
from reviewrank.values.arrays import UNKNOWN, Integers
from reviewrank.values.findings import Explanation
from reviewrank.values.models import REVIEW_LABELS, TrainedModel
from reviewrank.values.review import DECISIONS, LEFT_UNDECIDED, Question
from reviewrank.values.review_round import ExplainRequest, ReviewRound, ReviewRoundRequest
from reviewrank.values.rounds import NOT_KNOWN, Judgments
from reviewrank.workflows.carrying import checked_rows, with_later

if TYPE_CHECKING:
    from reviewrank.client import Client


@dataclass(frozen=True, eq=False)
class Batch:
    """Documents to review, by position, and the question to answer about each."""

    rows: Integers
    question: Question
    # How each was chosen, as positions in SELECTIONS.
    selections: Integers | int = NOT_KNOWN


class Review:
    """Made by `Client.start_review`. It keeps the judgments, and carries them to each round."""

    def __init__(self, client: "Client", request: ReviewRoundRequest) -> None:
        self._client = client
        # What the next round will be asked.
        self.request = request
        self._result: ReviewRound | None = None
        self._size = len(self.result().plan.decisions)

    def next_batch(self) -> Batch | None:
        """What to review now, or None when the review is over."""
        result = self.result()
        if result.plan.batch_question is None or not len(result.plan.batch):
            return None
        return Batch(result.plan.batch, result.plan.batch_question, result.batch_selections)

    def record(self, batch: Batch, answers: ArrayLike, judge: str = "") -> None:
        """One answer for each row, which replaces any earlier one.

        None is no answer, so the question comes again. UNDECIDED sets a document aside as pending.
        """
        rows = checked_rows(batch.rows, self._size)
        values = label_table(len(rows), **{batch.question: answers})
        judgments = with_later(self.judgments, rows, values, judge, batch.selections)
        self.request, self._result = replace(self.request, judgments=judgments), None

    def classes(self) -> list[str]:
        """Each document's "produce", "log" or "withhold"; provisional until the review ends.

        A document that needs a review which a budget cannot pay for ends as "pending".
        """
        plan = self.result().plan
        final = (plan.reasons == LEFT_UNDECIDED) | (not len(plan.batch))
        decisions = np.where(final, plan.decisions, plan.provisional)
        return list(np.array(DECISIONS, object)[decisions])

    def explain(self, rows: ArrayLike) -> tuple[Explanation, ...]:
        """Why the documents at these positions stand as they do."""
        request = ExplainRequest(**vars(self.request), rows=checked_rows(rows, self._size))
        return self._client.explain(request).explanations

    def result(self) -> ReviewRound:
        """The whole plan as it stands, with the priors, the proof and the manifest."""
        if self._result is None:
            self._result = self._client.review_round(self.request)
            collection = replace(self.request.collection, key=self._result.collection_key)
            self.request = replace(self.request, collection=collection)
        return self._result

    @property
    def judgments(self) -> Judgments:
        """All that has been said. `start_review` takes it, to resume."""
        return self.request.judgments

    @property
    def model(self) -> TrainedModel:
        """The model behind the latest result."""
        options = replace(self.request.options, return_model=True)
        model = self._client.review_round(replace(self.request, options=options)).model
        if model is None:
            raise inputs.invalid("model", "this review has not trained one")
        return model


def label_table(size: int, **columns: ArrayLike | None) -> Integers:
    """`size` rows by (responsive, privileged), UNKNOWN where a column is not given."""
    table = np.full((size, 2), UNKNOWN, np.int8)
    for name, given in columns.items():
        if given is not None:
            column = inputs.as_answers(name, given, undecided=True)
            if column.shape != (size,):
                cause = f"give one value for each of {size} rows, not {column.shape}"
                raise inputs.invalid(name, cause)
            table[:, REVIEW_LABELS.index(name)] = column
    return table


def not_yet_said(labels: Integers, judgments: Judgments) -> Integers:
    """Documents by labels, less what the judgments hold: said again, it would undo an overturn."""
    rows, values = np.asarray(judgments.rows, int), np.reshape(judgments.values, (-1, 2))
    own = np.flatnonzero((rows >= 0) & (rows < len(labels)))
    places, columns = np.nonzero(values[own] == labels[rows[own]])
    fresh = labels.copy()
    fresh[rows[own[places]], columns] = UNKNOWN
    return fresh
