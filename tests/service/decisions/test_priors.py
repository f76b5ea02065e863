import numpy as np
import pytest
from scipy.special import expit, logit, softmax

from reviewrank.values.arrays import UNKNOWN
from reviewrank.values.models import BLANK, REVIEW_LABELS, UNIQUE, ModelCard, Scores
from reviewrank.values.priors import PriorOptions
from reviewrank_service.decisions.priors import estimate_priors
from reviewrank_service.errors import InvalidInput

AUTO, EMQ = PriorOptions(), PriorOptions("emq")


def binary(rng, size, prior, training, separation=2.5):
    """Labels, and their exact posteriors under the training prior, for two normal classes."""
    truth = rng.random(size) < prior
    evidence = separation * (rng.normal(size=size) + separation * (truth - 0.5))
    return truth, expit(evidence + logit(training))


def exclusive(rng, size, priors, training):
    truth = rng.choice(len(priors), size, p=priors)
    evidence = 2 * (rng.normal(size=(size, len(priors))) + 2 * np.eye(len(priors))[truth])
    return truth, softmax(evidence + np.log(training), axis=1)


def scores(posteriors, training=(), examples=2000, fingerprints=None, **card):
    table = posteriors.reshape(len(posteriors), -1)
    card.setdefault("labels", tuple(map(str, range(table.shape[1]))))
    counts = (examples,) * table.shape[1]
    card = ModelCard(training_priors=tuple(training), examples=counts, **card)
    return Scores(table, card, fingerprints)


def quapy_em(training, posteriors):
    method = pytest.importorskip("quapy.method.aggregative").EMQ
    method.MAX_ITER = 100_000
    return method.EM(np.array(training), posteriors, epsilon=1e-13)


@pytest.mark.parametrize("prior", [0.002, 0.01, 0.1, 0.6, 0.99])
def test_binary_emq_equals_quapy(prior):
    _, posteriors = binary(np.random.default_rng(0), 5000, prior, 0.1)
    expected, adjusted = quapy_em([0.9, 0.1], np.column_stack([1 - posteriors, posteriors]))
    priors = estimate_priors(scores(posteriors, [0.1]), EMQ)
    assert priors.converged
    assert priors.emq[0] == pytest.approx(expected[1], abs=1e-9)
    assert priors.adjusted_posteriors[:, 0] == pytest.approx(adjusted[:, 1], abs=1e-7)


@pytest.mark.parametrize("truth", [[0.6, 0.3, 0.09, 0.01], [0.5, 0.5, 0, 0]])
def test_exclusive_emq_equals_quapy(truth):
    training = [0.1, 0.2, 0.3, 0.4]
    _, posteriors = exclusive(np.random.default_rng(1), 3000, truth, training)
    expected, adjusted = quapy_em(training, posteriors)
    priors = estimate_priors(scores(posteriors, training, exclusive=True), EMQ)
    assert priors.converged
    assert priors.emq == pytest.approx(expected, abs=1e-8)
    assert priors.adjusted_posteriors == pytest.approx(adjusted, abs=1e-6)


def test_emq_maximises_the_likelihood_of_any_small_collection():
    rng, grid = np.random.default_rng(2), np.linspace(0, 1, 2001)[:, None]
    for _ in range(200):
        training = rng.uniform(0.01, 0.99)
        posteriors = rng.choice([0, 1, *rng.random(6) ** 3], rng.integers(1, 9))
        priors = estimate_priors(scores(posteriors, [training]), AUTO)
        yes, no = posteriors / training, (1 - posteriors) / (1 - training)
        best = grid[(grid * yes + (1 - grid) * no).prod(axis=1).argmax()]
        assert priors.converged
        assert priors.emq == pytest.approx(best, abs=1e-3)
        assert 0 <= priors.lower[0] <= priors.estimate[0] <= priors.upper[0] <= 1


def test_auto_leaves_posteriors_alone_when_only_the_examples_were_unlucky():
    rng = np.random.default_rng(3)
    moved = 0
    for _ in range(40):
        training = rng.binomial(2000, 0.05) / 2000
        _, posteriors = binary(rng, 20_000, 0.05, training)
        priors = estimate_priors(scores(posteriors, [training]), AUTO)
        moved += priors.adjusted_posteriors is not None
    assert moved <= 2


def test_auto_follows_real_drift_in_that_label_only():
    rng = np.random.default_rng(4)
    columns = [binary(rng, 20_000, prior, 0.2)[1] for prior in (0.05, 0.2)]
    priors = estimate_priors(scores(np.column_stack(columns), [0.2, 0.2]), AUTO)
    assert priors.drift_probability == pytest.approx([1, 0], abs=0.02)
    assert priors.applied[0] == pytest.approx(0.05, abs=0.005)
    assert priors.applied[1] == 0.2
    assert priors.adjusted_posteriors[:, 0].mean() == pytest.approx(0.05, abs=0.005)
    assert priors.adjusted_posteriors[:, 1] == pytest.approx(columns[1])


def test_auto_follows_drift_between_exclusive_classes():
    truth, training = [0.6, 0.3, 0.08, 0.02], [0.1, 0.2, 0.3, 0.4]
    _, posteriors = exclusive(np.random.default_rng(5), 50_000, truth, training)
    priors = estimate_priors(scores(posteriors, training, exclusive=True), AUTO)
    assert priors.estimate == pytest.approx(truth, abs=0.01)
    assert priors.estimate.sum() == pytest.approx(1)
    assert priors.adjusted_posteriors.sum(axis=1) == pytest.approx(1)
    assert priors.adjusted_posteriors.mean(axis=0) == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize(("size", "prior"), [(50, 0.1), (5000, 0.01), (5000, 0.1), (5000, 0.4)])
def test_intervals_cover_the_truth_although_calibration_was_fitted(size, prior):
    from sklearn.linear_model import LogisticRegression

    rng, covered, widths = np.random.default_rng(6), [], []
    for _ in range(60):
        labels, seen = binary(rng, 500, 0.1, 0.1)
        platt = LogisticRegression(C=1e6).fit(logit(seen)[:, None], labels)
        truth, exact = binary(rng, size, prior, 0.1)
        posteriors = platt.predict_proba(logit(exact)[:, None])[:, 1]
        priors = estimate_priors(scores(posteriors, [labels.mean()], examples=500), AUTO)
        covered.append(priors.lower[0] <= truth.mean() <= priors.upper[0])
        widths.append(priors.upper[0] - priors.lower[0])
    assert np.mean(covered) >= 0.9
    assert np.mean(widths) < 0.2


def test_posteriors_without_training_priors_are_never_moved():
    truth, posteriors = binary(np.random.default_rng(7), 5000, 0.02, 0.3)
    known = np.where(posteriors > 0.3, truth, UNKNOWN)[:, None]
    for options in (AUTO, EMQ):
        priors = estimate_priors(scores(posteriors), options, known=known)
        assert priors.adjusted_posteriors is None
        assert priors.training == pytest.approx(posteriors.mean())
        assert priors.emq == pytest.approx(priors.training)


@pytest.mark.parametrize("options", [AUTO, EMQ])
def test_a_label_on_no_example_or_on_all_is_never_moved(options):
    posteriors = np.tile([0.01, 0.99], (500, 1))
    priors = estimate_priors(scores(posteriors, [0, 1]), options)
    assert priors.estimate == pytest.approx([0.01, 0.99])
    assert priors.adjusted_posteriors is None or np.allclose(priors.adjusted_posteriors, posteriors)


def test_none_reports_drift_but_moves_nothing():
    _, posteriors = binary(np.random.default_rng(8), 5000, 0.02, 0.3)
    priors = estimate_priors(scores(posteriors, [0.3]), PriorOptions("none"))
    assert priors.adjusted_posteriors is None
    assert priors.applied[0] == 0.3
    assert priors.estimate[0] == pytest.approx(0.02, abs=0.01)


def test_reviews_of_the_likeliest_documents_are_no_sign_of_drift():
    truth, posteriors = binary(np.random.default_rng(9), 20_000, 0.05, 0.05)
    known = np.where(posteriors > 0.05, truth, UNKNOWN)[:, None]
    before = estimate_priors(scores(posteriors, [0.05]), AUTO)
    after = estimate_priors(scores(posteriors, [0.05]), AUTO, known=known)
    assert after.adjusted_posteriors is None
    assert after.lower < truth.mean() < after.upper
    assert after.upper - after.lower < (before.upper - before.lower) / 2


def test_a_fully_known_collection_has_its_exact_share():
    truth, posteriors = binary(np.random.default_rng(10), 300, 0.3, 0.1)
    priors = estimate_priors(scores(posteriors, [0.1]), AUTO, known=truth[:, None])
    assert np.r_[priors.lower, priors.estimate, priors.upper] == pytest.approx(truth.mean())


def test_blanks_stay_out():
    _, posteriors = binary(np.random.default_rng(11), 400, 0.3, 0.1)
    blank = np.arange(400) < 100
    marked = scores(posteriors, [0.1], fingerprints=np.where(blank, BLANK, UNIQUE))
    mixed, alone = (estimate_priors(s, AUTO) for s in (marked, scores(posteriors[~blank], [0.1])))
    assert mixed.emq == pytest.approx(alone.emq)
    assert mixed.estimate == pytest.approx(alone.estimate, abs=0.005)


def test_a_review_s_estimate_shows_a_change_too_slight_to_move_posteriors():
    truth, first = binary(np.random.default_rng(13), 20_000, 0.04, 0.05, separation=2)
    both = scores(np.column_stack([first, first]), [0.05, 0.05], labels=REVIEW_LABELS)
    priors = estimate_priors(both, AUTO)
    assert priors.adjusted_posteriors is None
    assert abs(priors.estimate[0] - truth.mean()) < abs(first.mean() - truth.mean()) / 2


def test_conditional_privilege_is_counted_among_responsive_documents():
    rng = np.random.default_rng(12)
    responsive, first = binary(rng, 20_000, 0.1, 0.1, separation=8)
    _, second = binary(rng, 20_000, np.where(responsive, 0.4, 0.01), 0.1)
    card = {"labels": REVIEW_LABELS, "privilege_given_responsive": True}
    priors = estimate_priors(scores(np.column_stack([first, second]), [0.1, 0.1], **card), AUTO)
    assert priors.estimate == pytest.approx([0.1, 0.4], abs=0.03)
    assert priors.adjusted_posteriors[responsive, 1].mean() == pytest.approx(0.4, abs=0.03)


@pytest.mark.parametrize("is_exclusive", [False, True])
@pytest.mark.parametrize("options", [AUTO, EMQ])
@pytest.mark.parametrize("fingerprint", [BLANK, UNIQUE])
def test_extremes_give_probabilities(is_exclusive, options, fingerprint):
    posteriors = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]], np.float32)
    marks = np.full(3, fingerprint)
    extreme = scores(posteriors, [0, 1, 0], 0, marks, exclusive=is_exclusive)
    priors = estimate_priors(extreme, options)
    for values in (priors.emq, priors.estimate, priors.lower, priors.upper, priors.applied):
        assert ((values >= 0) & (values <= 1)).all()
    assert priors.adjusted_posteriors is None or np.isfinite(priors.adjusted_posteriors).all()


def test_bad_input_is_named():
    with pytest.raises(InvalidInput, match="confidence"):
        estimate_priors(scores(np.ones(2)), PriorOptions(confidence=1))
