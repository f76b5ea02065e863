"""A real server under a small budget. The kernel caps it, and counts its peak."""

import sys

import grpc
import pytest
from grpc import StatusCode

from benchmarks.memory import MB, crowd, dense, labels, resident, sparse, texts, train
from reviewrank import Client, ReviewRankError
from reviewrank.v1.service_pb2 import CodingRoundRequest
from tests.service.rpc.faults.servers import ServerProcess, call, eventually, serialised

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")

BUDGET = 768 * MB


@pytest.fixture(scope="module")
def small():
    with ServerProcess(max_memory_bytes=BUDGET) as server:
        yield server.ready()


def test_calls_that_together_would_pass_the_budget_are_all_answered_within_it(capsys):
    # Each takes about 150 MB.
    calls = dict.fromkeys("abcdefgh", train(lambda: dense(16_384, 384), task="review"))
    assert crowd(str(BUDGET // MB), calls)
    assert "{'answered': 8}" in capsys.readouterr().out


def test_a_small_request_that_would_blow_up_is_refused_before_it_allocates(small):
    before = resident(small, "VmHWM")
    with Client(small.address) as client, pytest.raises(ReviewRankError) as refusal:
        client.train(sparse(100, 80_000, 1450), labels(100, 2000))
    assert refusal.value.code == StatusCode.RESOURCE_EXHAUSTED
    assert refusal.value.reason == "MEMORY_EXCEEDED" and "--max-memory-bytes" in str(refusal.value)
    assert resident(small, "VmHWM") < before + 20 * MB


def test_a_message_is_judged_by_what_it_will_become(small):
    empty_codes = CodingRoundRequest(brief={"codes": [{}] * 1000}).SerializeToString() * 4000
    packed = serialised(
        "EstimatePriors", {"collection": {"scores": {"posteriors": dense(10**6, 2)}}}
    )
    with grpc.insecure_channel(small.address) as channel:
        assert "--max-memory-bytes" in call(channel, "CodingRound", empty_codes).details()
        assert call(channel, "EstimatePriors", packed).code() == StatusCode.OK
        assert call(channel, "EstimatePriors", packed[:-1]).code() == StatusCode.INVALID_ARGUMENT
    assert len(empty_codes) > len(packed) and resident(small, "VmHWM") < BUDGET


def test_memory_goes_back_after_a_large_call(small):
    rest = resident(small)
    with Client(small.address) as client:
        train(lambda: dense(16_384, 384), task="review")(client)
    assert resident(small, "VmHWM") > rest + 100 * MB
    eventually(lambda: resident(small) < rest + 30 * MB, seconds=30)


def test_scores_for_many_labels_leave_in_parts(small, client):
    """Their whole, with its copies on the way out, would not fit."""
    model = client.train(texts(30, 2), labels(30, 2000))
    with Client(small.address) as remote:
        assert remote.score(["a"] * 16_000, model).posteriors.shape == (16_000, 2000)
    assert resident(small, "VmHWM") < BUDGET


def test_a_collection_that_does_not_fit_is_streamed_with_the_same_answer(small, client):
    rows = dense(100_000, 384)
    with Client(small.address) as remote:
        ours, theirs = (
            each.start_review(rows[:200], *labels(200).T, rows).result().manifest
            for each in (remote, client)
        )
    assert ours == theirs and small.metric("rounds_total", collection="repeated") == 1
    assert resident(small, "VmHWM") < BUDGET


def test_a_budget_below_what_the_server_takes_at_rest_stops_it(serve):
    server = serve(max_memory_bytes=100 * MB)
    assert server.process.wait(300) == 1
    assert "--max-memory-bytes: 104,857,600 is too little" in server.output()
