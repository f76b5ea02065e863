"""Small synthetic collections in each of the three forms."""

import numpy as np
from scipy import sparse

FORMS = ("text", "sparse", "dense")


def collection(form, rows, labels=2, seed=0):
    """Documents and their labels. Each label makes five of the 60 words more likely."""
    random = np.random.default_rng(seed)
    truth = random.random((rows, labels)) < 0.3
    rates = np.full((rows, 60), 0.2)
    rates[:, : 5 * labels] += 0.8 * np.repeat(truth, 5, axis=1)
    counts = random.poisson(rates)
    counts[:, -1] += 1
    if form == "text":
        words = np.array([f"word{column}" for column in range(60)])
        return [" ".join(np.repeat(words, row)) for row in counts], truth
    features = counts.astype(np.float32)
    return (sparse.csr_matrix(features) if form == "sparse" else features), truth
