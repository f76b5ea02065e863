"""Which reviews to hand out next."""

import math

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.review import RESPONSIVE, Question

# A round of learning takes this share of a question's queue. The rest may by then not be needed.
QUEUE_SHARE = 0.25
# And at least this share of the reviews done, so that rounds are few however large the collection.
DONE_SHARE = 0.15
# But at most this share of them: a model that knows little has a long queue, and a poor one.
MOST_GROWTH = 0.3
SMALLEST_ROUND = 15


def next_batch(
    queue: Integers,
    next_reviews: Integers,
    done: tuple[int, int],
    learning: bool,
    demanded: Integers | None = None,
) -> tuple[Integers, Question | None]:
    """Rows of the queue that await one question. `done` counts each question's answers so far.

    Responsiveness goes first, as its answers add to the reviews of privilege. While the model
    learns, the two take turns: the longer queue goes next. `demanded` rows are not in
    `queue`; all of them lead a batch of responsiveness.
    """
    demanded = queue[:0] if demanded is None else demanded
    if not (total := len(queue) + len(demanded)):
        return queue, None
    awaits_responsiveness = next_reviews[queue] == RESPONSIVE
    waiting = np.count_nonzero(awaits_responsiveness) + len(demanded)
    first = waiting >= (total / 2 if learning else 1)
    rows = queue[awaits_responsiveness == first]
    if learning:
        answers = done[0 if first else 1]
        size = np.clip(QUEUE_SHARE * len(rows), DONE_SHARE * answers, MOST_GROWTH * answers)
        size = max(size, SMALLEST_ROUND, math.sqrt(len(rows)) / 2)
        rows = rows[: max(math.ceil(size) - first * len(demanded), 0)]
    return (np.append(demanded, rows), "responsive") if first else (rows, "privileged")
