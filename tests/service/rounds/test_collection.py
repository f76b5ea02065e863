from dataclasses import replace

import numpy as np
import pytest

from reviewrank import Client, ReviewRankError, RoundCollection, codec, inputs
from reviewrank_service.limits import Limits
from reviewrank_service.rpc.server import local_server
from tests.synthetic import FORMS, collection


def under_way(client, form):
    examples, labels = collection(form, 60)
    documents, truth = collection(form, 300, seed=1)
    review = client.start_review(examples, *labels.T, documents)
    batch = review.next_batch()
    review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
    return review


def assert_same(one, other):
    assert one.manifest == other.manifest
    assert one.plan.totals.expected_cost == other.plan.totals.expected_cost
    for column in ("decisions", "queue", "batch", "risks"):
        np.testing.assert_array_equal(getattr(one.plan, column), getattr(other.plan, column))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("limit", [{}, {"max_cache_bytes": 1}, {"max_collection_bytes": 1}])
def test_no_answer_depends_on_the_server_or_the_chunks(client, form, limit, monkeypatch):
    review = under_way(client, form)
    expected = review.result()
    monkeypatch.setattr(inputs, "CHUNK_BYTES", codec.CHUNK_BYTES // 512)
    with local_server(limits=Limits(**limit)) as address, Client(address) as other:
        result = other.review_round(review.request)
    assert_same(result, expected)
    assert result.collection_key == ("" if limit else expected.collection_key)


def test_a_later_round_needs_only_the_key(client):
    review = under_way(client, "text")
    by_key = RoundCollection(key=review.request.collection.key)
    assert_same(client.review_round(replace(review.request, collection=by_key)), review.result())
    with pytest.raises(ReviewRankError) as caught:
        client.review_round(replace(review.request, collection=RoundCollection(key="0")))
    assert caught.value.reason == "COLLECTION_NOT_FOUND"


def test_the_key_follows_every_part_of_the_collection(client):
    def key(documents, examples=("a", "b")):
        return client.start_review(examples, [1, 0], None, documents).result().collection_key

    keys = key(["ab", "c"]), key(["a", "bc"]), key(["c", "ab"]), key(["ab", "c"], ["b", "a"])
    assert len(set(keys)) == 4
