"""How often the single calls take a model's examples for a random sample of the collection.

uv run python -m benchmarks.evidence
"""

from collections import defaultdict

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import datasets
from reviewrank import Client
from reviewrank_service.rpc.server import local_server

SPLIT, DOCUMENTS, PAIRS = 1, 3000, 8


def review_samples(name, random):
    """Each as (how they were chosen, the set, its labels, its rows with the examples first)."""
    data = datasets.load(name, SPLIT)
    size, pairs = min(DOCUMENTS, len(data.labels)), data.pairs()
    vectors = data.take(np.arange(size))
    if isinstance(vectors, list):
        vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(vectors)
    for pair in random.permutation(pairs)[:PAIRS]:
        labels = data.labels[:, pair]
        known = random.choice(np.flatnonzero(labels[:size, 0]), 2)
        likeness = np.asarray(vectors @ vectors[known].sum(axis=0).T).ravel()
        yield "Review, random", data, labels, random.permutation(size)
        yield "Review, search hits", data, labels, np.argsort(-likeness)


def coding_samples(name, random):
    data = datasets.load(name, SPLIT)
    size = min(DOCUMENTS, len(data.labels))
    labels = data.labels[:, np.argsort(-data.labels.sum(axis=0))[:30]]
    for _ in range(2):
        yield "Coding, random", data, labels, random.permutation(size)
    yield (
        "Coding, the shortest answers",
        data,
        labels,
        np.argsort(list(map(len, data.documents[:size]))),
    )


def main():
    random, passed = np.random.default_rng(SPLIT), defaultdict(lambda: defaultdict(list))
    sets = [(review_samples, name) for name in (*datasets.REVIEW_SETS, "enron_mail")]
    sets += [(coding_samples, name) for name in datasets.CODING_SETS]
    with local_server() as address, Client(address) as client:
        for samples, name in dict.fromkeys(sets):
            for how, data, labels, rows in samples(name, random):
                for count in (50, 300):
                    task, examples = how.split(",")[0].lower(), rows[:count]
                    model = client.train(data.take(examples), labels[examples], task=task)
                    priors = client.estimate_priors(client.score(data.take(rows[count:]), model))
                    passed[how][count].append(priors.evidence == "examples")
    print("| Examples | 50 | 300 |\n|---|--:|--:|")
    for how, row in passed.items():
        print(
            "|", how, "|", " | ".join(f"{sum(cell)} of {len(cell)}" for cell in row.values()), "|"
        )


if __name__ == "__main__":
    main()
