"""Real documents, repeated to the size that a measurement needs."""

import functools
import os

import numpy as np

from benchmarks import datasets

EXAMPLES = 2000


def scaled(rows):
    """BENCHMARK_SCALE=0.01 makes a quick trial, whose figures are not those of the rows' names."""
    return max(min(rows, 1000), round(rows * float(os.environ.get("BENCHMARK_SCALE", 1))))


@functools.cache
def review_set(name):
    """Documents, and the labels of the set's first pair of topics."""
    dataset = datasets.load(name, 0)
    documents = dataset.documents
    if not isinstance(documents, list):
        documents = documents.astype(np.float32)
    return documents, dataset.labels[:, list(dataset.pairs()[0])]


@functools.cache
def coding_set(name, codes):
    """Answers, and their labels for the commonest codes."""
    dataset = datasets.load(name, 0)
    shares = dataset.labels.mean(axis=0)
    commonest = np.argsort(-np.where(shares < 0.99, shares, 0), kind="stable")[:codes]
    return dataset.documents, dataset.labels[:, commonest]


def repeated(documents, rows):
    if isinstance(documents, list):
        # Numbered, so that they are not duplicates.
        return [f"{documents[row % len(documents)]} {row}" for row in range(rows)]
    return documents[np.arange(rows) % documents.shape[0]]


def jittered(posteriors, rows):
    """Repeated with a little noise, so that ties do not make sorting easy."""
    noise = np.random.default_rng(0).random((rows, 1), np.float32)
    return repeated(posteriors, rows) * (1 - noise / 100)
