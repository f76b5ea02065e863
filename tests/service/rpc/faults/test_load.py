"""Overload, and calls that nobody waits for any longer."""

import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from reviewrank import Client
from reviewrank.values.documents import Documents, Strings
from tests.service.rpc.faults.servers import Stream, call, collection, eventually, health

# Half a second for each block of rows: five minutes on one core.
ROWS = 8192 * 600
SLOW_WORK = Documents(texts=Strings(b"dawdle" * ROWS, np.full(ROWS, 6, np.int8)))


def fill(server, channel):
    streams = [Stream(channel, "Score").send(collection(["text"], "matter")) for _ in range(4)]
    for stream in streams:
        stream.receive()
    assert server.metric("calls_in_flight") == 4
    return streams


def test_overload_is_refused_probes_answer_and_the_limit_holds_afterwards(server, channel):
    for _ in range(3):
        streams = fill(server, channel)
        with ThreadPoolExecutor(30) as pool:
            outcomes = list(pool.map(lambda _: call(channel, "ListModels", {}), range(100)))
        assert {outcome.code() for outcome in outcomes} == {StatusCode.UNAVAILABLE}
        assert "limit of 4 calls at once (--max-calls)" in outcomes[0].details()
        assert (server.probe("healthz"), server.probe("readyz")) == (200, 200)
        assert health(channel) == "SERVING"
        for stream in streams:
            stream.finish()
        assert call(channel, "ListModels", {}).code() == StatusCode.OK


def test_the_client_retries_until_there_is_room(server, channel):
    streams = fill(server, channel)
    refused = server.metric("calls_total", status="UNAVAILABLE")
    with Client(server.address, retry_seconds=200) as client, ThreadPoolExecutor() as pool:
        calls = [pool.submit(work, ["text"], "matter") for work in (client.score, client.analyze)]
        eventually(lambda: server.metric("calls_total", status="UNAVAILABLE") > refused + 12)
        for stream in streams:
            stream.finish()
        scores, analysis = (outcome.result() for outcome in calls)
    assert np.array_equal(scores.posteriors, analysis.scores.posteriors)


@pytest.mark.parametrize("busy", [False, True], ids=["waiting", "scoring"])
@pytest.mark.parametrize("status", ["CANCELLED", "DEADLINE_EXCEEDED"])
def test_cancelled_and_expired_calls_free_their_workers(server, channel, status, busy):
    # gRPC tells the server of a cancellation a moment after it ends the stream.
    ended = {"method": "Analyze"} | (
        {} if status == "CANCELLED" and not busy else {"status": status}
    )
    before = server.metric("calls_total", **ended)
    stream = Stream(channel, "Analyze", timeout=1.5 if status == "DEADLINE_EXCEEDED" else None)
    stream.send({"collection": {"model": {"name": "moody"}}})
    if busy:
        stream.send({"collection": {"documents": SLOW_WORK}})
    if status == "CANCELLED":
        eventually(lambda: server.metric("calls_in_flight") == 1)
        threading.Timer(1 if busy else 0, stream.call.cancel).start()
    eventually(lambda: server.metric("calls_total", **ended) > before, 60)
    assert server.metric("calls_in_flight") == 0


def test_a_reader_that_hangs_up_frees_its_worker(server, channel):
    for stream in fill(server, channel):
        stream.call.cancel()
    eventually(lambda: server.metric("calls_in_flight") == 0)


def test_open_reflection_streams_and_health_watches_hold_up_nothing(server, channel):
    done = threading.Event()

    def requests():
        yield reflection_pb2.ServerReflectionRequest(list_services="")
        done.wait()

    reflection = reflection_pb2_grpc.ServerReflectionStub(channel)
    watch = health_pb2_grpc.HealthStub(channel).Watch
    streams = []
    try:
        for _ in range(40):
            streams += [
                reflection.ServerReflectionInfo(requests(), timeout=100),
                watch(health_pb2.HealthCheckRequest(), timeout=100),
            ]
            names = {service.name for service in next(streams[-2]).list_services_response.service}
            assert {"reviewrank.v1.ReviewRankService", "grpc.health.v1.Health"} <= names
            assert next(streams[-1]).status == health_pb2.HealthCheckResponse.SERVING
        assert call(channel, "ListModels", {}).code() == StatusCode.OK
        assert health(channel) == "SERVING"
    finally:
        done.set()


def test_a_silent_caller_is_cut_off(serve):
    server = serve(idle_seconds=0.2).ready()
    with grpc.insecure_channel(server.address) as channel:
        assert Stream(channel, "Train").call.code() == StatusCode.CANCELLED
        eventually(lambda: server.metric("calls_in_flight") == 0)
