"""How often a table marks a difference that is not there, and one that is.

    python -m benchmarks.study.differences [--split 1]

Real answers are put in synthetic groups. Twenty groupings of three are drawn at random, so any mark
is false. In five groupings of two, one common code is made twice as frequent in the first group.
"""

import argparse

import numpy as np

from benchmarks import datasets
from reviewrank import Client, Grouping, StudyJob
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.rounds import Judgments, RoundCollection
from reviewrank_service.rpc.server import local_server

EXAMPLES, ANSWERS, RANDOM = 500, 1500, 20


def trial(client, dataset, split):
    """Random groupings with a mark, true differences marked, and intervals that cover."""
    random, truth = np.random.default_rng(split), dataset.labels[:ANSWERS]
    shares = truth.mean(axis=0)
    codes = np.argsort(-shares * (shares < 0.5), kind="stable")[:5]
    common = shares[codes]
    in_second = np.where(truth[:, codes], 1 / 3, (0.5 - common / 3) / (1 - common))
    planted = random.random(in_second.shape) < in_second
    groups = np.column_stack([planted, random.integers(3, size=(ANSWERS, RANDOM))])
    sizes = [2] * len(codes) + [3] * RANDOM
    examples = np.arange(ANSWERS, ANSWERS + EXAMPLES)
    request = CodingRoundRequest(
        RoundCollection(dataset.documents[:ANSWERS], dataset.take(examples)),
        Judgments(examples, dataset.labels[examples].astype(np.int8), tuple(dataset.names)),
        study=StudyJob(
            groupings=tuple(Grouping(str(n), tuple("abc"[:size])) for n, size in enumerate(sizes)),
            groups=groups,
        ),
    )
    table = client.coding_round(request).study.crosstab
    marked = table.groupings[table.higher_columns]
    marks = set(
        zip(marked, table.difference_names, table.groups[table.higher_columns], strict=True)
    )
    found = sum((grouping, code, 0) in marks for grouping, code in enumerate(codes))

    # The whole set stands for the population, of which a random group is a sample.
    columns, population = table.groupings >= len(codes), dataset.labels.mean(axis=0)
    counts = table.bases[columns, None] * population
    covers = (table.population_lower[columns] <= counts) & (
        counts <= table.population_upper[columns]
    )
    return len(set(marked[marked >= len(codes)])), found, covers[:, population >= 0.02].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", type=int, default=1)
    split = parser.parse_args().split
    with local_server() as address, Client(address) as client:
        for name in datasets.CODING_SETS:
            false, found, covered = trial(client, datasets.load(name, split), split)
            print(
                f"{name}: false marks in {false} of {RANDOM} tables; {found} of 5 true differences "
                f"marked; the population's share covered for {covered:.0%} of codes of 2% or more"
            )


if __name__ == "__main__":
    main()
