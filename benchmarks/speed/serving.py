"""Scoring beside MLServer and bare gRPC, with the same models and real documents."""

from functools import partial

import grpc
import joblib
import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.speed.mlserver import mlserver
from benchmarks.speed.servers import bare_server, reviewrank_server
from benchmarks.speed.timing import Row, duration, median, medians, rate
from benchmarks.speed.workloads import EXAMPLES, review_set, scaled
from reviewrank_service.models.storage.file import write_model
from reviewrank_service.models.storage.importing import import_estimators

BATCH_SIZES = (100, 300, 1000, 3000, 10_000)
WAYS = "`scorer`", "`score`"


def measure(scratch):
    texts, labels = review_set("reuters21578")
    terms = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    projection = np.random.default_rng(0).normal(size=(terms.shape[1], 384))
    dense = (terms @ projection).astype(np.float32)

    svm = OneVsRestClassifier(CalibratedClassifierCV(LinearSVC(), ensemble=False))
    files = []
    for name, estimator, documents in (
        ("dense", svm, dense),
        ("logistic", OneVsRestClassifier(LogisticRegression()), dense),
        ("text", make_pipeline(TfidfVectorizer(sublinear_tf=True), svm), texts),
    ):
        files.append(scratch / f"{name}.joblib")
        joblib.dump(estimator.fit(documents[:EXAMPLES], labels[:EXAMPLES]), files[-1])
        (scratch / f"{name}.model").write_bytes(write_model(import_estimators(files[-1])))

    with (
        reviewrank_server("--models", scratch) as (client, _),
        mlserver(files, scratch / "mlserver") as rival,
        bare_server() as bare,
    ):
        for name, documents in (("dense", dense), ("logistic", dense), ("text", texts)):
            ours = client.score(documents[:500], name).posteriors
            np.testing.assert_allclose(ours, rival.score(documents[:500], name), atol=1e-4)
        yield from _one_document(client, rival, bare, dense[:1], texts[:1])
        yield from _batches_of_100(client, rival, dense)
        yield _bulk("Dense rows, in bulk", client, "dense", rival, "dense", dense, 30)
        yield _bulk("Raw text, equal features", client, "text", rival, "text", texts, 8)
        default = client.train(texts[:EXAMPLES], labels[:EXAMPLES], task="review")
        yield _bulk("Raw text, our default model", client, default, rival, "text", texts, 8)


def _one_document(client, rival, bare, row, text):
    with grpc.insecure_channel(bare) as channel:
        discard = partial(channel.unary_unary("/bare/Discard"), row.tobytes())
        for work, name, document in (
            ("One dense row", "dense", row),
            ("One text", "text", text),
            ("One dense row, logistic regression", "logistic", row),
        ):
            calls = (partial(server.score, document, name) for server in (client, rival))
            with client.scorer(name) as scorer:
                kept_open = partial(scorer.score, document)
                *ours, theirs, floor = medians(kept_open, *calls, discard, rounds=10, repeats=100)
            against = f"MLServer {duration(theirs)}; a bare gRPC call {duration(floor)}"
            for way, seconds in zip(WAYS, ours, strict=True):
                yield Row(f"{work}, {way}", duration(seconds), against, _times(theirs, seconds))


def _batches_of_100(client, rival, dense):
    def send(score, *model):
        for start in range(0, 10_000, 100):
            score(dense[start : start + 100], *model)

    with client.scorer("dense") as scorer:
        calls = (partial(send, server.score, "dense") for server in (client, rival))
        *ours, theirs = medians(partial(send, scorer.score), *calls, rounds=10)
    against = f"MLServer {rate(10_000, theirs)}"
    for way, seconds in zip(WAYS, ours, strict=True):
        work = f"Dense rows of 384, batches of 100, {way}"
        yield Row(work, rate(10_000, seconds), against, _times(theirs, seconds))


def _times(theirs, ours):
    return f"{theirs / ours:.1f}x"


def _bulk(work, client, model, rival, rival_model, documents, copies):
    documents = documents[: scaled(len(documents))]
    many = documents * copies if isinstance(documents, list) else np.tile(documents, (copies, 1))
    ours = median(lambda: client.score(many, model), 5) / len(many)
    fewer = many[:20_000]
    theirs, batch = min(
        (median(partial(rival.score_in_batches, fewer, rival_model, size), 2) / len(fewer), size)
        for size in BATCH_SIZES
    )
    against = f"MLServer {rate(1, theirs)}, in batches of {batch:,}"
    return Row(work, rate(1, ours), against, _times(theirs, ours))
