from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.svm import LinearSVC

from reviewrank.values.arrays import NO, UNKNOWN
from reviewrank_service.models.learners import svm
from reviewrank_service.models.learners.platt import fit_logistic
from reviewrank_service.models.learners.review.settings import SETTINGS


def matter(rng, size, richness=-3.0):
    """Synthetic rows and labels. Privilege is far commoner among the responsive."""
    rows = rng.normal(size=(size, 10))
    responsive = rng.random(size) < expit(richness + 2.5 * rows[:, 0])
    privileged = rng.random(size) < expit(-4 + 2 * rows[:, 1] + 2.5 * responsive)
    return rows, np.column_stack([responsive, privileged]).astype(np.int8)


def posteriors(client, examples, answers, documents, **training):
    model = client.train(examples, answers, task="review", **training)
    return client.score(documents, model).posteriors


def test_the_svm_equals_liblinear_and_holds_examples_out():
    settings = replace(SETTINGS.svms[0], epochs=100)
    rows, answers = matter(np.random.default_rng(0), 300)
    # Every feature is in every row, so none is emphasised.
    rows, labels = rows / np.sqrt(np.square(rows).sum(axis=1).mean()), answers[:, 0] == 1
    taught = np.arange(300) >= 20
    ours = svm.train_svm(
        sparse.csr_matrix(rows, dtype="f4"), labels, taught * 1.0, answers[:, 0], settings
    )

    def liblinear(kept):
        weight = ((1 + (~labels[kept]).sum()) / (1 + labels[kept].sum())) ** settings.balance
        reference = LinearSVC(C=settings.cost, class_weight={True: weight}, tol=1e-8)
        return reference.fit(rows[kept], labels[kept]).decision_function(rows)

    whole = liblinear(taught)
    assert rows @ ours.weights + ours.bias == pytest.approx(whole, abs=1e-3)
    assert ours.held_out[~taught] == pytest.approx(whole[~taught], abs=1e-3)
    held = np.flatnonzero(taught)[svm.deal_folds(labels[taught], svm.FOLDS) == 2]
    without = liblinear(np.setdiff1d(np.flatnonzero(taught), held))
    assert ours.held_out[held] == pytest.approx(without[held], abs=1e-3)


def test_calibration_equals_penalised_logistic_regression():
    from sklearn.linear_model import LogisticRegression

    rows, answers = matter(np.random.default_rng(1), 200)
    reference = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-10).fit(rows, answers[:, 0])
    ours = fit_logistic(rows, answers[:, 0] * 1.0, np.zeros(10), np.full(10, 0.5))
    assert ours == pytest.approx(reference.coef_[0], abs=1e-4)


@pytest.mark.parametrize("on_the_rest", [None, UNKNOWN, NO])
def test_privilege_is_calibrated_for_responsive_documents(client, on_the_rest):
    rng = np.random.default_rng(2)
    (examples, answers), (documents, truth) = matter(rng, 3000), matter(rng, 20_000)
    if on_the_rest is not None:
        answers[answers[:, 0] == NO, 1] = on_the_rest
    responsive = truth[:, 0] == 1
    privileged = posteriors(client, examples, answers, documents)[responsive, 1]
    assert privileged.mean() == pytest.approx(truth[responsive, 1].mean(), rel=0.15)
    best = log_loss(truth[responsive, 1], expit(-1.5 + 2 * documents[responsive, 1]))
    assert log_loss(truth[responsive, 1], privileged) < 1.1 * best


def test_no_privileged_example_leaves_privilege_unlikely_but_possible(client):
    rng = np.random.default_rng(3)
    (examples, answers), (documents, _) = matter(rng, 1000), matter(rng, 1000)
    answers[:, 1] = NO
    privileged = posteriors(client, examples, answers, documents)[:, 1]
    assert 0.2 < privileged.mean() * answers[:, 0].sum() < 3


@pytest.mark.parametrize("size", [2, 20, 500])
def test_no_responsive_example_does_not_rule_responsiveness_out(client, size):
    examples = [f"minutes of meeting {row}" for row in range(size)]
    found = posteriors(client, examples, np.zeros((size, 2)), ["the merger", "minutes of meeting"])
    assert found[:, 0] == pytest.approx(1 / (size + 2), rel=1e-4)


def test_a_collection_that_drifted_is_calibrated_after_training_on_picked_examples(client):
    rng = np.random.default_rng(4)
    rows, labels = matter(rng, 6000)
    rich = (labels[:, 0] == 1) | (rng.random(6000) < 0.2)
    documents, truth = matter(rng, 20_000)
    review = client.start_review(rows[rich], *labels[rich].T, documents, learn=True)
    waiting = np.ones(len(truth), bool)
    for _ in range(3):
        batch = review.next_batch()
        review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
        waiting[batch.rows] = False
    priors = review.result().priors
    assert labels[rich, 0].mean() > 2 * truth[:, 0].mean()
    assert priors.estimate[0] == pytest.approx(truth[:, 0].mean(), rel=0.15)
    assert priors.lower[0] < truth[:, 0].mean() < priors.upper[0]


def test_picked_examples_are_not_taken_for_the_prior(client):
    rng = np.random.default_rng(5)
    (examples, answers), (documents, truth) = matter(rng, 1000), matter(rng, 20_000)
    top = documents[:, 0] > 1.2
    both = np.vstack([examples, documents[top]]), np.vstack([answers, truth[top]])
    model = client.train(*both, task="review", picked=np.arange(len(both[0])) >= 1000)
    assert model.card.training_priors[0] == pytest.approx(answers[:, 0].mean(), rel=0.05)
    rest = client.score(documents[~top], model).posteriors[:, 0]
    assert rest.mean() == pytest.approx(truth[~top, 0].mean(), rel=0.25)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_features_in_any_units_train_as_well(client, form):
    rng = np.random.default_rng(6)
    (examples, answers), (documents, truth) = matter(rng, 1000), matter(rng, 3000)
    units = np.array([1e3, 1e3, 1e9, 1e9, *[1e3] * 5, 0])
    found = posteriors(client, form(examples * units), answers, form(documents * units))
    best = roc_auc_score(truth[:, 0], documents[:, 0])
    assert roc_auc_score(truth[:, 0], found[:, 0]) > best - 0.01


@pytest.mark.parametrize("unit", [1e-42, 1e37])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_features_at_the_ends_of_float32_give_probabilities(client, form, unit):
    examples, answers = matter(np.random.default_rng(10), 200)
    found = posteriors(client, form(examples * unit), answers, form(examples))
    assert ((found > 0) & (found < 1)).all()


def test_very_large_scores_keep_their_order(client):
    examples, answers = matter(np.random.default_rng(7), 1000)
    documents = np.zeros((20, 10))
    documents[:, 0] = np.append(-np.geomspace(1e9, 1, 10), np.geomspace(1, 1e9, 10))
    responsive = posteriors(client, examples, answers, documents)[:, 0]
    assert (np.diff(responsive) > 0).all()
    assert responsive[0] > 0 and responsive[-1] < 1


def test_labels_that_are_noise_give_posteriors_near_their_share(client):
    rng = np.random.default_rng(8)
    answers = rng.random((600, 2)) < 0.1
    found = posteriors(client, rng.normal(size=(600, 200)), answers, rng.normal(size=(2000, 200)))
    assert np.quantile(found[:, 0], [0.05, 0.95]) == pytest.approx(0.1, abs=0.08)


def test_the_papers_classifier_is_a_calibrated_svm(client):
    from sklearn.calibration import CalibratedClassifierCV

    rng = np.random.default_rng(9)
    (examples, answers), (documents, _) = matter(rng, 1000), matter(rng, 200)
    folds = svm.deal_folds(answers[:, 0], 10)
    splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(10)]
    reference = CalibratedClassifierCV(LinearSVC(), cv=splits, ensemble=False)
    expected = reference.fit(examples, answers[:, 0]).predict_proba(documents)[:, 1]
    found = posteriors(client, examples, answers, documents, method="paper")
    assert found[:, 0] == pytest.approx(expected, abs=1e-3)
