"""The published ways to review a collection, on scikit-learn, each at its best in hindsight.

`truth` is documents by (responsive, privileged). The `known` rows are free, and all else is paid.
"""

import numpy as np
from scipy.stats import hypergeom
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from reviewrank_service.replay.review import minecore

SAMPLE_SIZES = (250, 500, 1000)


def tfidf(documents, longest=1):
    if not isinstance(documents, list):
        return documents
    settings = {"max_df": 0.95} if longest > 1 else {"token_pattern": r"\w+"}
    vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, longest), **settings)
    return vectorizer.fit_transform(documents)


def active_learning(features, responsive, known):
    """The answers in the order of continuous active learning, with ASReview's default model."""
    seen = np.isin(np.arange(len(responsive)), known)
    order = []
    while responsive[~seen].any():
        labels = responsive[seen]
        weights = np.where(labels, 9.8 / labels.sum(), 1 / (~labels).sum())
        svm = LinearSVC(C=0.11, random_state=0).fit(
            features[seen], labels, weights / weights.mean()
        )
        scores = np.where(seen, -np.inf, svm.decision_function(features))
        batch = np.argsort(-scores, kind="stable")[: min(1 + len(labels) // 10, (~seen).sum())]
        seen[batch] = True
        order += batch.tolist()
    return np.append(responsive[order], np.zeros((~seen).sum(), bool))


def cheapest_stop(answers, costs, privilege, earliest=0):
    """Each document that is found gets a privilege review, and the rest are withheld."""
    found = np.append(0, answers.cumsum())
    totals = costs.review_responsive * np.arange(len(found))
    totals += privilege * costs.review_privileged * found
    return (totals + costs.withhold_producible * (found[-1] - found))[earliest:].min()


def stop_by_test(answers, found_before, recall):
    """Where the rule of Callaghan and Müller-Hansen (2020) first passes at 95% confidence."""
    found = np.append(0, answers.cumsum())
    for stop in np.linspace(0, len(answers), 201).astype(int):
        since = np.flatnonzero(np.diff(found[: stop + 1], prepend=-1))
        too_many = (found_before + found[stop]) // recall + 1 - found_before - found[since]
        left = len(answers) - since
        hits, draws = found[stop] - found[since], stop - since
        if (hypergeom(left, np.minimum(too_many, left), draws).cdf(hits) < 0.05).any():
            return stop
    return len(answers)


def minecore_after_sample(features, truth, known, sample, costs):
    """The sample is reviewed for responsiveness and, where responsive, for privilege."""
    coded = sample[truth[sample, 0]]
    rest = np.setdiff1d(np.arange(len(truth)), np.append(known, sample))
    posteriors = [
        _calibrated_svm(features[rows], truth[rows, label], features[rest])
        for label, rows in enumerate((np.append(known, sample), np.append(known, coded)))
    ]
    paid = len(sample) * costs.review_responsive + len(coded) * costs.review_privileged
    return paid + minecore(np.column_stack(posteriors), truth[rest], costs).cost


def _calibrated_svm(examples, labels, documents):
    if (folds := min(5, labels.sum(), (~labels).sum())) < 2:
        return np.full(documents.shape[0], (labels.sum() + 1) / (len(labels) + 2))
    model = CalibratedClassifierCV(LinearSVC(random_state=0), cv=folds, ensemble=False)
    return model.fit(examples, labels).predict_proba(documents)[:, 1]
