import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from tests.synthetic import FORMS, collection


@pytest.mark.parametrize("method", ["best", "paper"])
@pytest.mark.parametrize("task", ["review", "coding"])
@pytest.mark.parametrize("form", FORMS)
def test_partly_known_labels_give_calibrated_posteriors(client, form, task, method):
    examples, labels = collection(form, 500)
    partly = np.where(np.random.default_rng(9).random(labels.shape) < 0.3, np.nan, labels)
    documents, truth = collection(form, 1000, seed=1)
    model = client.train(examples, partly, task=task, method=method)
    posteriors = client.score(documents, model).posteriors
    assert model.card.examples == tuple((~np.isnan(partly)).sum(axis=0))
    assert roc_auc_score(truth, posteriors) > 0.88
    np.testing.assert_allclose(posteriors.mean(axis=0), truth.mean(axis=0), atol=0.06)


@pytest.mark.parametrize("method", ["best", "paper"])
def test_a_code_on_no_example_or_on_all_fails_nothing(client, method):
    examples, labels = collection("text", 200)
    frame = np.column_stack([labels, np.zeros(200), np.ones(200), np.full(200, np.nan)])
    documents, truth = collection("text", 300, seed=1)
    analysis = client.analyze(documents, client.train(examples, frame, method=method))
    assert roc_auc_score(truth, analysis.scores.posteriors[:, :2]) > 0.85
    assert not analysis.inspection.codes[:, 2].any()
    assert analysis.inspection.codes[:, 3].all()


@pytest.mark.parametrize("method", ["best", "paper"])
@pytest.mark.parametrize("task", ["review", "coding"])
@pytest.mark.parametrize("examples", [["one"], ["", "a"], ["same", "same", "?"], np.zeros((3, 2))])
def test_next_to_no_examples_still_give_probabilities(client, examples, task, method):
    labels = np.eye(3, 2)[: len(examples)]
    model = client.train(examples, labels, task=task, method=method)
    posteriors = client.analyze(examples, model).scores.posteriors
    assert posteriors.shape == labels.shape
    assert ((posteriors >= 0) & (posteriors <= 1)).all()


@pytest.mark.parametrize("task", ["review", "coding"])
def test_a_huge_feature_space_costs_only_the_columns_in_use(client, task):
    def spread(rows):
        return sparse.csr_matrix((rows.data, rows.indices * 250_000, rows.indptr), (200, 1 << 24))

    examples, labels = collection("sparse", 200)
    documents, truth = collection("sparse", 200, seed=1)
    model = client.train(spread(examples), labels, task=task)
    assert len(model.content) < 200_000
    assert roc_auc_score(truth, client.score(spread(documents), model).posteriors) > 0.85


def test_one_code_an_example_makes_an_exclusive_model(client):
    examples, labels = collection("text", 100)
    single = np.column_stack([labels[:, 0], ~labels[:, 0]])
    assert client.train(examples, single).card.exclusive
    with_blank = client.train([*examples, " "], [*single, [False, False]]).card
    assert (with_blank.exclusive, with_blank.examples) == (True, (100, 100))
    assert not client.train(examples, single, exclusive=False).card.exclusive
    assert not client.train(examples, labels).card.exclusive


@pytest.mark.parametrize("task", ["review", "coding"])
def test_training_twice_gives_the_same_file(client, task):
    examples, labels = collection("text", 150)
    first, second = (client.train(examples, labels, task=task) for _ in "12")
    assert first.content == second.content


def test_the_papers_learner_keeps_codes_exclusive(client):
    examples, labels = collection("text", 200)
    single = np.eye(3, dtype=bool)[np.where(labels[:, 0], 0, 2 - labels[:, 1])]
    model = client.train(examples, single, exclusive=True, method="paper")
    assert model.card.exclusive
    np.testing.assert_allclose(model.card.training_priors, single.mean(axis=0), atol=0.03)
    analysis = client.analyze(collection("text", 100, seed=1)[0], model)
    np.testing.assert_allclose(analysis.scores.posteriors.sum(axis=1), 1, atol=1e-5)
    assert (analysis.inspection.codes.sum(axis=1) == 1).all()


@pytest.mark.parametrize("task", ["review", "coding"])
def test_picked_examples_stay_out_of_the_papers_priors(client, task):
    examples, labels = collection("dense", 900)
    picked = np.arange(900) >= 300
    kept = ~picked | labels[:, 0]
    model = client.train(
        examples[kept], labels[kept], picked=picked[kept], task=task, method="paper"
    )
    assert labels[kept, 0].mean() > 0.5
    assert model.card.training_priors[0] == pytest.approx(labels[:300, 0].mean(), abs=0.01)


@pytest.mark.parametrize("method", ["best", "paper"])
@pytest.mark.parametrize("task", ["review", "coding"])
def test_examples_that_are_all_picked_give_no_priors(client, task, method):
    examples, labels = collection("text", 100)
    model = client.train(examples, labels, picked=np.ones(100, bool), task=task, method=method)
    assert model.card.training_priors == ()
    assert client.analyze(examples, model).priors.adjusted_posteriors is None
