from pathlib import Path

import numpy as np
import pytest

from reviewrank import Costs, InspectionJob, PriorOptions, ReviewJob
from reviewrank_cli.simulation import review
from reviewrank_cli.simulation.coding import (
    PublishedCoder,
    default_curve,
    depth_to_match,
    with_best_sample,
)
from reviewrank_cli.simulation.trial import Trial
from reviewrank_service.replay.review import Outcome
from tests.clients.cli.commands.helpers import answers, documents, load, only, save
from tests.clients.cli.report.pages import Page
from tests.synthetic import collection


def figures(name):
    return {
        row.pop("method"): {column: float(cell or "nan") for column, cell in row.items()}
        for row in load(name)
    }


def test_a_review_is_replayed_by_every_method(run):
    rows = documents(300, seed=1)
    for row in rows:
        row["privileged"] = row["privileged"] if row["responsive"] else ""
    save("matter.csv", [*rows, rows[0] | {"id": "scan", "text": " "}])
    Path("costs.toml").write_text('preset = "cs1"\nreview_responsive = 2')
    output = run("simulate matter.csv --costs costs.toml --out table.csv --report page.html")
    assert "Replayed 300 rows" in output and "10, 18, 36 or 75 rows, whichever did best" in output
    table = figures("table.csv")
    assert list(table)[:3] == ["reviewrank", "MINECORE", "MINECORE with EMQ"]
    for row in table.values():
        reviews = 2 * row["resp. reviews"] + 5 * row["priv. reviews"]
        assert row["cost"] == reviews + row["of mistakes"]
    assert table["fully manual"]["resp. reviews"] == 300
    assert table["fully automatic"]["resp. reviews"] == table["fully automatic"]["sample"]
    assert table["reviewrank"]["cost"] < table["fully automatic"]["cost"]
    assert f"MINECORE {table['MINECORE']['cost']:,.0f}" in Page(Path("page.html").read_text()).text

    run("simulate matter.csv --costs costs.toml --train-size 36 --request merger --out one.csv")
    one = figures("one.csv")
    assert all(table[name]["cost"] <= one[name]["cost"] for name in list(table)[1:])
    for ranking in ("uncertainty ranking", "relevance ranking"):
        for reviews in ("resp. reviews", "priv. reviews"):
            assert one[ranking][reviews] == one["MINECORE"][reviews]


def test_a_review_of_one_question_is_replayed(run):
    save("papers.csv", only(documents(200, seed=1), "id", "text", "responsive"))
    assert "--no-privilege" in run("simulate papers.csv", fails=True)
    run("simulate papers.csv --no-privilege --train-size 40 --out table.csv")
    table = figures("table.csv")
    assert table["fully manual"]["cost"] == 200
    for row in table.values():
        assert row["cost"] == row["resp. reviews"] + row["of mistakes"]
        assert row["priv. reviews"] == row["leaked"] == 0


def test_coding_is_replayed_by_every_method(run):
    save("survey.csv", answers(300, seed=1))
    line = "simulate survey.csv --train-size 80 --replay-size 100 --average micro --seed"
    output = run(f"{line} 1 --out table.csv --report page.html")
    assert "Replayed 180 rows" in output and "sample of 80 rows" in output
    table = figures("table.csv")
    assert len(table) == len(Page(Path("page.html").read_text("utf-8")).lines) == 7
    ener = {method: row["ENER(0.10)"] for method, row in table.items()}
    assert ener["Oracle2"] > ener["utility, dynamic"] > ener["random"] == pytest.approx(0, abs=0.03)
    assert 80 / 180 <= table["utility, dynamic"]["depth to match"] <= 100 / 180 + 1e-6
    run(f"{line} 2 --out other.csv")
    assert load("other.csv") != load("table.csv")


def test_a_faultless_classifier_leaves_nothing_to_plot(run):
    words = ("price", "staff") * 30
    save("easy.csv", [{"id": n, "text": word, "codes": word} for n, word in enumerate(words)])
    assert "nan" not in run("simulate easy.csv --train-size 30 --report page.html")
    assert "made no error" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"responsive": 1, "privileged": ""}, "", "'01007' lack one"),
        ({}, "--train-size 40", "none of the 40 labelled rows"),
        ({"text": ""}, "--train-size 39", "none of the 39 labelled rows"),
        ({}, "--out matter.csv", "never written over"),
        ({}, "--encoder minilm", "is for coding"),
        ({}, "--responsive-label grain", "needs both"),
        ({}, "--costs cs9", "cs9"),
    ],
)
def test_what_cannot_be_replayed_is_refused(run, change, options, message):
    rows = documents(40, seed=1)
    rows[7] |= change
    save("matter.csv", rows)
    assert message in run(f"simulate matter.csv {options}", fails=True)


def test_too_few_rows_are_refused(run):
    save("survey.csv", answers(10, seed=1))
    assert "needs 20 labelled rows" in run("simulate survey.csv", fails=True)


def trial_of(form):
    rows, truth = collection(form, 400)
    return Trial.of(rows, truth.astype(np.int8), np.arange(150), np.arange(150, 400))


@pytest.mark.parametrize(
    ("method", "adjustment"), [(review.MINECORE, "none"), (review.MINECORE_EMQ, "emq")]
)
def test_the_replayed_minecore_is_the_one_that_the_server_offers(client, method, adjustment):
    trial, costs = trial_of("sparse"), Costs.preset("cs1")
    served = client.start_review(
        trial.examples,
        *trial.known.T,
        trial.collection,
        learn=False,
        job=ReviewJob(method="minecore"),
        priors=PriorOptions(adjustment),
        training="paper",
    )
    while (batch := served.next_batch()) is not None:
        served.record(batch, trial.truth[batch.rows, int(batch.question == "privileged")])
    replayed = review.published_outcomes(
        *review.published_scores(client, trial), trial.truth, costs
    )
    assert replayed[method] == Outcome.of_plan(served.result().plan, trial.truth, costs)


def test_the_defaults_curve_runs_from_its_first_accuracy_to_no_error(client):
    trial = trial_of("dense")
    curve = default_curve(client, trial, InspectionJob(average="micro"), learn=False)
    codes = client.start_coding(
        trial.examples, trial.known, trial.collection, average="micro"
    ).codes()
    first = 2 * (codes & trial.truth).sum() / (codes.sum() + trial.truth.sum())
    assert (len(curve), curve[0], curve[-1]) == (251, pytest.approx(first), 1)


def test_the_papers_classifier_is_not_denied_the_one_code_rule(client):
    rows, truth = collection("dense", 400, labels=6)
    single = np.eye(6, dtype=np.int8)[truth.argmax(axis=1)]
    coder = PublishedCoder.of(client, Trial.of(rows, single, np.arange(150), np.arange(150, 400)))
    assert (coder.assigned.sum(axis=1) == 1).all()
    assert (coder.assigned.argmax(axis=1) == coder.posteriors.argmax(axis=1)).all()


def test_the_published_curves_count_their_sample_and_the_whole_file(client):
    trial, job = trial_of("dense"), InspectionJob(average="micro")
    size, curves = with_best_sample(client, [trial], job)
    assigned = np.vstack([trial.known, PublishedCoder.of(client, trial).assigned])
    truth = np.vstack([trial.known, trial.truth])
    first = 2 * (assigned & truth).sum() / (assigned.sum() + truth.sum())
    for curve in curves.values():
        assert (size, len(curve)) == (150, 401) and np.isnan(curve[:size]).all()
        assert curve[[size, -1]] == pytest.approx([first, 1])


def test_depth_to_match():
    dynamic = np.linspace(0.5, 1, 11)
    assert depth_to_match(dynamic + 0.05, dynamic) == 0.1
    assert np.isnan(depth_to_match(np.full(11, 0.55), dynamic))
