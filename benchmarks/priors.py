"""Our estimate of a label's prior beside QuaPy's, and how often our interval holds the truth.

    python -m benchmarks.priors [--splits 0 1 2]

Each topic that stands in for "responsive" is learnt from 2,000 random examples. Collections with
true priors from 0.5% to 40% are then drawn from the other documents. Exits with 1 if any of QuaPy's
methods has a lower mean error on either set, or if the 95% intervals cover less than 90%.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from quapy.method.aggregative import EMQ, PACC, DyS, KDEyML
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import LinearSVC

from benchmarks.datasets import REVIEW_SETS, load
from reviewrank import Client
from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.models import Scores
from reviewrank_service.rpc.server import local_server

EXAMPLES, COLLECTION = 2000, 2000
PRIORS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
CLASSIFIERS = {
    "SVM": lambda: CalibratedClassifierCV(LinearSVC(random_state=0), ensemble=False),
    "LR": lambda: LogisticRegression(C=100, solver="liblinear", random_state=0),
}
OURS, COVERED, WIDTH = "reviewrank", "95% interval covers", "95% interval's width"


def quantifiers(features: Any, labels: Flags) -> Iterator[tuple[str, Any, Any]]:
    """Each of QuaPy's methods on each classifier, with that classifier's posteriors."""
    seen, answers = features[:EXAMPLES], labels[:EXAMPLES].astype(int)
    for name, make in CLASSIFIERS.items():
        held_out = cross_val_predict(make(), seen, answers, method="predict_proba")
        classifier = make().fit(seen, answers)
        posteriors = classifier.predict_proba(features)
        for method in (EMQ, PACC, KDEyML, DyS):
            quantifier = method(classifier, fit_classifier=False, val_split=None)
            # What `fit` does, but with one cross-validation for all four.
            quantifier.train_prevalence = np.bincount(answers) / len(answers)
            quantifier.aggregation_fit(held_out, answers)
            yield f"{method.__name__}, {name}", quantifier, posteriors


def draw(labels: Flags, prior: float, random: np.random.Generator) -> Integers:
    """A collection with that prior; a smaller one where the positives run out."""
    yes, no = (EXAMPLES + np.flatnonzero(labels[EXAMPLES:] == side) for side in (True, False))
    positives = min(round(prior * COLLECTION), len(yes))
    negatives = round(positives / prior) - positives
    return np.append(random.permutation(yes)[:positives], random.permutation(no)[:negatives])


def measure(client: Client, name: str, split: int) -> Iterator[tuple[str, float, float]]:
    """Rows of (what was measured, the true prior, its value)."""
    data, random = load(name, split), np.random.default_rng(split)
    features, examples = data.documents, data.take(np.arange(EXAMPLES))
    if isinstance(features, list):
        vectorizer = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+")
        features = vectorizer.fit(examples).transform(features)
    for pair in dict(data.pairs()).items():
        labels = data.labels[:, pair[0]]
        model = client.train(examples, data.labels[:EXAMPLES, pair], task="review")
        scores, rivals = client.score(data.documents, model), list(quantifiers(features, labels))
        # Vouched for: only the shares change, and the intervals are those of that assumption.
        card = replace(scores.card, sha256="", input=None)
        for prior in PRIORS:
            rows = draw(labels, prior, random)
            truth = labels[rows].mean()
            ours = client.estimate_priors(Scores(scores.posteriors[rows], card))
            yield OURS, prior, abs(ours.estimate[0] - truth)
            for method, quantifier, posteriors in rivals:
                yield method, prior, abs(quantifier.aggregate(posteriors[rows])[1] - truth)
            yield COVERED, prior, ours.lower[0] <= truth <= ours.upper[0]
            yield WIDTH, prior, ours.upper[0] - ours.lower[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1, 2])
    splits, passed = parser.parse_args().splits, True
    with local_server() as address, Client(address) as client:
        for name in REVIEW_SETS:
            results: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))
            for split in splits:
                for what, prior, value in measure(client, name, split):
                    results[what][prior].append(value)
            means = {what: np.mean(list(row.values()), axis=1) for what, row in results.items()}
            print(f"\n{name}: {len(results[OURS][PRIORS[0]])} collections at each prior")
            print(f"{'absolute error, points':24}", *(f"{p:6.1%}" for p in PRIORS), "  mean")
            for what, row in means.items():
                print(f"{what:24}", *(f"{100 * value:6.2f}" for value in (*row, row.mean())))
            coverage, _ = means.pop(COVERED).mean(), means.pop(WIDTH)
            passed &= coverage >= 0.9 and min(means, key=lambda what: means[what].mean()) == OURS
    sys.exit(int(not passed))


if __name__ == "__main__":
    main()
