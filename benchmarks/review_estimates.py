"""How far a review's expected total cost is from what it goes on to cost, on the public sets.

    python -m benchmarks.review_estimates [--splits 0 1 2] [--pairs 10] [--costs cs1]

A pair of topics stands in for responsive and privileged, and the reviewer is faultless. Exits with
1 if, summed over a set's pairs, the estimate is out by more than 15%: at the start for a model
trained once, and at the end, when people stop on the strength of it, for one that learns.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from benchmarks.datasets import REVIEW_SETS, load
from reviewrank import Client, Costs
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_service.replay.review import Outcome
from reviewrank_service.rpc.server import local_server

EXAMPLES = 2000


def replay(
    client: Client, name: str, split: int, costs: Costs, learn: bool
) -> Iterator[tuple[float, float, float]]:
    """For each pair: the expected total cost at the start and at the end, and the realised."""
    data = load(name, split)
    examples, collection = map(data.take, np.split(np.arange(len(data.labels)), [EXAMPLES]))
    for pair in np.random.default_rng(split).permutation(data.pairs()):
        known, truth = np.split(data.labels[:, pair].T, [EXAMPLES], axis=1)
        if known.sum(axis=1).min() < 5:
            continue
        review = client.start_review(examples, *known, collection, costs=costs, learn=learn)
        at_start = review.result().plan.totals.expected_cost
        while (batch := review.next_batch()) is not None:
            review.record(batch, truth[REVIEW_LABELS.index(batch.question), batch.rows])
        plan = review.result().plan
        realised = Outcome.of_plan(plan, truth.T, costs).cost
        yield at_start, plan.totals.expected_cost, realised


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--pairs", type=int, default=10)
    parser.add_argument("--costs", type=Costs.preset, default="cs1")
    options, passed = parser.parse_args(), True
    print("Expected over realised cost: of the sums (and a pair's mean absolute error)")
    with local_server() as address, Client(address) as client:
        for learn, name in product((False, True), REVIEW_SETS):
            runs = (replay(client, name, split, options.costs, learn) for split in options.splits)
            *expected, realised = np.array([p for r in runs for p in islice(r, options.pairs)]).T
            start, end = np.sum(expected, axis=1) / realised.sum()
            start_error, end_error = abs(expected / realised - 1).mean(axis=1)
            print(
                f"{name}, {'learning' if learn else 'trained once'}: "
                f"at the start {start:.2f} ({start_error:.0%}), "
                f"at the end {end:.2f} ({end_error:.0%})",
                flush=True,
            )
            passed &= abs((end if learn else start) - 1) <= 0.15
    sys.exit(int(not passed))


if __name__ == "__main__":
    main()
