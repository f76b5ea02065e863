import numpy as np
import pytest

from benchmarks.coding_cost import Survey
from benchmarks.coding_estimates import Findings, replay
from benchmarks.datasets import load
from reviewrank import Code, InspectionJob, PriorOptions, ReviewRankError
from tests.service.decisions.coding.helpers import TOPICS, f_measure, survey


@pytest.mark.parametrize("learn", [False, True])
def test_inspecting_everything_asks_once_for_each_answer_and_ends_right(client, learn):
    (texts, codes), (distinct, truth) = survey(30), survey(40, 1)
    answers = [*distinct, *(f" {answer.upper()}" for answer in distinct[:10]), ""]
    truth = np.vstack([truth, truth[:10], np.zeros((1, 4), bool)])
    coding, asked = client.start_coding(texts, codes, answers, learn=learn), []
    while len(rows := coding.next_batch(15)):
        coding.record(rows, truth[rows])
        asked += rows.tolist()
    assert sorted(asked) == list(range(40))
    assert (coding.codes() == truth).all()
    assert coding.result().inspection.estimated_accuracy == 1


def test_a_code_without_examples_is_learnt_from_inspections(client):
    (texts, codes), (answers, truth) = survey(200), survey(400, 1)
    kept = np.flatnonzero(~codes[:, 3])

    def accuracy(learn):
        coding = client.start_coding(
            [texts[row] for row in kept], codes[kept], answers, learn=learn
        )
        for _ in range(4):
            rows = coding.next_batch(15)
            coding.record(rows, truth[rows])
        return f_measure(coding.codes()[:, 3:], truth[:, 3:], "macro")

    assert accuracy(learn=True) > 0.9 > accuracy(learn=False)


def test_a_single_code_question_is_recognised(client):
    answers = [*survey(50, 1)[0], "something else altogether"]
    coding = client.start_coding(*survey(100, single=True), answers)
    assert (coding.codes().sum(axis=1) == 1).all()
    assert coding.scores.posteriors.sum(axis=1) == pytest.approx(1, abs=1e-6)


def test_estimates_are_honest_on_real_answers(client, reference):
    real, found = Survey.of("anes_candidate_likes", 0), Findings()
    replay(client, real.texts, real.truth, "micro", found, frame=real.frame)
    assert len(found.errors["micro"]) == 4
    assert np.abs(found.errors["micro"]).mean() < 0.04
    assert np.mean(found.covered) >= 0.9
    assert sum(found.met) >= 3


def test_a_coding_resumes_from_its_judgments_or_from_inspected_rows(client):
    (texts, codes), (answers, truth) = survey(40), survey(100, 1)
    coding = client.start_coding(texts, codes, answers)
    rows = coding.next_batch(20)
    coding.record(rows, truth[rows])
    job = InspectionJob(inspected_rows=rows, inspected_codes=truth[rows])
    for resumed in ({"judgments": coding.judgments}, {"job": job}):
        again = client.start_coding(texts, codes, answers, **resumed)
        assert (again.next_batch(1000) == coding.next_batch(1000)).all()


def test_the_examples_columns_are_matched_to_the_frame_by_name(client):
    (texts, codes), (answers, truth) = survey(100), survey(100, 1)
    coding = client.start_coding(texts, codes, answers, names=[*TOPICS], frame=[*TOPICS][::-1])
    assert coding.names == tuple(TOPICS)[::-1]
    assert f_measure(coding.codes()[:, ::-1], truth, "macro") > 0.9


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({}, "brief.codes"),
        ({"frame": ["a", "a"]}, "'a' is repeated"),
        ({"frame": "a"}, "frame"),
        ({"frame": ["a"], "examples": ["x"]}, "codes"),
        ({"frame": ["a"], "examples": ["x"], "codes": [[1, 0]]}, "1 rows by 1 codes"),
        ({"frame": ["a"], "examples": ["x"], "codes": [[1]], "names": ["b"]}, "'b' was given"),
        ({"frame": ["a"], "training": "paper"}, "needs examples"),
        ({"frame": ["a"], "opinions": {"m": [[2.0]]}}, "opinions.values"),
        ({"frame": [Code("a", synonyms=("b",) * 20_001)]}, "synonyms"),
        ({"examples": ["x"], "codes": [[1, 1]], "exclusive": True}, "several codes"),
    ],
)
def test_a_start_that_cannot_be_understood_is_refused(client, start, message):
    with pytest.raises(ReviewRankError, match=message):
        client.start_coding(answers=["an answer"], **start)


def test_real_answers_in_another_language_rank_early(client, reference):
    english, german = (load(f"mabsa_courses_{language}") for language in ("en", "de"))
    answers = english.documents[700:1900] + german.documents[1900:2000]
    coding = client.start_coding(english.documents[:700], english.labels[:700], answers)
    assert np.median(np.flatnonzero(coding.next_batch(1300) >= 1200)) < 200


def test_resuming_with_the_same_job_keeps_a_later_correction(client):
    job = InspectionJob(inspected_rows=np.array([0]), inspected_codes=np.array([[True, False]]))
    start = {"answers": ["late", "dirty", "late again"], "frame": {"1": "late", "2": "dirty"}}
    coding = client.start_coding(job=job, **start)
    coding.record([0], [[False, True]])
    again = client.start_coding(job=job, judgments=coding.judgments, **start)
    assert again.codes()[0].tolist() == [False, True]


@pytest.mark.filterwarnings("error")
def test_a_confidence_near_zero_still_gives_shares(client):
    posteriors = np.random.default_rng(0).random((50, 2))
    ranked = client.rank_inspection(posteriors, priors=PriorOptions(confidence=1e-20))
    assert np.isfinite(ranked.inspection.frequencies.estimate).all()
