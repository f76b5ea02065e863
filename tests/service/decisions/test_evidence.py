import math
from dataclasses import replace

import numpy as np
import pytest

from reviewrank.values.inspection import InspectionJob
from reviewrank.values.models import Scores
from reviewrank.values.priors import PriorEvidence
from reviewrank.values.review import ReviewJob, Rules

JOB = ReviewJob(rules=Rules(minimum_recall=0.8), budget_curve=True)


def matter(size, seed, features=(0, 1)):
    """Either of two features makes a document responsive. A search knows only the first."""
    rows = np.random.default_rng(seed).normal(size=(size, 12))
    return rows, np.column_stack([rows[:, features].max(axis=1) > 1.5, rows[:, 5] > 1])


DOCUMENTS, TRUTH = matter(3000, 0)


def scores_from(client, rows, labels, **options):
    return client.score(DOCUMENTS, client.train(rows, labels, **{"task": "review", **options}))


def search_hits():
    rows, labels = matter(1000, 1)
    hits = np.argsort(-rows[:, 0])[:200]
    return rows[hits], labels[hits]


def another_matter():
    rows, labels = matter(300, 1, features=(2, 3))
    return rows + 1.5 * np.isin(np.arange(12), (2, 3)), labels


def as_format_1(scores):
    evidence = PriorEvidence(scores.card.prior_evidence.examples)
    return replace(scores, card=replace(scores.card, task=None, prior_evidence=evidence))


@pytest.mark.parametrize("method", ["best", "paper"])
def test_random_examples_give_figures(client, method):
    for seed in range(1, 6):
        scores = scores_from(client, *matter(300, seed), method=method)
        for given in (scores, as_format_1(scores)):
            result = client.plan_review(given, JOB)
            assert result.priors.evidence == result.plan.totals.evidence == "examples"
            assert result.plan.totals.expected_recall >= 0.8 and result.plan.rule_costs[0].met


@pytest.mark.parametrize("examples", [search_hits(), another_matter(), matter(12, 2)])
def test_other_examples_give_a_plan_but_no_figures(client, examples):
    scores = scores_from(client, *examples)
    for given in (scores, as_format_1(scores)):
        result = client.plan_review(given, JOB)
        plan, priors = result.plan, result.priors
        assert priors.evidence == plan.totals.evidence == "none"
        assert math.isnan(plan.totals.expected_recall) and math.isnan(plan.totals.expected_cost)
        assert not plan.rule_costs[0].met and np.isnan(plan.budget_curve.expected_costs).all()
        assert priors.lower[0] <= TRUTH[:, 0].mean() <= priors.upper[0]

    vouched = replace(scores, card=replace(scores.card, sha256="", input=None))
    own = client.plan_review(vouched, JOB).plan
    assert own.totals.evidence == "posteriors" and own.totals.expected_recall >= 0.8
    np.testing.assert_array_equal(own.decisions, plan.decisions)


def test_the_same_mean_does_not_hide_another_distribution(client):
    scores = scores_from(client, *matter(300, 1))
    squeezed = (scores.posteriors + scores.posteriors.mean(axis=0)) / 2
    assert client.estimate_priors(replace(scores, posteriors=squeezed)).evidence == "none"


def test_a_model_that_tells_nothing_apart_cannot_vouch_for_a_high_share(client):
    rows, labels = matter(60, 1)
    labels[:, 0] = np.arange(60) % 2
    assert client.estimate_priors(scores_from(client, rows, labels)).evidence == "none"


def test_picked_examples_are_no_evidence(client):
    scores = scores_from(client, *matter(300, 1), picked=np.ones(300, bool))
    assert client.estimate_priors(scores).evidence == "none"


def test_a_coding_reaches_no_target_without_evidence(client):
    def inspection(examples):
        scores = scores_from(client, *examples, task="coding")
        return client.rank_inspection(scores, InspectionJob(target=0.5)).inspection

    assert inspection(matter(300, 1)).evidence == "examples"
    searched = inspection(search_hits())
    assert searched.evidence == "none" and searched.depth_for_target is None
    assert math.isnan(searched.estimated_accuracy)


def test_the_input_hash_covers_answers_and_families(client):
    scores, column = Scores(np.full((3, 2), 0.5)), np.array([0, 0, -1])
    jobs = [ReviewJob(), ReviewJob(responsive=column), ReviewJob(families=column)]
    jobs += [ReviewJob(privileged=column), ReviewJob(rules=Rules(column == 0))]
    assert len({client.plan_review(scores, job).manifest.input_hash for job in jobs}) == len(jobs)
    assert client.plan_review(scores, ReviewJob(cost_preset="cs2")).manifest.input_hash == (
        client.plan_review(scores).manifest.input_hash
    )
