"""Users' scikit-learn classifiers, saved with joblib. Loading one runs the code in its file."""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank.values.models import REVIEW_LABELS, ModelCard
from reviewrank_service.errors import InvalidInput, Unsupported
from reviewrank_service.models.model import Encoder, Model
from reviewrank_service.models.storage.classes import (
    FIELD,
    affirmed_class,
    class_order,
    positive_class,
)

_DESCRIBED = ("labels", "training_priors", "positive_classes")


@dataclass(frozen=True, eq=False)
class Estimators:
    """Classifiers side by side. Each has one or more outputs, and each output has classes."""

    estimators: tuple[Any, ...]
    # For each label: its output, and the position of its class there (None: it never holds).
    columns: tuple[tuple[int, int | None], ...]

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        rows = documents.rows
        features: Any
        if isinstance(rows, Strings):
            features = list(rows)
        else:
            features = (rows.to_scipy() if isinstance(rows, SparseRows) else rows).astype(float)
        outputs = [part for each in self.estimators for part in _probabilities(each, features)]
        never = np.zeros(len(documents))
        columns = [never if at is None else outputs[output][:, at] for output, at in self.columns]
        return np.column_stack(columns).astype(np.float32)


def load_estimators(
    path: Path,
    labels: Sequence[str] = (),
    training_priors: Sequence[float] = (),
    positive_classes: Sequence[str] = (),
) -> Model:
    """A classifier, a pipeline, or a dict of binary ones by label.

    `positive_classes` has one class for all labels, or one for each. What the arguments leave out
    comes from a JSON file of the same name, if there is one.
    """
    content, sidecar = path.read_bytes(), path.with_suffix(".json")
    described = sidecar.read_bytes() if sidecar.exists() else b"{}"
    description = _description(described, sidecar.name)
    try:
        saved = joblib.load(io.BytesIO(content))
    except Exception as error:
        raise InvalidInput(FIELD, f"cannot be loaded: {error!r}") from error
    if isinstance(saved, dict) and saved.keys() == set(REVIEW_LABELS):
        saved = {label: saved[label] for label in REVIEW_LABELS}
    estimators = tuple(saved.values()) if isinstance(saved, dict) else (saved,)
    for estimator in estimators:
        if not hasattr(estimator, "predict_proba"):
            cause = f"a {type(estimator).__name__} gives no probabilities"
            raise Unsupported(FIELD, f"{cause}; fit it inside CalibratedClassifierCV")
    keys = list(map(str, saved)) if isinstance(saved, dict) else []
    names = list(map(str, labels or description.get("labels") or keys))
    if names != keys and sorted(names) == sorted(keys):
        raise Unsupported(FIELD, f"its labels are {', '.join(keys)}, in that order")
    named = list(map(str, positive_classes or description.get("positive_classes", ())))
    outputs = [classes for estimator in estimators for classes in _outputs(estimator)]
    exclusive = len(outputs) == 1 and len(outputs[0]) > 2
    columns = _exclusive(outputs[0], names, named) if exclusive else _binary(outputs, names, named)
    width = int(getattr(estimators[0], "n_features_in_", 0))
    card = ModelCard(
        labels=tuple(label for label, _, _ in columns),
        exclusive=exclusive,
        training_priors=tuple(
            map(float, training_priors or description.get("training_priors", ()))
        ),
        input="text" if not width else "sparse" if _takes_sparse(estimators, width) else "dense",
        width=width,
        sha256=hashlib.sha256(content + described).hexdigest(),
    )
    return Model(card, Estimators(estimators, tuple(column[1:] for column in columns)))


def is_multiclass(estimator: Any) -> bool:
    return not _is_multilabel(estimator) and len(estimator.classes_) > 2


def _description(content: bytes, name: str) -> dict[str, list[Any]]:
    try:
        description = dict(json.loads(content))
    except (TypeError, ValueError) as error:
        raise InvalidInput(FIELD, f"{name} is not a JSON object: {error}") from error
    for key, value in description.items():
        if key not in _DESCRIBED or not isinstance(value, list):
            cause = f"{name} has {key!r}, but takes a list for each of {', '.join(_DESCRIBED)}"
            raise InvalidInput(FIELD, cause)
    return description


# A label, its output, and the position of its class there.
_Column = tuple[str, int, int | None]


def _exclusive(classes: list[Any], labels: list[str], named: list[str]) -> list[_Column]:
    if named:
        raise Unsupported(FIELD, f"its {len(classes)} classes are all labels, so none is positive")
    labels = labels or list(map(str, classes))
    return [(label, 0, at) for label, at in zip(labels, class_order(classes, labels), strict=True)]


def _binary(outputs: list[list[Any]], labels: list[str], named: list[str]) -> list[_Column]:
    count = len(outputs)
    if len(labels) not in (0, count):
        raise Unsupported(FIELD, f"there are {len(labels)} labels for {count} outputs")
    if len(named) not in (0, 1, count):
        raise Unsupported(FIELD, f"there are {len(named)} positive classes for {count} outputs")
    if not labels and count > 1:
        labels = list(REVIEW_LABELS) if count == 2 else list(map(str, range(count)))
    columns = []
    for output, classes in enumerate(outputs):
        label = labels[output] if labels else affirmed_class(classes)
        at = positive_class(classes, label, named[output % len(named)] if named else None)
        columns.append((labels[output] if labels else str(classes[at or 0]), output, at))
    return columns


def _classifier(estimator: Any) -> Any:
    """Inside any pipelines and searches."""
    if hasattr(estimator, "steps"):
        return _classifier(estimator.steps[-1][1])
    best = getattr(estimator, "best_estimator_", None)
    return estimator if best is None else _classifier(best)


def _is_multilabel(estimator: Any) -> bool:
    classifier = _classifier(estimator)
    # A network that was fitted to a table of labels says so only by its last layer.
    sigmoids = (
        getattr(classifier, "out_activation_", "") == "logistic" and classifier.n_outputs_ > 1
    )
    listed = isinstance(estimator.classes_, list)
    return bool(listed or sigmoids or getattr(classifier, "multilabel_", False))


def _outputs(estimator: Any) -> list[list[Any]]:
    """The classes of each output."""
    if not _is_multilabel(estimator):
        return [estimator.classes_.tolist()]
    if not isinstance(estimator.classes_, list):
        return [[0, 1] for _ in estimator.classes_]
    # A ClassifierChain lists classes in the order of its chain.
    order = getattr(_classifier(estimator), "order_", range(len(estimator.classes_)))
    return [estimator.classes_[link].tolist() for link in np.argsort(order)]


def _probabilities(estimator: Any, features: Any) -> list[Any]:
    """Documents by classes, for each output."""
    probabilities = estimator.predict_proba(features)
    if isinstance(probabilities, list):
        return probabilities
    if _is_multilabel(estimator):
        return [np.column_stack([1 - column, column]) for column in probabilities.T]
    return [probabilities]


def _takes_sparse(estimators: Sequence[Any], width: int) -> bool:
    from scipy.sparse import csr_matrix

    try:
        for estimator in estimators:
            estimator.predict_proba(csr_matrix((1, width)))
    except (TypeError, ValueError):
        return False
    return True
