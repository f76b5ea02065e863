import numpy as np
import pytest

from benchmarks.coding_estimates import replay
from tests.service.decisions.coding.helpers import f_measure, survey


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
    found = replay(client, "anes_candidate_likes", 0, "micro", learn=False, encoder=None)
    assert np.abs(found.at_start + found.later).max() < 0.03
    assert np.mean(found.planned + found.reached) >= 0.9
    assert np.mean(found.covered) >= 0.9
