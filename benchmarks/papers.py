"""Repeats both papers' experiments on the public sets, with the code behind `reviewrank simulate`.

    python -m benchmarks.papers review [--set reuters21578] [--examples 20000]
    python -m benchmarks.papers coding

A pair of topics stands for responsive and privileged. The sets are those of docs/data.md.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from joblib import Memory

from benchmarks import datasets
from reviewrank import Client, Costs, InspectionJob
from reviewrank.values.arrays import Floats
from reviewrank.values.inspection import Average
from reviewrank_cli.progress import progress
from reviewrank_cli.simulation import coding, review
from reviewrank_cli.simulation.tables import Column, Comparison, coding_comparison
from reviewrank_cli.simulation.trial import Method, Trial, default_method
from reviewrank_cli.wording import amount, count, percent
from reviewrank_service.decisions.coding.measure import Contingency
from reviewrank_service.replay.coding import (
    error_reduction,
    expected_normalised_error_reduction,
)
from reviewrank_service.replay.review import Outcome
from reviewrank_service.rpc.server import local_server

COSTS = Costs.preset("cs1")
# The shares of non-responsive examples to remove, as Molinari (2019) does to make drift.
DRIFTS = (0.0, 0.8)
CODING_EXAMPLES, ANSWERS = 700, 2000
EXPECTED_DEPTHS = (0.05, 0.1, 0.2)
# For each value of --default: whether each of its runs learns.
LEARNING = {"none": (), "fixed": (False,), "both": (True, False)}

load = cache(datasets.load)
decimals = "{:.3f}".format


def review_trial(name: str, split: int, size: int, pair: tuple[int, int], drift: float) -> Trial:
    data = load(name, split)
    labels = data.labels[:, pair].astype(np.int8)
    kept = (labels[:size, 0] == 1) | (np.random.default_rng(pair).random(size) >= drift)
    return Trial.of(data.documents, labels, np.flatnonzero(kept), np.arange(size, len(labels)))


def published_review(client: Client, *design: Any) -> tuple[dict[Method, Outcome], Floats]:
    """Also the errors of priors and of posteriors, each before and after EMQ."""
    trial = review_trial(*design)
    scores, priors = review.published_scores(client, trial)
    moved = priors.adjusted_posteriors
    errors = [
        np.abs(priors.training - trial.truth.mean(axis=0)).mean(),
        np.abs(priors.emq - trial.truth.mean(axis=0)).mean(),
        np.abs(scores.posteriors - trial.truth).mean(),
        np.abs((scores.posteriors if moved is None else moved) - trial.truth).mean(),
    ]
    return review.published_outcomes(scores, priors, trial.truth, COSTS), np.array(errors)


def repeat_review(client: Client, options: argparse.Namespace, cached: Callable[..., Any]) -> None:
    pairs = load(options.set, options.split).pairs()[:: options.every]
    for drift in DRIFTS:
        runs, errors = [], []
        for pair in progress(pairs, "Replaying", "pairs"):
            design = options.set, options.split, options.examples, pair, drift
            outcomes, error = cached(published_review)(client, *design)
            ours = {
                default_method(learn): review.default_outcome(
                    client, review_trial(*design), COSTS, learn=learn
                )
                for learn in LEARNING[options.default]
            }
            runs.append(ours | outcomes)
            errors.append(error)
        title = f"{options.set}, {len(pairs)} pairs, {drift:.0%} of non-responsive examples removed"
        show(title, mean_costs(runs))
        plain, adjusted = (
            np.array([run[method].cost for run in runs])
            for method in (review.MINECORE, review.MINECORE_EMQ)
        )
        prior, emq_prior, posterior, emq_posterior = np.mean(errors, axis=0)
        print(
            f"  EMQ: mean cost without over cost with {np.mean(plain / adjusted):.3f}; "
            f"dearer on {np.mean(adjusted > plain):.0%} of pairs; "
            f"prior error {prior:.4f} to {emq_prior:.4f}; "
            f"soft accuracy {1 - posterior:.4f} to {1 - emq_posterior:.4f}"
        )


def mean_costs(runs: Sequence[Mapping[Method, Outcome]]) -> Comparison:
    def each(figure: Callable[[Outcome], float]) -> Floats:
        return np.array([[figure(outcome) for outcome in run.values()] for run in runs])

    methods, costs = list(runs[0]), each(lambda outcome: outcome.cost)
    minecore = costs[:, [methods.index(review.MINECORE)]]
    reviews = each(lambda outcome: outcome.responsiveness_reviews + outcome.privilege_reviews)
    columns = [
        Column("mean cost", costs.mean(axis=0).tolist(), amount),
        Column("x MINECORE", (costs.sum(axis=0) / minecore.sum()).tolist(), decimals),
        Column("cheaper on", (costs < minecore).mean(axis=0).tolist(), percent),
        Column("reviews", reviews.mean(axis=0).tolist(), count),
    ]
    return Comparison(methods, columns, ())


def coding_trial(name: str, split: int) -> Trial:
    """Without codes that no example has, or that nearly every answer has."""
    data = load(name, split)
    size = min(CODING_EXAMPLES, len(data.labels) // 2)
    labels = data.labels[:, data.labels[:size].any(axis=0) & (data.labels.mean(axis=0) < 0.99)]
    rows = np.arange(min(len(labels), size + ANSWERS))
    return Trial.of(data.documents, labels.astype(np.int8), rows[:size], rows[size:])


def published_coder(client: Client, name: str, split: int) -> coding.PublishedCoder:
    return coding.PublishedCoder.of(client, coding_trial(name, split))


def code_by_code(client: Client, name: str, split: int) -> Comparison:
    """The paper's protocol: each code is ranked for alone. One without errors has no ER."""
    coder, truth = published_coder(client, name, split), coding_trial(name, split).truth
    tables = []
    for code in np.flatnonzero((coder.assigned != truth).any(axis=0))[:, None]:
        alone = coding.PublishedCoder(
            coder.assigned[:, code],
            coder.posteriors[:, code],
            Contingency(*coder.validated.cells[:, code]),
        )
        curves = alone.curves(truth[:, code], InspectionJob())
        columns = [
            Column(
                f"ENER({depth:.2f})",
                [expected_normalised_error_reduction(curve, depth) for curve in curves.values()],
                decimals,
            )
            for depth in EXPECTED_DEPTHS
        ]
        reduced = [coding.at_depth(error_reduction(curve), 0.2) for curve in curves.values()]
        tables.append(
            Comparison(list(curves), [*columns, Column("ER at 20%", reduced, decimals)], ())
        )
    return mean_of(tables)


def repeat_coding(client: Client, options: argparse.Namespace, cached: Callable[..., Any]) -> None:
    names, split = datasets.CODING_SETS, options.split
    by_set = [cached(code_by_code)(client, name, split) for name in names]
    show("Each code alone: mean over codes, then over sets", mean_of(by_set))
    averages: tuple[Average, ...] = ("macro", "micro")
    for average in averages:
        job, by_set = InspectionJob(average=average), []
        for name in progress(names, "Replaying", "sets"):
            trial = coding_trial(name, split)
            curves = {
                default_method(learn): coding.default_curve(client, trial, job, learn=learn)
                for learn in LEARNING[options.default]
            } | cached(published_coder)(client, name, split).curves(trial.truth, job)
            by_set.append(coding_comparison(curves, average))
        show(f"The whole frame, {average} F1: mean over sets", mean_of(by_set))


def mean_of(tables: Sequence[Comparison]) -> Comparison:
    means = np.mean([[column.values for column in table.columns] for table in tables], axis=0)
    columns = zip(tables[0].columns, means.tolist(), strict=True)
    return Comparison(
        tables[0].methods, [Column(old.name, mean, old.written) for old, mean in columns], ()
    )


def show(title: str, table: Comparison) -> None:
    print(f"\n{title}\n{table.text}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=("review", "coding"))
    parser.add_argument("--split", type=int, default=0, help="another shuffle of the same sets")
    parser.add_argument(
        "--default",
        choices=LEARNING,
        default="fixed",
        help="runs of reviewrank's default: none, without learning, or with and without",
    )
    parser.add_argument("--cache", help="a folder that keeps the published methods' results")
    parser.add_argument("--set", choices=datasets.REVIEW_SETS, default=datasets.REVIEW_SETS[0])
    parser.add_argument("--examples", type=int, default=2000, help="review: documents to train on")
    parser.add_argument("--every", type=int, default=1, help="review: take every Nth pair")
    options = parser.parse_args()
    cached = Memory(options.cache, verbose=0).cache(ignore=["client"])
    with local_server() as address, Client(address) as client:
        (repeat_review if options.job == "review" else repeat_coding)(client, options, cached)


if __name__ == "__main__":
    main()
