"""A review's rounds on large collections, beside scoring once and beside scikit-learn."""

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import LinearSVC

from benchmarks.speed.deciding import RCV1_ROWS, published_decisions
from benchmarks.speed.servers import reviewrank_server
from benchmarks.speed.timing import Row, duration, medians, once
from benchmarks.speed.workloads import EXAMPLES, repeated, review_set, scaled

ROUNDS = 8


def measure(scratch):
    with reviewrank_server() as (client, _):
        yield _later_round(client)
        yield _trained_once(client)


def _later_round(client):
    texts, labels = review_set("reuters21578")
    size = scaled(200_000)
    collection, truth = repeated(texts[EXAMPLES:], size), repeated(labels[EXAMPLES:], size)
    review = client.start_review(texts[:EXAMPLES], *labels[:EXAMPLES].T, collection)
    model, rounds, scorings = review.model, [], []
    for _ in range(ROUNDS):
        batch = review.next_batch()
        review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
        rounds.append(once(review.next_batch))
        scorings.append(once(lambda: client.score(collection, model)))
    ours, theirs = np.median(rounds), np.median(scorings)
    return Row(
        f"A later round of a review on {size:,} texts",
        duration(ours),
        f"scoring them once, {duration(theirs)}",
        f"{ours / theirs:.2f}x its time",
    )


def _trained_once(client):
    rows, labels = review_set("rcv1v2_subset")
    collection, starts = repeated(rows[EXAMPLES:], RCV1_ROWS), iter(range(100))

    def examples():
        """Others each time, so that the server's cache is of no use."""
        first = next(starts)
        return rows[first : first + EXAMPLES], labels[first : first + EXAMPLES].T

    def ours():
        documents, known = examples()
        return client.start_review(documents, *known, collection, learn=False).next_batch()

    def theirs():
        documents, known = examples()
        svm = CalibratedClassifierCV(LinearSVC(), cv=5, ensemble=False)
        columns = [svm.fit(documents, label).predict_proba(collection)[:, 1] for label in known]
        return published_decisions(known.mean(axis=1), columns)

    first, second = medians(ours, theirs)
    return Row(
        f"`start_review` on {RCV1_ROWS:,} sparse rows, trained once",
        duration(first),
        f"scikit-learn, QuaPy's EM and NumPy MINECORE in process, {duration(second)}",
        f"{second / first:.2f}x",
    )
