"""Past a limit comes a refusal that names it, on a server that has little memory to spare."""

import gc
import resource
import sys
import tracemalloc
from dataclasses import fields

import grpc
import numpy as np
import psutil
import pytest
from grpc import StatusCode

from reviewrank import Client, ReviewRankError
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank_service.limits import Limits
from tests.service.rpc.faults.servers import ServerProcess, Stream, call, collection, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")

MB = 1 << 20
SPARE = 600 * MB
LIMITS = {
    "max_message_bytes": 4 * MB,
    "max_request_bytes": 64 * MB,
    "max_rows": 200_000,
    "max_cells": 1_000_000,
    "max_text_bytes": 2 * MB,
    "max_model_bytes": 8 * MB,
    "max_examples": 1_000,
}
ONE = np.ones(1, np.int32)


@pytest.fixture(scope="module")
def capped(folder):
    with ServerProcess(models=folder, trust_joblib=True, **LIMITS) as server:
        cap = psutil.Process(server.ready().process.pid).memory_info().data + SPARE
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        yield server


@pytest.fixture
def remote(capped):
    with Client(capped.address) as remote:
        yield remote
        assert len(remote.score(["It still works."], "matter").posteriors) == 1


@pytest.fixture
def raw(capped, remote):
    with grpc.insecure_channel(capped.address) as channel:
        yield channel


def sparse(width, lengths=ONE):
    return Documents(sparse=SparseRows(width, lengths, ONE - 1, ONE.astype(np.float32)))


PAST = {
    "max_rows": lambda client: client.analyze(["a"] * 200_001, "matter"),
    "max_labels": lambda client: client.rank_inspection(np.zeros((1, 2_001))),
    "max_cells": lambda client: client.rank_inspection(np.zeros((1_001, 1_000), np.float32)),
    "max_width": lambda client: client.train(sparse(2**31 - 1), [True]),
    "max_text_bytes": lambda client: client.score(["a", "b" * 3 * MB], "matter"),
    "max_model_bytes": lambda client: client.score(["a"], bytes(9 * MB)),
    "max_examples": lambda client: client.train(["a"] * 1_001, [True] * 1_001),
    # More than the cap would let the server hold.
    "max_request_bytes": lambda client: client.train(["a" * MB] * 900, [True] * 900),
}


def test_every_limit_is_tried():
    elsewhere = {"max_memory_bytes", "max_message_bytes", "max_calls"}
    elsewhere |= {"max_collection_bytes", "max_cache_bytes"}  # These refuse no caller of ours.
    assert PAST.keys() | elsewhere == {limit.name for limit in fields(Limits)}


@pytest.mark.parametrize("limit", PAST)
def test_the_refusal_names_the_limit(remote, limit):
    with pytest.raises(ReviewRankError, match="--" + limit.replace("_", "-")) as refusal:
        PAST[limit](remote)
    assert refusal.value.code == StatusCode.RESOURCE_EXHAUSTED


def test_the_client_cuts_up_a_large_batch_and_a_raw_caller_is_told_the_limit(remote, raw):
    texts = ["merger " * 1600] * 1000
    assert len(remote.score(texts, "matter").posteriors) == 1000
    whole = {"model": {"name": "matter"}, "documents": Documents(texts=Strings.of(texts))}
    refusal = call(raw, "Score", {"collection": whole})
    assert refusal.code() == StatusCode.RESOURCE_EXHAUSTED
    assert str(4 * MB) in refusal.details()


@pytest.mark.parametrize(
    "method, request_",
    [
        ("Train", {"job": {"examples": sparse(8, ONE.astype(np.int64) << 40), "answers": ONE}}),
        ("Train", {"job": {"examples": sparse(2**32 - 1), "answers": ONE}}),
        ("Train", {"job": {"examples": sparse(8), "answers": np.ones((0, 2**32 - 1), np.int8)}}),
        ("Analyze", {"collection": {"scores": {"posteriors": np.ones((0, 2**32 - 1))}}}),
        ("Score", collection(np.ones((0, 2**32 - 1), np.float32), "matter")),
    ],
)
def test_a_tiny_request_cannot_claim_a_huge_shape(raw, method, request_):
    refusal = call(raw, method, request_)
    assert refusal.code() in (StatusCode.INVALID_ARGUMENT, StatusCode.RESOURCE_EXHAUSTED)
    assert "too little memory" not in refusal.details()


def test_running_out_of_memory_fails_that_call_alone(remote):
    with pytest.raises(ReviewRankError, match="too little memory"):
        remote.score(["gorge"], "moody")


def test_cancelled_uploads_are_freed_without_the_garbage_collector(address):
    """It runs by the count of objects, so it may leave large arrays for long. In process."""
    piece = {"job": {"examples": {"texts": Strings.of(["a" * MB])}}}
    gc.disable()
    tracemalloc.start()
    try:
        with grpc.insecure_channel(address) as channel:
            for _ in range(10):
                stream = Stream(channel, "Train")
                for _ in range(20):
                    stream.send(piece)
                eventually(stream.has_sent_all)
                stream.call.cancel()
        eventually(lambda: tracemalloc.get_traced_memory()[0] < 40 * MB, seconds=20)
    finally:
        tracemalloc.stop()
        gc.enable()
