import math
from dataclasses import replace

import numpy as np
import pytest

from reviewrank import Batch, Budget, Fields, ReviewJob, ReviewRankError, Rules
from reviewrank.values.review import PENDING
from reviewrank.values.review_round import ReviewHistory
from reviewrank.values.rounds import RANDOM
from tests.service.rounds.review.playing import matter, play


def known(flags, count=3):
    labels = np.full(len(flags), -1)
    labels[np.flatnonzero(flags)[:count]], labels[np.flatnonzero(~flags)[:count]] = 1, 0
    return labels


@pytest.mark.parametrize("start", ["nothing", "request", "a wrong request", "known"])
def test_any_start_finds_one_in_a_hundred(client, start):
    texts, wanted = matter(3000, pump=0.01)
    settings = {
        "nothing": {},
        "request": {"request": "documents about a leaking pump seal"},
        "a wrong request": {"request": "w1 w2 w3"},
        "known": {"job": ReviewJob(responsive=known(wanted))},
    }[start]
    review = client.start_review(documents=texts, privilege=False, **settings)
    reviews, found = play(review, wanted)
    assert found[wanted].mean() > 0.9
    assert reviews < (150 if start in ("request", "known") else 700)
    assert review.result().plan.totals.expected_recall < found[wanted].mean() + 0.03
    assert "log" not in review.classes()


def test_with_nothing_known_no_figure_is_given_and_nothing_is_settled(client):
    texts, _ = matter(500, pump=0.1)
    result = client.start_review(documents=texts).result()
    assert result.plan.totals.evidence == result.priors.evidence == "none"
    assert math.isnan(result.plan.totals.expected_recall)
    assert math.isnan(result.priors.estimate[0])
    assert (result.plan.decisions == PENDING).all()
    assert (result.batch_selections == RANDOM).all()
    assert len(result.plan.queue) <= 100


def test_a_collection_with_nothing_responsive_ends_and_claims_nothing_found(client):
    texts, wanted = matter(2000, pump=0)
    review = client.start_review(documents=texts, privilege=False)
    reviews, found = play(review, wanted)
    assert 300 < reviews < 600
    assert not found.any()
    assert review.result().priors.upper[0] > 0


def test_search_terms_take_endings_and_leave_out_what_follows_not(client):
    texts, pump, brake = matter(1000, pump=0.05, brake=0.05)
    texts = [text.replace("termin", "qu") for text in texts]
    review = client.start_review(documents=texts, request="quat* NOT (brake OR rotor OR pedal)")
    batch = review.next_batch()
    ranked = batch.rows[batch.selections != RANDOM]
    assert pump[ranked].mean() > 0.6 > 0.3 > brake[ranked].mean()


@pytest.mark.parametrize("learn", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_search_hits_are_not_taken_for_a_random_sample(client, learn, seed):
    texts, pump, brake = matter(2500, seed, pump=0.06, brake=0.1)
    hits = np.array([row for row in range(1000) if "pump" in texts[row]][:50])
    wanted = pump | brake
    examples = [texts[row] for row in hits]
    review = client.start_review(
        examples, wanted[hits], None, texts[1000:], privilege=False, learn=learn, seed=seed
    )
    assert review.result().plan.totals.evidence == "none"
    _, found = play(review, wanted[1000:])
    recall = found[wanted[1000:]].mean()
    assert review.result().plan.totals.expected_recall < recall + 0.1
    assert recall > 0.9 or not learn


def test_random_examples_are_evidence_and_spare_the_draws(client):
    texts, wanted = matter(1500, pump=0.1)
    result = client.start_review(texts[:400], wanted[:400], None, texts[400:]).result()
    assert result.plan.totals.evidence == "examples"
    assert RANDOM not in result.batch_selections
    assert result.priors.lower[0] < wanted[400:].mean() < result.priors.upper[0]


def test_a_model_from_elsewhere_earns_its_figures_here(client):
    examples, pump = matter(500, pump=0.2)
    model = client.train(examples, np.column_stack([pump, pump & False]), task="review")
    texts, pump, brake = matter(1500, seed=1, pump=0.02, brake=0.15)
    review = client.start_review(documents=texts, model=model, privilege=False)
    assert math.isnan(review.result().plan.totals.expected_recall)
    _, found = play(review, pump | brake)
    assert review.result().plan.totals.expected_recall < found[pump | brake].mean() + 0.05


def test_a_minimum_recall_is_not_met_on_no_evidence(client):
    texts, wanted = matter(800, pump=0.1)
    job = ReviewJob(responsive=known(wanted), rules=Rules(minimum_recall=0.8), budget=Budget(6))
    review = client.start_review(documents=texts, job=job, privilege=False)
    assert review.next_batch() is None
    assert not review.result().plan.rule_costs[0].met


def test_the_rounds_need_only_rows_and_answers(client):
    texts, wanted = matter(800, pump=0.1)
    review = client.start_review(documents=texts, request="pump", privilege=False)
    while review.result().plan.totals.evidence == "none":
        batch = review.next_batch()
        review.record(batch, wanted[batch.rows])
    bare = replace(review.judgments, times=None, selections=None)
    again = client.review_round(replace(review.request, judgments=bare))
    assert again.plan.batch.tolist() == review.result().plan.batch.tolist()
    assert again.plan.totals == review.result().plan.totals


def test_the_latest_answer_stands_and_the_overturn_is_listed(client):
    texts, wanted = matter(300, pump=0.1)
    review = client.start_review(documents=texts, job=ReviewJob(responsive=known(wanted)))
    row = np.flatnonzero(wanted)[:1]
    review.record(Batch(row, "responsive"), [False], judge="Second level")
    assert review.classes()[row[0]] == "withhold"
    overturns = review.result().overturns
    assert overturns.rows.tolist() == row.tolist()
    assert review.judgments.judges[overturns.second[0]] == "Second level"


def cost_with(client, opinion, seed):
    random = np.random.default_rng(seed)
    wanted = random.random(1500) < 0.1
    rows = random.normal(size=(1500, 8)) + 1.5 * np.eye(8)[0] * wanted[:, None]
    good = 1 / (1 + np.exp(3 - 6 * wanted - 1.5 * random.normal(size=1500)))
    half = np.where(random.random(1500) < 0.5, good, np.nan)
    values = {"good": good, "inverted": 1 - good, "half": half, "random": random.random(1500)}
    review = client.start_review(
        documents=rows,
        job=ReviewJob(responsive=known(wanted)),
        privilege=False,
        opinions=opinion and {"a model": values[opinion]},
    )
    reviews, found = play(review, wanted)
    return reviews + 15 * (wanted & ~found).sum() + 5 * (found & ~wanted).sum()


@pytest.mark.parametrize(
    ("opinion", "most"), [("good", 0.5), ("inverted", 0.6), ("half", 0.85), ("random", 1.05)]
)
def test_an_opinion_is_trusted_as_far_as_it_has_been_right(client, opinion, most):
    costs = [[cost_with(client, kind, seed) for kind in (opinion, None)] for seed in range(3)]
    assert np.divide(*np.sum(costs, axis=0)) < most


def test_who_wrote_to_whom_feeds_the_model(client):
    texts, _ = matter(1200, pump=0)
    wanted = np.random.default_rng(1).random(1200) < 0.08
    senders = [
        f"p{row % 40}@{'rival' if flag else 'firm'}.example" for row, flag in enumerate(wanted)
    ]
    job = ReviewJob(responsive=known(wanted))
    review = client.start_review(documents=texts, job=job, privilege=False, fields=Fields(senders))
    reviews, found = play(review, wanted)
    assert found[wanted].mean() > 0.95
    assert reviews < 500


def test_a_volume_that_differs_gets_its_own_evidence(client):
    (first, pump), (second, brake) = matter(1000, pump=0.1), matter(1000, seed=1, brake=0.04)
    review = client.start_review(documents=first, request="pump", privilege=False)
    play(review, pump)
    grown = client.start_review(
        documents=first + second,
        request="pump",
        privilege=False,
        judgments=review.judgments,
        history=ReviewHistory(volumes=np.repeat([0, 1], 1000)),
    )
    assert grown.result().plan.totals.evidence == "none"
    _, found = play(grown, np.append(pump, brake))
    assert found[1000:][brake].mean() > 0.9


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prove_recall": 1.0}, "brief.prove_recall: must be above 0 and below 1"),
        ({"opinions": {"m": [0.5, 2.0]}}, "opinions.values: row 1"),
        ({"opinions": {"m": [0.5]}}, "opinions: 'm' is"),
        ({"fields": Fields(senders=["a"])}, "collection.fields.senders: there are 1 for 2"),
        ({"documents": np.eye(2), "request": "pump"}, "brief.request: it needs documents that"),
        ({"training": "paper"}, "options.training: the paper's learner needs judgments"),
    ],
)
def test_a_wrong_brief_is_named(client, settings, message):
    with pytest.raises(ReviewRankError, match=message):
        client.start_review(**{"documents": ["a b", "b c"]} | settings)
