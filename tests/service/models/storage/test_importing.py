import json

import joblib
import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from reviewrank import Client, ReviewRankError
from reviewrank.values.documents import Documents
from reviewrank_cli.commands.import_model import command
from reviewrank_service.errors import RequestError, Unsupported
from reviewrank_service.models.storage.estimators import load_estimators
from reviewrank_service.models.storage.file import write_model
from reviewrank_service.models.storage.importing import import_estimators
from reviewrank_service.rpc.server import local_server
from tests.synthetic import collection

TARGETS = {
    "binary": lambda labels: labels[:, 0],
    "multiclass": lambda labels: labels[:, 0] + 1 * labels[:, 1],
    "multilabel": lambda labels: labels,
}
ODD_TEXTS = ["ΟΔΟΣ İstanbul naïve_word1 हिन्दी 中文 x WORD2", "word3's ½ ２０ e\u0301 word4"]


def saved(tmp_path, estimator, name="model"):
    joblib.dump(estimator, tmp_path / f"{name}.joblib")
    return tmp_path / f"{name}.joblib"


def expected(estimator, documents, target):
    probabilities = estimator.predict_proba(documents)
    if isinstance(probabilities, list):
        return np.column_stack([output[:, 1] for output in probabilities])
    return probabilities[:, 1:] if target == "binary" else probabilities


@pytest.mark.parametrize(
    ("estimator", "form", "target"),
    [
        (LogisticRegression(), "sparse", "binary"),
        (LogisticRegression(), "dense", "multiclass"),
        (SGDClassifier(loss="log_loss", alpha=0.1, random_state=0), "dense", "multiclass"),
        (CalibratedClassifierCV(LinearSVC()), "sparse", "binary"),
        (CalibratedClassifierCV(LinearSVC()), "sparse", "multiclass"),
        (OneVsRestClassifier(CalibratedClassifierCV(LinearSVC())), "dense", "multilabel"),
        (MultiOutputClassifier(LogisticRegression()), "dense", "multilabel"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "dense", "binary"),
        (
            make_pipeline(TfidfVectorizer(stop_words="english"), LogisticRegression()),
            "text",
            "binary",
        ),
        (
            make_pipeline(CountVectorizer(binary=True, lowercase=False), LogisticRegression()),
            "text",
            "binary",
        ),
        (
            make_pipeline(
                CountVectorizer(ngram_range=(2, 3)),
                TfidfTransformer(sublinear_tf=True),
                OneVsRestClassifier(LogisticRegression()),
            ),
            "text",
            "multilabel",
        ),
    ],
)
def test_an_imported_model_predicts_as_the_original(client, tmp_path, estimator, form, target):
    documents, labels = collection(form, 120)
    if form == "text":
        documents[:2] = ODD_TEXTS
    estimator.fit(documents, TARGETS[target](labels))
    scores = client.score(documents, write_model(import_estimators(saved(tmp_path, estimator))))
    np.testing.assert_allclose(scores.posteriors, expected(estimator, documents, target), atol=1e-5)
    assert scores.card.exclusive == (target == "multiclass")


@pytest.mark.parametrize(
    ("estimator", "form", "cause"),
    [
        (RandomForestClassifier(3), "dense", "--trust-joblib"),
        (LinearSVC(), "dense", "CalibratedClassifierCV"),
        (CalibratedClassifierCV(LinearSVC(), method="isotonic"), "dense", "--trust-joblib"),
        (SGDClassifier(loss="modified_huber", alpha=1), "dense", "cannot be reproduced"),
        (make_pipeline(TfidfVectorizer(analyzer="char"), LogisticRegression()), "text", "analyzer"),
    ],
)
def test_what_cannot_be_equal_is_refused(tmp_path, estimator, form, cause):
    documents, labels = collection(form, 60)
    with pytest.raises(Unsupported, match=cause):
        import_estimators(saved(tmp_path, estimator.fit(documents, labels[:, 0])))


def test_the_command_imports_a_pair_that_plans_a_review(client, tmp_path):
    documents, labels = collection("dense", 120)
    responsive, privileged = (LogisticRegression().fit(documents, column) for column in labels.T)
    source = saved(tmp_path, {"privileged": privileged, "responsive": responsive})
    options = ["--out", str(tmp_path / "m.model"), "--training-prior=0.3", "--training-prior=0.2"]
    assert CliRunner().invoke(command, [str(source), *options]).exit_code == 0
    analysis = client.analyze(documents, (tmp_path / "m.model").read_bytes())
    first = responsive.predict_proba(documents)[:, 1]
    np.testing.assert_allclose(analysis.scores.posteriors[:, 0], first, atol=1e-5)
    assert analysis.priors.training.tolist() == [0.3, 0.2]
    assert len(analysis.plan.decisions) == 120


def test_joblib_files_are_served_only_on_trust(tmp_path):
    documents, labels = collection("dense", 60)
    forest = RandomForestClassifier(5, random_state=0).fit(documents, labels)
    saved(tmp_path, forest, "forest")
    (tmp_path / "forest.json").write_text(json.dumps({"labels": ["a", "b"]}))
    with local_server(models=tmp_path, trust_joblib=True) as address, Client(address) as client:
        scores = client.score(documents, "forest")
        with pytest.raises(ReviewRankError, match="not a reviewrank model"):
            client.score(documents, (tmp_path / "forest.joblib").read_bytes())
    np.testing.assert_allclose(scores.posteriors, expected(forest, documents, "multilabel"), 1e-6)
    assert scores.card.labels == ("a", "b")
    with local_server(models=tmp_path) as address, Client(address) as client:
        with pytest.raises(ReviewRankError, match="--trust-joblib"):
            client.score(documents, "forest")
        assert client.list_models().models == ()


def named(labels, yes, no):
    return np.where(labels, yes, no)


def both_ways(client, tmp_path, documents, estimator, **description):
    """The posteriors of `estimator` when it is imported, and when it is served on trust."""
    path = saved(tmp_path, estimator)
    path.with_suffix(".json").write_text(json.dumps(description))
    yield client.score(documents, write_model(import_estimators(path)))
    with local_server(models=tmp_path, trust_joblib=True) as address, Client(address) as trusting:
        yield trusting.score(documents, "model")


@pytest.mark.parametrize(
    ("responsive", "privileged", "positive_classes"),
    [
        (("yes", "no"), ("Y", "n"), []),
        ((True, False), (1.0, -1.0), []),
        (("Responsive", "Unrelated"), ("Privileged", "Public"), []),
        (("Hot", "Non-responsive"), ("Attorney-Client", "Not Privileged"), []),
        ((1, 2), (1, 2), [1]),
        ((2, 1), ("AC", "none"), ["2", "ac"]),
    ],
)
def test_the_positive_class_is_the_one_that_means_yes(
    client, tmp_path, responsive, privileged, positive_classes
):
    documents, labels = collection("dense", 120)
    columns = named(labels[:, 0], *responsive), named(labels[:, 1], *privileged)
    fitted = [LogisticRegression().fit(documents, column) for column in columns]
    pair = dict(zip(("responsive", "privileged"), fitted, strict=True))
    truth = expected(
        MultiOutputClassifier(LogisticRegression()).fit(documents, labels), documents, ""
    )
    for scores in both_ways(client, tmp_path, documents, pair, positive_classes=positive_classes):
        np.testing.assert_allclose(scores.posteriors, truth, atol=1e-3)


@pytest.mark.parametrize(("classes", "positive"), [(("yes", "no"), []), ((1, 2), [1])])
def test_each_output_has_its_own_positive_class(client, tmp_path, classes, positive):
    documents, labels = collection("dense", 120)
    estimator = MultiOutputClassifier(LogisticRegression()).fit(documents, named(labels, *classes))
    for scores in both_ways(client, tmp_path, documents, estimator, positive_classes=positive):
        assert ((scores.posteriors > 0.5) == labels).mean() > 0.95


@pytest.mark.parametrize(
    "estimator",
    [
        ClassifierChain(LogisticRegression(), order=[1, 2, 0]),
        GridSearchCV(OneVsRestClassifier(LogisticRegression()), {"estimator__C": [1]}, cv=2),
        MLPClassifier(8, solver="lbfgs", random_state=0),
    ],
)
def test_labels_side_by_side_are_not_taken_for_classes(tmp_path, estimator):
    documents, labels = collection("dense", 120, labels=3)
    model = load_estimators(saved(tmp_path, estimator.fit(documents, 1 * labels)))
    posteriors = model.scorer.posteriors(Documents(dense=documents), None)
    np.testing.assert_allclose(posteriors, estimator.predict_proba(documents), atol=1e-5)
    assert not model.card.exclusive


def test_labels_that_name_classes_go_to_those_classes(client, tmp_path):
    documents, labels = collection("dense", 120)
    classes = np.where(labels[:, 0], "price", named(labels[:, 1], "staff", "other"))
    estimator, order = LogisticRegression().fit(documents, classes), ["Price", "Staff", "Other"]
    for scores in both_ways(client, tmp_path, documents, estimator, labels=order):
        assert (np.char.lower(order)[scores.posteriors.argmax(axis=1)] == classes).mean() > 0.95
    with pytest.raises(Unsupported, match="'price' is out of place"):
        load_estimators(tmp_path / "model.joblib", ["price", "staff", "rest"])


@pytest.mark.parametrize("load", [import_estimators, load_estimators])
@pytest.mark.parametrize(
    ("classes", "description", "cause"),
    [
        ((1, 2), {}, "which of the classes 1, 2 means yes.*--positive.*positive_classes"),
        ((1, 2), {"labels": ["2"]}, "which of the classes"),
        (("keep", "toss"), {"labels": ["responsive"]}, "means yes for 'responsive'"),
        (("Junk", "Not junk"), {"labels": ["responsive"]}, "means yes for 'responsive'"),
        ((1, 2), {"positive_classes": [3]}, "'3' is not a class"),
        ((1, 0), {"positive_class": [0]}, "has 'positive_class'"),
    ],
)
def test_classes_that_do_not_say_which_is_yes_are_refused(
    tmp_path, load, classes, description, cause
):
    documents, labels = collection("dense", 60)
    path = saved(tmp_path, LogisticRegression().fit(documents, named(labels[:, 0], *classes)))
    path.with_suffix(".json").write_text(json.dumps(description))
    with pytest.raises(RequestError, match=cause):
        load(path)


def test_the_command_takes_the_positive_class(client, tmp_path):
    documents, labels = collection("dense", 120)
    source = saved(tmp_path, LogisticRegression().fit(documents, named(labels[:, 0], 1, 2)))
    options = ["--out", str(tmp_path / "m.model"), "--label=price", "--positive=1"]
    assert CliRunner().invoke(command, [str(source), *options]).exit_code == 0
    scores = client.score(documents, (tmp_path / "m.model").read_bytes())
    assert ((scores.posteriors[:, 0] > 0.5) == labels[:, 0]).mean() > 0.95


@pytest.mark.parametrize("form", ["dense", "text"])
def test_a_model_that_differs_only_where_it_is_unsure_is_refused(tmp_path, form):
    documents, labels = collection(form, 60)
    huber = SGDClassifier(loss="modified_huber", random_state=0)
    estimator = make_pipeline(CountVectorizer(), huber) if form == "text" else huber
    estimator.fit(documents, labels[:, 0])
    huber.intercept_ -= 300 + 20 * np.abs(huber.coef_).max()
    with pytest.raises(Unsupported, match="cannot be reproduced"):
        import_estimators(saved(tmp_path, estimator))


def test_parts_that_weigh_terms_differently_are_refused(tmp_path):
    documents, labels = collection("text", 60)
    pair = {
        label: make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(documents, column)
        for label, column in zip("ab", labels.T, strict=True)
    }
    pair["b"][0].idf_ = pair["b"][0].idf_[::-1]
    pair["b"][1].intercept_ -= 50
    with pytest.raises(Unsupported, match="one set of features"):
        import_estimators(saved(tmp_path, pair))
