import numpy as np
import pytest

from reviewrank.values.review import PRIVILEGED, RESPONSIVE
from reviewrank_service.decisions.review.batches import next_batch

QUEUE = np.arange(300)[::-1]
MOSTLY_PRIVILEGE = np.where(np.arange(300) % 3, PRIVILEGED, RESPONSIVE)


def test_without_learning_all_of_responsiveness_goes_first():
    rows, question = next_batch(QUEUE, MOSTLY_PRIVILEGE, (0, 0), learning=False)
    assert question == "responsive"
    assert rows.tolist() == list(range(297, -1, -3))


def test_a_round_of_learning_is_the_head_of_the_longer_queue():
    rows, question = next_batch(QUEUE, MOSTLY_PRIVILEGE, (0, 0), learning=True)
    assert question == "privileged"
    assert rows.tolist() == [row for row in QUEUE if row % 3][:15]


@pytest.mark.parametrize("size", [1, 100, 1_000_000])
def test_rounds_are_few_however_long_the_queue(size):
    queue, questions, rounds = np.arange(size), np.full(size, RESPONSIVE), 0
    while len(rows := next_batch(queue, questions, (size - len(queue), 0), learning=True)[0]):
        queue, rounds = queue[len(rows) :], rounds + 1
    assert not len(queue)
    assert rounds <= 30
