"""What a review costs from day one, with every label counted, and how true its claims are.

    python -m benchmarks.review_cost review|screen [SET ...] [--splits 0 1] [--runs 8]
        [--start known|searched|nothing] [--prove 0.8] [--opinions SOURCE] [--fields]

A pair of topics stands in for responsive and privileged; screening has one question. Both sides
start from three known documents of each kind, and the reviewer never errs.
"""

import argparse

import numpy as np

from benchmarks import review_rivals as rivals
from benchmarks.datasets import REVIEW_SETS, SCREENING_SETS, load
from reviewrank import Client, Costs, Fields, ReviewJob
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_service.replay.review import Outcome
from reviewrank_service.rpc.server import local_server

COSTS = Costs.preset("cs1")
MOST_DOCUMENTS, KNOWN, SEARCH_HITS = 10_000, 3, 50
COLUMNS = "Active learning", "MINECORE", "Recall", "Claimed", "Mean error", "Cost expected"


def questions(data, options, random):
    """For each run: the truth, as documents by (responsive, privileged)."""
    labels = data.labels[:MOST_DOCUMENTS]
    if options.job == "screen":
        wanted = labels[:, data.names.index("included") if "included" in data.names else 0]
        return [np.column_stack([wanted, np.zeros_like(wanted)])] * options.runs
    return [labels[:, pair] for pair in random.permutation(data.pairs())[: options.runs]]


def start_labels(truth, known, words, options):
    """What is judged before the first round, and what that costs beyond the known documents."""
    labels = np.full(truth.shape, -1)
    if options.start != "nothing":
        labels[known] = truth[known]
    if options.start != "searched":
        return labels, 0
    likeness = np.asarray(words @ words[known[truth[known, 0]]].sum(axis=0).T).ravel()
    likeness[known] = -1
    hits = np.argsort(-likeness, kind="stable")[:SEARCH_HITS]
    coded = hits[truth[hits, 0]] if options.job == "review" else hits[:0]
    labels[hits, 0], labels[coded, 1] = truth[hits, 0], truth[coded, 1]
    return labels, len(hits) * COSTS.review_responsive + len(coded) * COSTS.review_privileged


def ours(client, documents, truth, labels, **settings):
    """Cost, true and claimed recall, expected cost, and whether the prior's interval holds."""
    job = ReviewJob(responsive=labels[:, 0], privileged=labels[:, 1])
    review, asked = client.start_review(documents=documents, job=job, **settings), [0, 0]
    while (batch := review.next_batch()) is not None:
        question = REVIEW_LABELS.index(batch.question)
        review.record(batch, truth[batch.rows, question])
        asked[question] += len(batch.rows)
    plan, priors = review.result().plan, review.result().priors
    outcome = Outcome.of(plan.decisions, asked, truth, COSTS)
    recall = 1 - outcome.missed / truth[:, 0].sum()
    expected = outcome.review_cost + plan.totals.expected_error_cost
    covered = priors.lower[0] <= truth[:, 0].mean() <= priors.upper[0]
    return outcome.cost, recall, plan.totals.expected_recall, expected, covered


def runs(client, name, split, options):
    data, random = load(name, split), np.random.default_rng(split)
    size, privilege = min(len(data.labels), MOST_DOCUMENTS), options.job == "review"
    documents = data.take(np.arange(size))
    words, pairs = rivals.tfidf(documents), rivals.tfidf(documents, longest=2)
    settings = {"privilege": privilege, "prove_recall": options.prove, "seed": split}
    if options.opinions:
        settings["opinions"] = {options.opinions: data.opinions(options.opinions)[:size]}
    if options.fields:
        recipients = list(map(",".join, zip(data.header("To"), data.header("Cc"), strict=True)))
        settings["fields"] = Fields(data.header("From"), recipients, data.header("Subject"))
    if options.bodies:
        documents = [text.partition("\n\n")[2] for text in documents]
    for truth in questions(data, options, random):
        kinds = [truth[:, 0], ~truth[:, 0], *[truth[:, 1]] * privilege]
        known = np.unique([random.choice(np.flatnonzero(k), KNOWN, replace=False) for k in kinds])
        answers, earliest = rivals.active_learning(pairs, truth[:, 0], known), 0
        if options.prove:
            earliest = rivals.stop_by_test(answers, truth[known, 0].sum(), options.prove)
        theirs = [rivals.cheapest_stop(answers, COSTS, privilege, earliest)]
        others = random.permutation(np.setdiff1d(np.arange(size), known))
        theirs += [
            rivals.minecore_after_sample(words, truth, known, others[:count], COSTS)
            if privilege and not options.prove
            else np.nan
            for count in rivals.SAMPLE_SIZES
        ]
        labels, paid = start_labels(truth, known, words, options)
        cost, recall, claimed, expected, covered = ours(
            client, documents, truth, labels, **settings
        )
        yield cost + paid, recall, claimed, expected + paid, covered, *theirs


def cells(figures):
    return " | ".join("" if np.isnan(figure) else f"{figure:.2f}" for figure in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("review", "screen"))
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--runs", type=int, default=8)
    parser.add_argument("--start", choices=("known", "searched", "nothing"), default="known")
    parser.add_argument("--prove", type=float)
    parser.add_argument("--opinions")
    parser.add_argument("--fields", action="store_true", help="send mail's headers as fields")
    parser.add_argument("--bodies", action="store_true", help="leave them out of the text")
    options = parser.parse_args()
    usual = (*REVIEW_SETS, "enron_mail") if options.job == "review" else SCREENING_SETS
    print("| Set |", " | ".join(COLUMNS), "| Prior covered |\n" + "|---" * 8 + "|")
    rows = []
    with local_server() as address, Client(address) as client:
        for name in options.sets or usual:
            table = np.array([r for s in options.splits for r in runs(client, name, s, options)])
            cost, recall, claimed, expected, covered, learning, *sampled = table.mean(axis=0)
            error = abs(table[:, 2] - table[:, 1]).mean()
            ratios = cost / learning, cost / np.min(sampled)
            rows.append([*ratios, recall, claimed, error, expected / cost, covered])
            print(f"| {name} |", cells(rows[-1]), "|", flush=True)
    print("| Mean |", cells(np.mean(rows, axis=0)), "|")


if __name__ == "__main__":
    main()
