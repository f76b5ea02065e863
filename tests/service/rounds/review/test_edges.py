"""Rounds as a platform meets them: undecided copies, resuming, huge texts, and what is recorded."""

from dataclasses import replace

import numpy as np
import pytest

from reviewrank import (
    Batch,
    Client,
    Judgments,
    PriorOptions,
    ReviewHistory,
    ReviewJob,
    ReviewRankError,
    ReviewRoundRequest,
    RoundCollection,
    Scores,
    StudyJob,
)
from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES
from reviewrank.values.review import NO_TEXT
from reviewrank_service.limits import Limits
from reviewrank_service.rounds.review.proof import Proof
from reviewrank_service.rounds.review.proving import next_for_proof
from reviewrank_service.rpc.server import local_server
from tests.service.rounds.review.playing import matter, play


def test_a_reviewer_who_can_never_say_comes_to_an_end(client):
    review = client.start_review(documents=matter(30)[0], request="w1")
    play(review, np.full(30, UNDECIDED))
    assert set(review.classes()) == {"pending"}


@pytest.mark.parametrize("prove_recall", [None, 0.8])
def test_copies_of_an_undecided_document_do_not_stall_the_sample(client, prove_recall):
    texts, wanted = matter(400, pump=0.25)
    answers = np.where(np.arange(400) % 40 == 0, UNDECIDED, wanted)
    settings = {"request": "pump", "privilege": False, "prove_recall": prove_recall}
    review = client.start_review(documents=texts * 2, **settings)
    first = review.next_batch().rows[0]
    answers[first % 400] = UNDECIDED
    play(review, np.tile(answers, 2))
    assert review.result().plan.totals.evidence == "judgments"
    assert not prove_recall or review.result().proof.passed


def test_resuming_with_the_same_job_keeps_an_overturn(client):
    texts, known = matter(30)[0], np.where(np.arange(30) == 0, YES, UNKNOWN)
    job = ReviewJob(responsive=known, privileged=known.clip(max=NO))
    review = client.start_review(documents=texts, job=job)
    review.record(Batch([0], "privileged"), [True])
    again = client.start_review(documents=texts, job=job, judgments=review.judgments)
    assert again.classes()[0] == "log"
    assert again.result().manifest == review.result().manifest
    news = ReviewJob(responsive=known.clip(max=NO))
    again = client.start_review(documents=texts, job=news, judgments=review.judgments)
    assert again.classes()[0] == "withhold"


def test_a_privilege_review_stays_spent_when_its_document_is_ruled_out(client):
    def spent(times):
        values = np.array([[UNKNOWN, NO], [NO, UNKNOWN]])
        request = ReviewRoundRequest(
            RoundCollection(scores=Scores(np.full((3, 2), 0.3))),
            Judgments(np.array([0, 0]), values, times=np.array(times)),
        )
        plan = client.review_round(request).plan
        return plan.totals.spent, plan.counts.privilege_done

    assert spent([1, 2]) == (6, 1)
    assert spent([1, 1]) == (1, 0)


def test_a_text_past_the_limit_goes_to_a_person():
    texts = [*matter(30)[0], "pump " * 1000]
    with local_server(limits=Limits(max_text_bytes=2000)) as at, Client(at) as client:
        review = client.start_review(documents=texts)
        assert review.result().plan.reasons[30] == NO_TEXT
        # In a coding, an answer without text would go to nobody.
        with pytest.raises(ReviewRankError, match="row 30"):
            client.start_coding(answers=texts, frame={"1": "pump"})


def test_a_text_that_no_message_can_carry_goes_to_a_person(client):
    review = client.start_review(documents=["pump", "x" * (65 << 20)])
    assert review.result().plan.reasons[1] == NO_TEXT


def test_the_manifest_covers_history_opinions_and_the_study(client):
    texts = matter(30)[0]
    variants = [
        {},
        {"history": ReviewHistory(decisions=np.zeros(30, int))},
        {"opinions": {"a model": np.ones(30)}},
    ]
    results = [client.start_review(documents=texts, **more).result() for more in variants]
    assert len({result.manifest.input_hash for result in results}) == 3
    variants = [{}, {"seed": 1}, {"study": StudyJob(questions=np.zeros(30, int))}]
    results = [
        client.start_coding(answers=texts, frame={"1": "w1"}, **v).result() for v in variants
    ]
    assert len({result.manifest for result in results}) == 3


@pytest.mark.parametrize("adjustment", ["auto", "emq"])
def test_emq_takes_no_training_prior_from_a_few_draws(client, adjustment):
    texts, wanted, privileged = matter(800, pump=0.15, legal=0.25)
    review = client.start_review(documents=texts, request="pump", priors=PriorOptions(adjustment))
    assert np.isnan(review.result().priors.emq).all()
    play(review, wanted, privileged)
    priors = review.result().priors
    assert priors.emq == pytest.approx([wanted.mean(), privileged[wanted].mean()], abs=0.06)
    assert priors.emq == pytest.approx(priors.training, abs=1e-3)


def test_the_last_few_documents_are_read_and_not_sampled():
    responsive = np.zeros(20_000, np.int8)
    responsive[:2] = YES, UNKNOWN
    proof = Proof.of(0.8, 0, np.arange(20_000), responsive, 1)
    draws, ranked = next_for_proof(proof, np.full(20_000, 0.01), 10)
    assert (proof.result.passed, draws.tolist(), ranked.tolist()) == (False, [], [1])


def test_draws_answered_through_copies_do_not_pass_for_examples(client):
    texts, wanted = matter(300, pump=0.2)
    start = {"documents": texts * 2, "request": "pump", "privilege": False, "learn": False}
    review = client.start_review(**start)
    play(review, np.tile(wanted, 2))
    bare = client.start_review(judgments=replace(review.judgments, times=None), **start)
    assert bare.result().manifest == review.result().manifest
