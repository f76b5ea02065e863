"""The default coding model, through a real server."""

import numpy as np
import pytest
from scipy import sparse

from reviewrank_service.models.learners.coding import ridge, vector_reader
from tests.service.decisions.coding.helpers import FILLER, TOPICS, f_measure, survey

VOCABULARY = [word for words in TOPICS.values() for word in words] + FILLER


def dense(texts):
    return np.array([[word in text.split() for word in VOCABULARY] for text in texts], np.float32)


FORMS = pytest.mark.parametrize(
    "form", [list, dense, lambda texts: sparse.csr_matrix(dense(texts))]
)


def posteriors(client, examples, codes, answers, **training):
    return client.score(answers, client.train(examples, codes, **training)).posteriors


@FORMS
@pytest.mark.parametrize("large", [False, True])
def test_posteriors_are_sharp_and_calibrated(client, form, large, monkeypatch):
    if large:
        monkeypatch.setattr(ridge, "MOST_EXACT_EXAMPLES", 100)
        monkeypatch.setattr(vector_reader, "_MOST_LANDMARKS", 100)
    (texts, codes), (answers, truth) = survey(500, noise=0.05), survey(1000, 1, noise=0.05)
    chances = posteriors(client, form(texts), codes, form(answers))
    assert f_measure(chances > 0.5, truth, "macro") > 0.88
    for side in (chances > 0.5, chances <= 0.5):
        assert chances[side].mean() == pytest.approx(truth[side].mean(), abs=0.05)


@FORMS
def test_training_repeats_and_a_row_does_not_depend_on_its_batch(client, form):
    (texts, codes), (answers, _) = survey(100), survey(37, 1)
    model = client.train(form(texts), codes)
    assert client.train(form(texts), codes).content == model.content
    singly = [client.score(form([answer]), model).posteriors for answer in answers]
    assert (np.vstack(singly) == client.score(form(answers), model).posteriors).all()


@FORMS
def test_codes_that_cannot_be_predicted_get_no_confidence(client, form):
    codes = np.random.default_rng(0).random((300, 4)) < 0.2
    chances = posteriors(client, form(survey(300)[0]), codes, form(survey(300, 1)[0]))
    assert abs(chances - 0.2).mean() < 0.06


def test_codes_on_no_example_or_on_all_leave_the_others_alone(client):
    (texts, codes), (answers, _) = survey(100), survey(50, 1)
    wider = np.column_stack([codes, np.tile([0, 1, -1], (100, 1))])
    chances = posteriors(client, texts, wider, answers)
    assert (chances[:, :4] == posteriors(client, texts, codes, answers)).all()
    assert chances[:, 4:] == pytest.approx(np.tile([0, 1, 0], (50, 1)), abs=0.01)


def test_an_unknown_label_is_not_a_no(client):
    (texts, codes), (answers, truth) = survey(300), survey(300, 1)
    partly = np.where(np.random.default_rng(0).random(codes.shape) < 0.6, -1, codes)
    chances = posteriors(client, texts, partly, answers)
    assert chances.mean(axis=0) == pytest.approx(truth.mean(axis=0), abs=0.04)


@pytest.mark.parametrize(
    ("texts", "codes"),
    [
        (["too expensive", "rude staff"], [[1, 0], [0, 1]]),
        (["too expensive", "rude staff", "expensive", "staff"], [[1, 0], [0, 1]] * 2),
        (["太贵了", "服务员很粗鲁", "价格太贵", "态度粗鲁"], [[1, 0], [0, 1]] * 2),
        (["too expensive", "rude staff", "it is expensive", "fine"], [[1], [0], [1], [0]]),
    ],
)
def test_a_handful_of_examples_is_enough_to_code_their_like(client, texts, codes):
    coding = client.start_coding(texts, np.array(codes, bool), texts[:2])
    assert coding.codes().astype(int).tolist() == codes[:2]


@pytest.mark.parametrize(
    "examples",
    [
        ["?", "!", "?!"],
        ["", " ", "word"],
        ["same"] * 3,
        np.zeros((3, 2)),
        np.array([[3e38, 1e-38], [-3e38, 0], [0, 0]]),
        sparse.csr_matrix(([0.0] * 3, [0, 1, 0], [0, 1, 2, 3])),
        sparse.csr_matrix([[3e38, 0], [0, 1e-38], [1, 1]]),
    ],
)
def test_examples_that_teach_nothing_still_give_probabilities(client, examples):
    chances = posteriors(client, examples, [[1, 0], [0, 1], [1, 1]], examples)
    assert ((chances >= 0) & (chances <= 1)).all()


def test_misspellings_and_a_telling_word_in_a_long_answer(client):
    answers = ["it was very expensiv", " ".join([*FILLER * 3, "queue", "and so on and so forth"])]
    assert posteriors(client, *survey(300), answers).argmax(axis=1).tolist() == [0, 2]


def test_the_scale_of_a_dense_feature_does_not_matter(client):
    texts, codes = survey(100)
    rows, scale = dense(texts), np.geomspace(1e-3, 1e6, len(VOCABULARY))
    scaled = posteriors(client, rows * scale, codes, rows * scale)
    assert scaled == pytest.approx(posteriors(client, rows, codes, rows), abs=0.01)


def test_picked_examples_do_not_set_the_training_prior(client):
    texts, codes = survey(900)
    rows = np.append(np.arange(300), 300 + np.flatnonzero(codes[300:, 0]))
    card = client.train([texts[row] for row in rows], codes[rows], picked=rows >= 300).card
    assert card.training_priors == pytest.approx(codes[:300].mean(axis=0), abs=0.02)
    assert card.prior_evidence.examples == (300,) * 4


def test_the_card_says_how_often_repeats_were_coded_differently(client):
    texts = ["Nothing", "nothing "] * 5 + ["slow"]
    codes = [[1, 0]] * 9 + [[0, 1]] * 2
    assert client.train(texts, codes).card.coding_evidence.repeat_errors == 2 / (9 + 10)
