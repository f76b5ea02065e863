"""Whole collections: Analyze beside the wire, decisions beside NumPy, training beside an SVM."""

import threading
import time
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.speed.servers import bare_server, reviewrank_server
from benchmarks.speed.timing import Row, duration, median, medians, once
from benchmarks.speed.workloads import EXAMPLES, coding_set, jittered, repeated, review_set, scaled
from reviewrank import Costs, inputs
from reviewrank.transport import Transport
from reviewrank.values.analysis import Jobs
from reviewrank_service.decisions.analysis import decide

RCV1_ROWS = scaled(780_000)


def measure(scratch):
    rows, labels = review_set("rcv1v2_subset")
    with reviewrank_server() as (client, _):
        model = client.train(rows[:EXAMPLES], labels[:EXAMPLES], task="review")
        scores = client.score(rows, model)
        yield from _coding(client)
    yield from _analyze(repeated(rows, RCV1_ROWS), model)
    posteriors = jittered(scores.posteriors, RCV1_ROWS)
    yield _decisions(replace(scores, posteriors=posteriors, fingerprints=None))
    yield _ten_million(repeated(rows, scaled(100_000)), model)


def _analyze(rows, model):
    with reviewrank_server() as (client, peak), bare_server() as bare:
        transport = Transport([bare], None, None, timeout=60, retry_seconds=0)

        def discard():
            transport.stream("Analyze", lambda: {"collection": {"documents": inputs.chunks(rows)}})

        analyze = partial(client.analyze, rows, model)
        ours, floor = medians(analyze, discard)
        yield Row(
            "Analyze of 780,000 sparse rows, one stream",
            f"{duration(ours)}, {peak():.0f} MB",
            f"a stream that discards them, {duration(floor)}",
            f"{ours / floor:.2f}x its time",
        )
        large, waits = threading.Thread(target=lambda: [analyze() for _ in range(3)]), []
        large.start()
        while large.is_alive():
            waits.append(once(partial(client.score, rows[:1], model)))
            time.sleep(0.005)
        middle, slow = map(duration, np.quantile(waits, (0.5, 0.99)))
        yield Row("One row while that runs", f"{middle}; 99% within {slow}")


def published_decisions(priors, columns):
    """EMQ and MINECORE's order of reviews, from each label's training prior and posteriors."""
    from quapy.method.aggregative import EMQ

    costs = Costs.preset("cs1")
    errors = np.array(
        [
            [0, costs.produce_privileged, costs.produce_nonresponsive],
            [costs.log_producible, 0, costs.log_nonresponsive],
            [costs.withhold_producible, costs.withhold_privileged, 0],
        ]
    )

    def least(r, p):
        classes = np.stack(np.broadcast_arrays(r * (1 - p), r * p, 1 - r))
        return (errors @ classes).min(axis=0)

    r, p = (
        EMQ.EM(np.array([1 - prior, prior]), np.column_stack([1 - column, column]))[1][:, 1]
        for prior, column in zip(priors, columns, strict=True)
    )
    now = least(r, p)
    second = now - costs.review_responsive - r * least(1, p) - (1 - r) * least(0, p)
    third = now - costs.review_privileged - p * least(r, 1) - (1 - p) * least(r, 0)
    return np.argsort(-np.maximum(second, third))


def _decisions(scores):
    pipeline = partial(published_decisions, scores.card.training_priors, scores.posteriors.T)
    ours, theirs = medians(lambda: decide(scores, Jobs(), plan=True, inspect=False), pipeline)
    return Row(
        "Priors, plan and order from 780,000 posteriors, in process",
        duration(ours),
        f"QuaPy's EM and NumPy MINECORE, {duration(theirs)}",
        f"{theirs / ours:.1f}x",
    )


def _svm_coder(examples, codes, answers):
    """scikit-learn's SVM with a sigmoid on ten folds, for each code that has ten examples."""
    vectorizer = TfidfVectorizer(sublinear_tf=True)
    seen, unseen = vectorizer.fit_transform(examples), vectorizer.transform(answers)
    svm = CalibratedClassifierCV(LinearSVC(), cv=10, ensemble=False)
    return [svm.fit(seen, code).predict_proba(unseen) for code in codes.T if code.sum() >= 10]


def _coding(client):
    texts, codes = coding_set("anes_important_issues", 60)
    examples, known, answers, truth = texts[:700], codes[:700], texts[700:2700], codes[700:2700]
    ours, theirs = medians(
        lambda: client.score(answers, client.train(examples, known)),
        lambda: _svm_coder(examples, known, answers),
    )
    work = "Training on 700 answers and 60 codes, then scoring 2,000"
    yield Row(work, duration(ours), f"ten-fold SVMs, {duration(theirs)}", f"{theirs / ours:.1f}x")

    coding = client.start_coding(examples, known, answers)
    waits = []
    for _ in range(10):
        rows = coding.next_batch(50)
        coding.record(rows, truth[rows])
        waits.append(once(partial(coding.next_batch, 50)))
    yield Row("A coder's longest wait in ten batches of 50", duration(max(waits)))

    texts, codes = coding_set("reuters21578", 100)
    scores = client.score(texts[700:], client.train(texts[:700], codes[:700]))
    small, large = (
        median(
            partial(client.rank_inspection, replace(scores, posteriors=table, fingerprints=None))
        )
        for table in (
            jittered(scores.posteriors, rows) for rows in map(scaled, (100_000, 1_000_000))
        )
    )
    yield Row(
        "Ranking 1,000,000 answers by 100 codes",
        duration(large),
        f"100,000 answers, {duration(small)}",
        f"{large / small:.1f}x its time",
    )


def _ten_million(batch, model):
    with reviewrank_server() as (client, peak):
        small, large = (
            median(lambda copies=copies: client.analyze(iter([batch] * copies), model), 2)
            for copies in (10, 100)
        )
        return Row(
            "Analyze of 10,000,000 sparse rows",
            f"{duration(large)}, {peak():.0f} MB",
            f"1,000,000 rows, {duration(small)}",
            f"{large / small:.1f}x its time",
        )
