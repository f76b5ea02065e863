import json

import joblib
import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from reviewrank import Client, ReviewRankError
from reviewrank_cli.commands.import_model import command
from reviewrank_service.errors import Unsupported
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
