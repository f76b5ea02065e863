from dataclasses import replace

import numpy as np
import pytest

from reviewrank import Batch, Budget, ReviewJob
from reviewrank.values.arrays import UNKNOWN
from reviewrank_service.rounds.review.proof import Proof
from tests.service.rounds.review.playing import matter, play


@pytest.fixture(scope="module")
def proved(client):
    texts, wanted, privileged = matter(2000, pump=0.08, legal=0.1)
    review = client.start_review(documents=texts, request="pump", prove_recall=0.8, seed=7)
    earlier = []
    play(review, wanted, privileged, lambda result: earlier.append(result.proof))
    return review, texts, wanted, earlier


def test_the_review_ends_on_proof_and_counts_only_what_people_found(proved):
    review, _, wanted, earlier = proved
    proof, out = review.result().proof, np.isin(review.classes(), ("produce", "log"))
    assert not earlier[0].passed
    assert (proof.passed, proof.seed, proof.attempt) == (True, 7, 1)
    assert proof.found == out.sum() == (out & wanted).sum()
    assert 0.8 <= proof.recall_at_least <= out[wanted].mean()
    assert proof.unjudged > 1400


def test_the_sample_is_found_again_in_other_order_and_from_answers_alone(client, proved):
    review, texts, _, _ = proved
    order = np.random.default_rng(0).permutation(len(texts))
    rows = np.argsort(order)[review.judgments.rows]
    bare = replace(review.judgments, rows=rows, times=None, selections=None)
    documents = [texts[row] for row in order]

    def proof(seed):
        settings = {"judgments": bare, "prove_recall": 0.8, "seed": seed}
        return client.start_review(documents=documents, **settings).result().proof

    assert proof(7) == review.result().proof
    assert not proof(8).passed


def test_an_overturn_takes_a_document_from_the_found_and_keeps_the_sample(client, proved):
    review, texts, _, _ = proved
    before = review.result().proof
    again = client.start_review(
        documents=texts, judgments=review.judgments, prove_recall=0.8, seed=7
    )
    again.record(Batch(np.array([review.classes().index("produce")]), "responsive"), [False])
    after = again.result().proof
    assert (after.found, after.found_since) == (before.found - 1, before.found_since)
    assert after.sampled == before.sampled


def test_a_budget_that_runs_out_leaves_the_proof_failed(client):
    texts, wanted = matter(2000, pump=0.03)
    job = ReviewJob(budget=Budget(reviews=130))
    settings = {"request": "pump", "privilege": False, "prove_recall": 0.9}
    review = client.start_review(documents=texts, job=job, **settings)
    assert play(review, wanted)[0] <= 130
    assert not review.result().proof.passed


def passes_while_false(seed, hidden):
    """80 are found already. One sample is drawn, and looked at after every 25 documents."""
    responsive = np.full(600, UNKNOWN, np.int8)
    responsive[:80], truth = 1, np.arange(600) < 80 + hidden
    order = Proof.of(0.8, seed, np.arange(600), responsive, 80).next_attempt().order
    for end in range(25, len(order), 25):
        responsive[order[:end]] = truth[order[:end]]
        if (found := int((responsive == 1).sum())) >= 0.8 * truth.sum():
            return False
        if Proof.of(0.8, seed, np.arange(600), responsive, found).result.passed:
            return True
    return False


def test_a_recall_just_short_of_the_target_is_seldom_proved():
    assert np.mean([passes_while_false(seed, hidden=26) for seed in range(100)]) <= 0.05


def test_hidden_documents_are_found_before_the_proof_passes(client):
    texts, visible = matter(700, pump=0.08)
    wanted = visible | (np.random.default_rng(5).random(700) < 0.05)
    settings = {"request": "pump", "privilege": False, "prove_recall": 0.8}
    _, found = play(client.start_review(documents=texts, **settings), wanted)
    assert visible.sum() / wanted.sum() < 0.7
    assert found[wanted].mean() >= 0.8
