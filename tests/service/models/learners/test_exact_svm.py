from contextvars import copy_context
from itertools import count

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from reviewrank_service.models.learners.exact_svm import fit_svms
from reviewrank_service.parallel import Abandoned, still_wanted
from tests.synthetic import collection


@pytest.mark.parametrize("form", ["sparse", "dense"])
def test_each_model_is_scikit_learns(form):
    features, labels = collection(form, 300)
    features, labels = features.astype(float), labels[:, 0]
    taught = np.column_stack([np.arange(300) % 3 > 0, np.ones(300, bool), labels, ~labels])
    svms = fit_svms(features, labels, taught, cost=0.5)
    for rows, svm in zip(taught.T[:2], svms.T[:2], strict=True):
        theirs = LinearSVC(C=0.5, tol=1e-9).fit(features[rows], labels[rows])
        np.testing.assert_allclose(svm, np.append(theirs.coef_, theirs.intercept_), atol=0.01)
    assert not svms[:-1, 2:].any()
    assert svms[-1, 2:].tolist() == [1, -1]


def test_a_cancelled_call_stops_within_one_fit():
    features, labels = collection("dense", 300)
    context, checks = copy_context(), count()
    context.run(still_wanted.set, lambda: next(checks) < 10)
    with pytest.raises(Abandoned):
        context.run(fit_svms, features.astype(float), labels[:, 0], np.ones((300, 1), bool), 1.0)
