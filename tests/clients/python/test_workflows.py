import numpy as np
import pandas as pd
import pytest

from reviewrank import Batch, Budget, Costs, ReviewJob, ReviewRankError
from reviewrank.values.review import RESPONSIVE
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


@pytest.mark.parametrize("learn", [False, True])
def test_examples_without_privilege_labels_leak_nothing(client, learn):
    examples, labels = collection("text", 150)
    documents, truth = collection("text", 200, seed=1)
    review = client.start_review(examples, labels[:, 0], [None] * 150, documents, learn=learn)
    assert (review.result().plan.provisional != 0).all()
    while (batch := review.next_batch()) is not None:
        review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
    assert "produce" not in np.array(review.classes())[truth.all(axis=1)]


def test_copies_of_examples_keep_what_was_found(client):
    examples, labels = collection("text", 150)
    documents = [*collection("text", 50, seed=1)[0], *examples, examples[0], ""]
    review = client.start_review([*examples, ""], *np.vstack([labels, [0, 0]]).T, documents)
    labels = np.vstack([labels, labels[:1]])
    classes, asked = np.array(review.classes()[50:-1]), review.result().plan.next_reviews[50:]
    assert ((classes != "withhold") == labels[:, 0]).all()
    assert set(classes[labels.all(axis=1)]) == {"log"}
    assert np.flatnonzero(asked == RESPONSIVE).tolist() == [len(labels)], "only the blank"
    assert asked[:-1].any(), "privilege is looked at again where it is in doubt"
    assert review.model.card.examples[0] == 150


def test_what_a_budget_cannot_pay_for_ends_as_pending(client):
    examples, labels = collection("text", 100)
    job = ReviewJob(budget=Budget(money=0))
    review = client.start_review(examples, *labels.T, ["", "word59"], job=job)
    assert review.next_batch() is None
    assert review.classes() == ["pending", "withhold"]


def test_one_answer_with_two_codes_leaves_the_question_single_code(client):
    examples, labels = collection("text", 150)
    single = np.eye(3, dtype=bool)[labels.sum(axis=1)]
    coding = client.start_coding(examples, single, collection("text", 200, seed=1)[0])
    coding.record([7], [[True, True, False]])
    assert coding.codes().sum(axis=1).tolist() == [1] * 7 + [2] + [1] * 192
    coding.record(np.arange(20), np.tile([True, True, False], (20, 1)))
    assert coding.codes()[20:].sum(axis=1).max() > 1


@pytest.mark.parametrize("dtype", [object, "string"])
def test_what_pandas_has_as_missing_is_blank_or_unknown(client, dtype):
    examples, labels = collection("text", 60)
    texts, answers = [None, *examples[1:]], labels.astype(object)
    answers[5, 1] = None
    expected = client.train(texts, answers)
    frame = pd.DataFrame(answers).astype("boolean")
    assert client.train(pd.Series([np.nan, *texts[1:]], dtype=dtype), frame) == expected
    masked = np.ma.MaskedArray(labels, frame.isna())
    assert client.train(texts, masked) == expected
    assert expected.card.examples == (59, 58)


def test_a_frame_of_mixed_types_is_dense_rows(client):
    frame = pd.DataFrame({"long": [True, False] * 10, "pages": range(20)})
    assert client.train(frame, frame.long) == client.train(frame.to_numpy(float), frame.long)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"examples": ["a", 1.5]}, "examples: row 1 is a float"),
        ({"documents": []}, "documents: there are none"),
        ({"costs": "cs1"}, "job.costs: must be a Costs, not a str"),
    ],
)
def test_a_wrong_argument_is_named(client, change, message):
    given = {"examples": ["a", "b"], "responsive": [1, 0], "privileged": [0, 0], "documents": ["c"]}
    with pytest.raises(ReviewRankError, match=message):
        client.start_review(**given | change).next_batch()
