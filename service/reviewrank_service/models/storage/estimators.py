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

FIELD = "estimator"


@dataclass(frozen=True, eq=False)
class Estimators:
    """The posteriors of each estimator, side by side."""

    estimators: tuple[Any, ...]

    def posteriors(self, documents: Documents, encoder: Encoder | None) -> NDArray[np.float32]:
        rows = documents.rows
        features: Any
        if isinstance(rows, Strings):
            features = list(rows)
        else:
            features = (rows.to_scipy() if isinstance(rows, SparseRows) else rows).astype(float)
        columns = [_probabilities(estimator, features) for estimator in self.estimators]
        return np.column_stack(columns).astype(np.float32)


def load_estimators(
    path: Path, labels: Sequence[str] = (), training_priors: Sequence[float] = ()
) -> Model:
    """A classifier, a pipeline, or a dict of binary ones by label.

    What the arguments leave out comes from a JSON file of the same name, if there is one.
    """
    content, sidecar = path.read_bytes(), path.with_suffix(".json")
    described = sidecar.read_bytes() if sidecar.exists() else b"{}"
    try:
        description = json.loads(described)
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
    exclusive = len(estimators) == 1 and is_multiclass(estimators[0])
    width = int(getattr(estimators[0], "n_features_in_", 0))
    if not (names := labels or description.get("labels")):
        names = list(saved) if isinstance(saved, dict) else _default_labels(saved)
    card = ModelCard(
        labels=tuple(map(str, names)),
        exclusive=exclusive,
        training_priors=tuple(
            map(float, training_priors or description.get("training_priors", ()))
        ),
        input="text" if not width else "sparse" if _takes_sparse(estimators, width) else "dense",
        width=width,
        sha256=hashlib.sha256(content + described).hexdigest(),
    )
    return Model(card, Estimators(estimators))


def is_multilabel(estimator: Any) -> bool:
    classifier = estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator
    return isinstance(estimator.classes_, list) or getattr(classifier, "multilabel_", False)


def is_multiclass(estimator: Any) -> bool:
    return not is_multilabel(estimator) and len(estimator.classes_) > 2


def _default_labels(estimator: Any) -> Sequence[Any]:
    if is_multilabel(estimator):
        return REVIEW_LABELS if len(estimator.classes_) == 2 else range(len(estimator.classes_))
    classes: Sequence[Any] = estimator.classes_.tolist()
    return classes if len(classes) > 2 else classes[1:]


def _probabilities(estimator: Any, features: Any) -> Any:
    probabilities = estimator.predict_proba(features)
    if isinstance(probabilities, list):
        outputs = zip(probabilities, estimator.classes_, strict=True)
        return np.column_stack([output @ (classes == 1) for output, classes in outputs])
    if is_multilabel(estimator) or is_multiclass(estimator):
        return probabilities
    return probabilities[:, 1]


def _takes_sparse(estimators: Sequence[Any], width: int) -> bool:
    from scipy.sparse import csr_matrix

    try:
        for estimator in estimators:
            estimator.predict_proba(csr_matrix((1, width)))
    except (TypeError, ValueError):
        return False
    return True
