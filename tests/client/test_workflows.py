import numpy as np
import pytest

from reviewrank import Batch, Costs, ReviewRankError
from tests.synthetic import FORMS, collection


@pytest.mark.parametrize("learn", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_a_review_ends_asks_nothing_twice_and_heeds_its_reviewers(client, form, learn):
    examples, labels = collection(form, 200)
    documents, truth = collection(form, 200, seed=1)
    review = client.start_review(
        examples, *labels.T, documents, costs=Costs.preset("cs1"), learn=learn
    )
    asked = np.zeros(truth.shape, int)
    while (batch := review.next_batch()) is not None:
        column = ("responsive", "privileged").index(batch.question)
        asked[batch.rows, column] += 1
        review.record(batch, truth[batch.rows, column])
    classes = np.array(review.classes())
    right = np.where(truth[:, 0], np.where(truth[:, 1], "log", "produce"), "withhold")
    assert asked.max() == 1
    assert (classes == right)[asked.all(axis=1)].all()
    assert (classes == right).mean() > 0.9


def test_a_document_answered_with_none_is_asked_for_again(client):
    examples, labels = collection("text", 200)
    review = client.start_review(
        examples, *labels.T, collection("text", 50, seed=1)[0], learn=False
    )
    batch = review.next_batch()
    review.record(batch, [None] + [False] * (len(batch.rows) - 1))
    assert batch.rows[0] in review.result().plan.queue
    with pytest.raises(ReviewRankError, match="one value for each"):
        review.record(batch, [True] * (len(batch.rows) + 1))
    with pytest.raises(ReviewRankError, match="-1 is not a row"):
        review.record(Batch(np.array([-1]), "responsive"), [True])


@pytest.mark.parametrize("learn", [False, True])
def test_inspecting_every_batch_puts_every_code_right(client, learn):
    examples, codes = collection("text", 150, labels=4)
    answers, truth = collection("text", 120, labels=4, seed=1)
    coding = client.start_coding(examples, codes, answers, average="micro", learn=learn)
    errors, seen = [(coding.codes() != truth).sum()], []
    while len(rows := coding.next_batch(40)):
        coding.record(rows, truth[rows])
        errors.append((coding.codes() != truth).sum())
        seen += rows.tolist()
    assert sorted(seen) == list(range(120))
    assert errors[-1] == 0
    assert errors[1] < 2 / 3 * errors[0], "a third of the answers should hold more of the errors"
