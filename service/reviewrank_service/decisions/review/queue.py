"""The order of the reviews, and which to hand out next."""

from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import UNDECIDED, Floats, Integers
from reviewrank.values.review import (
    LEFT_UNDECIDED,
    NO_REVIEW,
    PRIVILEGED,
    RESPONSIVE,
    Question,
    ReviewJob,
)
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.decisions.review.batches import next_batch
from reviewrank_service.decisions.review.context import Context
from reviewrank_service.decisions.review.copies import Answers
from reviewrank_service.decisions.review.matter import Choices
from reviewrank_service.decisions.review.relatives import is_demanded


@dataclass(frozen=True, eq=False)
class Queue:
    rows: Integers
    # For each document.
    next_reviews: Integers
    batch: Integers
    question: Question | None


def queue_of(
    choices: Choices,
    answers: tuple[Answers, Answers],
    context: Context,
    done: tuple[int, int],
    job: ReviewJob,
) -> Queue:
    """What the round demands, then the reviews that save most, then what was left undecided."""
    next_reviews = choices.next_reviews.copy()
    rows = np.flatnonzero(next_reviews != NO_REVIEW).astype(np.int32)
    demanded = _demanded(choices, context)
    rows = np.setdiff1d(rows, demanded, assume_unique=True) if len(demanded) else rows
    rows = rows[best_first(choices.savings[rows])]
    if job.learning and job.privilege:
        rows = _doubtful_first(rows, next_reviews, choices.matter.posteriors[rows, 0])
    batch, question = next_batch(rows, next_reviews, done, job.learning, demanded)

    # A thread's members join its best one only now, so that they buy no place in the batch.
    if (threads := context.threads) is not None:
        leading = len(demanded) if question == "responsive" else 0
        batch = np.append(batch[:leading], _by_thread(batch[leading:], threads))
        rows = _by_thread(rows, threads)
    parts = [demanded, rows]
    for step, given in zip((RESPONSIVE, PRIVILEGED), answers, strict=True):
        left = np.flatnonzero(given.own == UNDECIDED).astype(np.int32)
        parts.append(
            left[(choices.reasons[left] == LEFT_UNDECIDED) & (next_reviews[left] == NO_REVIEW)]
        )
        next_reviews[parts[-1]] = step
    return Queue(np.concatenate(parts), next_reviews, batch, question)


def _doubtful_first(rows: Integers, next_reviews: Integers, responsive: Floats) -> Integers:
    """A document that is likely responsive teaches little, and its privilege review may do."""
    likely = (next_reviews[rows] == RESPONSIVE) & (responsive > 0.5)
    return np.append(rows[~likely], rows[likely][best_first(-responsive[likely])])


def _demanded(choices: Choices, context: Context) -> Integers:
    rows = np.append(context.random_draws, context.learning).astype(np.int32)
    rows = rows if choices.stand_ins is None else choices.stand_ins[rows]
    rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
    asked = choices.next_reviews[rows] == RESPONSIVE
    return np.compress(asked & is_demanded(choices.reasons[rows]), rows)


def _by_thread(rows: Integers, threads: Integers) -> Integers:
    groups = Groups.of(threads[rows], threads[rows] < 0)
    return rows[np.argsort(groups.first, kind="stable")] if groups else rows
