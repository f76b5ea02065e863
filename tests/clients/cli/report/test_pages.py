from types import SimpleNamespace

import numpy as np
import pytest

from reviewrank import (
    Budget,
    ModelCard,
    PriorOptions,
    Reviewer,
    ReviewJob,
    Rules,
    SampleDesign,
    SampleReview,
    Scores,
)
from reviewrank.values.review_round import RecallProof, ReviewBrief, ReviewRoundRequest
from reviewrank.values.rounds import Judgments, RoundCollection, RoundOptions
from reviewrank_cli.report.charts import Axis
from reviewrank_cli.report.findings import Finding
from reviewrank_cli.report.page import page
from reviewrank_cli.report.review import proof_parts, review_part
from reviewrank_cli.report.sample import sample_page
from reviewrank_cli.wording import amount, at_least, count, difference, percent
from tests.clients.cli.report.pages import Page

MARKUP = "</title><script>alert(1)</script><img src=x onerror='a'> {{ 7 * 7 }} &amp; \"q\""


def posteriors(rows, labels=2):
    return np.random.default_rng(0).beta(0.3, 1, (rows, labels))


def review_html(client, table, name="matter", **options):
    request = ReviewRoundRequest(
        RoundCollection(scores=Scores(table)),
        brief=ReviewBrief(name),
        job=ReviewJob(budget_curve=True, **options),
        options=RoundOptions(return_scores=True),
    )
    result = client.review_round(request)
    ids = [f"{name}-{row}" for row in range(len(table))]
    findings = {"overturn": [Finding(name, "", name)] * len(table)}
    return page(name, [review_part(request, result, ids, findings)]), result.plan


def test_a_review_page_gives_the_plans_figures_and_spells_out_its_words(client):
    rules = Rules(review_privilege_of_produced=True, minimum_recall=0.99)
    html, plan = review_html(client, posteriors(2000), rules=rules)
    read, counts, totals = Page(html), plan.counts, plan.totals
    for expected in (
        f"Review {counts.responsiveness_due:,} documents for responsiveness "
        f"and {counts.privilege_due:,} for privilege.",
        f"This plan {totals.expected_cost:,.0f}",
        f"Review everything {totals.fully_manual_cost:,.0f}",
        f"{counts.withhold:,}Not responsive Set aside as not responsive",
        f"{counts.log:,}Privileged Held back as privileged",
        f"An expected recall of 99.0% {amount(plan.rule_costs[1].extra_cost)}",
        f"matter-{plan.queue[0]} ",
        "responsive and privileged 600 15 0",
        "not proof",
    ):
        assert expected in read.text
    across, down = np.array(read.lines[0]).T
    assert len(across) == len(plan.budget_curve.money)
    assert (np.diff(across) >= 0).all() and down[-1] > down[0]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"budget": Budget(money=0)}, "The budget is used up"),
        ({"rules": Rules(np.ones(50, bool)), "budget": Budget(money=0)}, "Raise the budget."),
        ({"rules": Rules(np.ones(50, bool)), "budget": Budget(money=9)}, "rule that counsel set"),
        ({"rules": Rules(np.ones(50, bool)), "cost_preset": "cs3"}, "50 documents for respons"),
    ],
)
def test_the_next_step_follows_the_state_of_the_review(client, options, expected):
    assert expected in Page(review_html(client, posteriors(50), **options)[0]).text


def test_a_review_under_way_with_every_option(client):
    card = ModelCard(
        privilege_given_responsive=True,
        training_priors=(0.4, 0.2),
        examples=(500, 200),
        positives=(200, 40),
    )
    request = ReviewRoundRequest(
        RoundCollection(scores=Scores(posteriors(1000), card)),
        Judgments(
            np.arange(50), np.repeat([[0, -1], [1, -1]], [30, 20], axis=0), times=60 - np.arange(50)
        ),
        job=ReviewJob(
            families=np.arange(1000) // 2,
            review_cost_factors=np.full(1000, 2.0),
            privilege_reviewer=Reviewer(0.99, 0.99),
        ),
        options=RoundOptions(return_scores=True),
        priors=PriorOptions("emq"),
    )
    result = client.review_round(request)
    read = Page(page("", [review_part(request, result, ["id"] * 1000, {}, "£")]))
    for expected in (
        "moved to shares of {:.1%} and {:.1%},".format(*result.priors.applied),
        "Privileged, of the responsive",
        "Reviews so far: 50 for responsiveness and 0 for privilege, which cost £100.",
        "wait on a duplicate, their family",
        "20 in 50",
        "err at the rates",
    ):
        assert expected in read.text
    assert "Review nothing" not in read.text
    assert "EMQ" not in read.text.partition("Note on method")[0]
    # The responsive ones were found first, whatever their place in the table.
    heights = [y for _, y in read.lines[0]]
    assert heights[0] > heights[19] > heights[20] == heights[50]


@pytest.mark.parametrize(("passed", "verdict"), [(True, "Passed: "), (False, "Not passed: ")])
def test_a_proof_gives_its_method_counts_and_verdict(passed, verdict):
    proof = RecallProof(0.8, 0.95, passed, 42, 1, 5000, 3900, 410, 6, 700, 31.4, 97, 410 / 507)
    text = Page(page("Roe", proof_parts(SimpleNamespace(proof=proof), "f00d"))).text
    for expected in (
        *(verdict, "At most 97 more", "at least 80.8%", "one that was 1,100", "f00d"),
        *(
            "random sample 700",
            "estimate 31",
            "0 to 97",
            "Seed of the draw 42",
            "at most a 5% chance",
        ),
    ):
        assert expected in text


@pytest.mark.parametrize("table", [np.zeros((1, 2)), np.ones((5, 2)), np.full((2, 2), 0.5)])
def test_tiny_and_certain_collections_are_drawn(client, table):
    text = Page(review_html(client, table)[0]).text
    assert "What to do next" in text
    assert not {"nan", "nan%", "inf", "None"} & set(text.split())


def test_users_text_stays_text(client):
    assert Page(review_html(client, posteriors(200), MARKUP)[0]).text.count(MARKUP) >= 12


def test_a_page_does_not_grow_with_the_collection(client):
    small, large = (len(review_html(client, posteriors(rows))[0]) for rows in (1000, 100_000))
    assert large < 1.05 * small


def test_sample_evidence_stands_apart_from_any_model(client):
    strata = np.repeat([0, 2], [100, 900])
    rows = client.draw_sample(SampleDesign(strata, sizes=(100, 0, 300), seed=7)).rows
    responsive = (strata[rows] == 0).astype(np.int8)
    responsive[np.flatnonzero(strata[rows] == 2)[:6]] = 1
    evidence = client.evaluate_sample(SampleReview(strata, rows, responsive, confidence=0.9))
    text = Page(sample_page("plan.csv", evidence, 7)).text
    assert f"2.0% {evidence.elusion.lower:.1%} to {evidence.elusion.upper:.1%}" in text
    assert "is privileged This sample cannot show it." in text
    assert "90% interval" in text and "seed 7" in text and "900 300" in text
    assert "Evidence from a random sample" in text and "model's estimates" not in text


def test_an_audit_does_not_call_an_unseen_code_perfect(client):
    codes = np.array([[True, False]] * 20)
    review = SampleReview(
        np.zeros(50, int), np.arange(20), assigned_codes=codes, correct_codes=codes
    )
    text = Page(sample_page("", client.evaluate_sample(review), 0, [MARKUP, "unseen"])).text
    assert f"{MARKUP} 100.0%" in text and "unseen Not met in the sample." in text


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0, 0), (0.931, 1), (-0.2, 1), (0, 7.3e9)])
def test_an_axis_holds_its_range(low, high):
    axis = Axis.over("", low, high, str)
    assert axis.ticks[0] <= low <= high <= axis.end and 3 <= len(axis.ticks) <= 8


def test_figures_are_not_rounded_into_another_meaning():
    assert [percent(share) for share in (0, 1e-5, 0.99999, 1)] == [
        *("0.0%", "<0.1%", ">99.9%", "100.0%")
    ]
    assert [amount(cost) for cost in (0.03, 99.96, 1234.5)] == ["0.03", "100", "1,234"]
    assert [amount(cost, sign) for cost, sign in ((0.5, "$"), (5, "EUR"), (np.nan, "$"))] == [
        *("$0.50", "EUR 5", "not known")
    ]
    assert (at_least(0.79996), at_least(0.8)) == ("79.9%", "80.0%")
    assert difference(3271.6, 1515.4) == 3272 - 1515
    assert (count(1, "review"), count(1200, "review")) == ("1 review", "1,200 reviews")
