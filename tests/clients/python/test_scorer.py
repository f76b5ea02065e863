import time

import numpy as np
import pytest

from reviewrank import ReviewRankError, inputs
from tests.synthetic import FORMS, collection


@pytest.mark.parametrize("form", FORMS)
def test_batches_of_any_size_score_as_one_call_does(client, form):
    model = client.train(*collection(form, 100), task="review")
    documents, _ = collection(form, 20_000, seed=1)
    whole = client.score(documents, model)
    # 3,000 rows come back in several messages, and the last batch is several chunks.
    batches = np.split(np.arange(20_000), [1, 2, 2, 50, 3050, 3051, 19_999])
    with client.scorer(model) as scorer:
        for rows in batches:
            scores = scorer.score(inputs.take(documents, rows))
            assert np.array_equal(scores.posteriors, whole.posteriors[rows])
            assert np.array_equal(scores.fingerprints, whole.fingerprints[rows])
            assert scores.card == whole.card


def test_an_error_counts_rows_within_its_batch_and_spoils_no_other(client):
    rows, labels = collection("dense", 100)
    model = client.train(rows, labels, task="review")
    broken = rows[:3].copy()
    broken[2, 5] = np.nan
    with client.scorer(model) as scorer:
        expected = scorer.score(rows[:3]).posteriors
        with pytest.raises(ReviewRankError, match="row 2, column 5"):
            scorer.score(broken)
        with pytest.raises(ReviewRankError, match="documents"):
            scorer.score(np.zeros((1, 2, 3)))
        assert np.array_equal(scorer.score(rows[:3]).posteriors, expected)


def test_a_stream_that_has_ended_is_replaced(client, monkeypatch):
    monkeypatch.setattr("reviewrank.transport._IDLE_SECONDS", 0.01)
    rows, labels = collection("dense", 100)
    model = client.train(rows, labels, task="review")
    expected = client.score(rows, model).posteriors
    with client.scorer(model) as scorer:
        for row in range(20):
            assert np.array_equal(scorer.score(rows[[row]]).posteriors, expected[[row]])
            time.sleep(row / 1000)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_iterator_may_refill_one_buffer(client, dtype):
    rows, labels = collection("dense", 600)
    model = client.train(rows, labels, task="review")

    def batches():
        buffer = np.empty((10, rows.shape[1]), dtype)
        for start in range(0, len(rows), 10):
            buffer[:] = rows[start : start + 10]
            yield buffer

    expected = client.score(rows, model).posteriors
    assert np.array_equal(client.score(batches(), model).posteriors, expected)
