"""Turning a linear scikit-learn classifier into a model file with the same predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Strings
from reviewrank_service.errors import Unsupported
from reviewrank_service.limits import Limits
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import LONGEST_NGRAM, Tokenizer
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.logistic import Link, Logistic
from reviewrank_service.models.model import Model
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.models.storage.classes import FIELD
from reviewrank_service.models.storage.estimators import Estimators, is_multiclass, load_estimators
from reviewrank_service.models.storage.trial import random_rows, random_texts, reaching_rows

_SHORTEST_WORD = {r"\b\w\w+\b": 2, r"\w\w+": 2, r"\b\w+\b": 1, r"\w+": 1}
_TOLERANCE = 1e-4
_WEIGHTING = ("binary", "sublinear_tf", "norm", "lowercase")


@dataclass(frozen=True)
class _Logits:
    """`weights` is features by members by labels, and `bias` is members by labels."""

    weights: Floats
    bias: Floats
    link: Link = "sigmoid"
    vectorizer: TfIdf | None = None
    # The vocabulary's terms, from which the trial makes texts.
    words: Sequence[str] = ()
    # Equal for two vectorizers that weigh the same terms alike.
    weighting: tuple[Any, ...] = ()

    def scorer(self) -> Logistic:
        weights = self.weights.reshape(len(self.weights), -1).astype(np.float32)
        linear = Linear(weights, self.bias.ravel().astype(np.float32), self.vectorizer)
        return Logistic(linear, self.link, len(self.bias))


def import_estimators(
    path: Path,
    labels: Sequence[str] = (),
    training_priors: Sequence[float] = (),
    positive_classes: Sequence[str] = (),
) -> Model:
    """What `load_estimators` loads, as data alone. Refused unless a trial finds the two equal."""
    original = load_estimators(path, labels, training_priors, positive_classes)
    assert isinstance(original.scorer, Estimators)
    logits = _side_by_side([_logits(estimator) for estimator in original.scorer.estimators])
    if original.card.exclusive:
        order = [at or 0 for _, at in original.scorer.columns]
        logits = replace(logits, weights=logits.weights[..., order], bias=logits.bias[..., order])
    else:
        # scikit-learn's score is that of the class which sorts last.
        signs = np.array([1 if at else -1 for _, at in original.scorer.columns])
        logits = replace(logits, weights=logits.weights * signs, bias=logits.bias * signs)
    scorer = logits.scorer()
    imported = Model(original.card, scorer)
    served = [ServedModel.tried(model, {}, Limits()) for model in (imported, original)]
    if logits.words:
        trials = [random_texts(logits.words)]
    else:
        trials = [random_rows(len(logits.weights)), reaching_rows(scorer.linear)]
    for trial in trials:
        _check_equal(*(model.score(trial, FIELD).posteriors for model in served))
    return imported


def _logits(estimator: Any) -> _Logits:
    if isinstance(estimator, Pipeline):
        return _after([step for _, step in estimator.steps[:-1]], _logits(estimator[-1]))
    if isinstance(estimator, OneVsRestClassifier | MultiOutputClassifier):
        logits = _side_by_side([_logits(part) for part in estimator.estimators_])
        return replace(logits, link="normalised" if is_multiclass(estimator) else "sigmoid")
    if isinstance(estimator, CalibratedClassifierCV) and estimator.method == "sigmoid":
        members = [_calibrated(member) for member in estimator.calibrated_classifiers_]
        logits = _joined(members, axis=-2)
        return replace(logits, link="normalised" if is_multiclass(estimator) else "sigmoid")
    if isinstance(estimator, LogisticRegression | SGDClassifier):
        several: Link = "softmax" if isinstance(estimator, LogisticRegression) else "normalised"
        link = several if is_multiclass(estimator) else "sigmoid"
        logits = replace(_decisions(estimator), link=link)
        # Tried alone as well, since no text can be written to have a given score.
        scorer = logits.scorer()
        trial = reaching_rows(scorer.linear)
        assert trial.sparse is not None
        theirs = estimator.predict_proba(trial.sparse.to_scipy().astype(float))
        _check_equal(scorer.posteriors(trial, None), theirs[:, -logits.bias.size :])
        return logits
    raise _refusal(f"this {type(estimator).__name__} is not a sigmoid of linear scores")


def _decisions(estimator: Any) -> _Logits:
    """The raw scores of a linear classifier."""
    if isinstance(estimator, Pipeline):
        return _after([step for _, step in estimator.steps[:-1]], _decisions(estimator[-1]))
    if not hasattr(estimator, "coef_"):
        raise _refusal(f"this {type(estimator).__name__} is not linear")
    weights = estimator.coef_.toarray() if sparse.issparse(estimator.coef_) else estimator.coef_
    weights = np.atleast_2d(weights).T[:, None, :]
    return _Logits(weights, np.broadcast_to(estimator.intercept_, weights.shape[1:]))


def _calibrated(member: Any) -> _Logits:
    scores = _decisions(member.estimator)
    slopes, offsets = -np.array([(sigmoid.a_, sigmoid.b_) for sigmoid in member.calibrators]).T
    return replace(scores, weights=scores.weights * slopes, bias=scores.bias * slopes + offsets)


def _after(steps: list[Any], logits: _Logits) -> _Logits:
    """Fold a pipeline's earlier steps into `logits`."""
    kinds = [type(step) for step in steps]
    if not steps:
        return logits
    if kinds[-1] is StandardScaler:
        scaler = steps[-1]
        weights = logits.weights / (scaler.scale_[:, None, None] if scaler.with_std else 1)
        shift = np.tensordot(scaler.mean_, weights, 1) if scaler.with_mean else 0
        return _after(steps[:-1], replace(logits, weights=weights, bias=logits.bias - shift))
    if kinds in ([TfidfVectorizer], [CountVectorizer], [CountVectorizer, TfidfTransformer]):
        words = steps[0].get_feature_names_out().tolist()
        vectorizer = _vectorizer(steps[0], steps[-1], words)
        settings = steps[0].get_params() | steps[-1].get_params()
        weighting = (vectorizer.idf.tobytes(), *(settings.get(name) or None for name in _WEIGHTING))
        return replace(logits, vectorizer=vectorizer, words=words, weighting=weighting)
    raise _refusal(f"the step {kinds[-1].__name__} is not supported")


def _vectorizer(counter: Any, weigher: Any, words: list[str]) -> TfIdf:
    shortest_word = _SHORTEST_WORD.get((counter.token_pattern or "").removeprefix("(?u)"))
    norm = getattr(weigher, "norm", None)
    plain = {
        "analyzer": counter.analyzer == "word",
        "tokenizer": counter.tokenizer is None,
        "preprocessor": counter.preprocessor is None,
        "strip_accents": counter.strip_accents is None,
        "token_pattern": shortest_word is not None,
        "ngram_range": counter.ngram_range[1] <= LONGEST_NGRAM,
        "stop_words with n-grams": not counter.stop_words or counter.ngram_range[1] == 1,
        "norm": norm in ("l2", None),
    }
    if unusual := [name for name, is_plain in plain.items() if not is_plain]:
        raise _refusal(f"the vectorizer's {unusual[0]} is not supported")
    terms = Tokenizer(counter.ngram_range, (0, 0), "regex", counter.lowercase, shortest_word or 1)
    # A term's own hash is that of the longest run of words that ends with its last word.
    runs = replace(terms, words=(1, counter.ngram_range[1]), fold_case=False)
    hashes, offsets = runs.hashes(Strings.of(words))
    if not np.diff(offsets).all():
        raise _refusal("the vocabulary has terms that are not words")
    keys = hashes[offsets[1:] - np.array([word.count(" ") + 1 for word in words], np.int64)]
    idf = weigher.idf_ if getattr(weigher, "use_idf", False) else np.ones(len(words))
    sublinear = getattr(weigher, "sublinear_tf", False)
    return TfIdf(
        terms,
        keys,
        idf.astype(np.float32),
        "binary" if counter.binary else "log" if sublinear else "count",
        unit_length=norm == "l2",
    )


def _side_by_side(parts: list[_Logits]) -> _Logits:
    return _joined(parts, axis=-1)


def _joined(parts: list[_Logits], axis: int) -> _Logits:
    first = parts[0]
    for part in parts[1:]:
        same_terms = (part.words, part.weighting) == (first.words, first.weighting)
        if not same_terms or part.weights.shape != first.weights.shape:
            raise _refusal("its parts do not share one set of features")
    weights = np.concatenate([part.weights for part in parts], axis)
    return replace(first, weights=weights, bias=np.concatenate([part.bias for part in parts], axis))


def _check_equal(ours: Floats, theirs: Floats) -> None:
    if not np.allclose(ours, theirs, rtol=0, atol=_TOLERANCE):
        raise _refusal("its predictions cannot be reproduced")


def _refusal(cause: str) -> Unsupported:
    return Unsupported(FIELD, f"cannot be imported: {cause}. Serve it with --trust-joblib instead")
