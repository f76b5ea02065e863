"""SIGTERM: unready, drain, exit 0, and no call lost."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import grpc
import numpy as np
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc

from reviewrank import Client
from reviewrank_service.rpc.server import local_server
from tests.service.rpc.faults.servers import PATIENCE, Stream, call, collection, eventually, health


def test_turns_unready_serves_on_and_finishes_what_is_under_way(serve, folder):
    server = serve(models=folder, drain_seconds=4, grace_seconds=10 * PATIENCE).ready()
    with grpc.insecure_channel(server.address) as channel:
        watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        next(watch)
        stream = Stream(channel, "Score").send(collection(["first"], "matter"))
        stream.receive()

        server.process.terminate()
        assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
        assert (server.probe("readyz"), health(channel)) == (503, "NOT_SERVING")
        assert call(channel, "ListModels", {}).code() == StatusCode.OK

        eventually(lambda: call(channel, "ListModels", {}).code() == StatusCode.UNAVAILABLE)
        assert server.probe("healthz") == 200
        reply = stream.send(collection(["second", "third"])).finish()
        assert reply["scores"]["posteriors"][0].shape == (2, 2)
        # The watch is still open on our side, and must not use up the grace period.
        assert server.process.wait(PATIENCE) == 0
    assert server.log()[-1]["message"] == "stopped"


def test_a_call_that_outlasts_the_grace_period_is_told_to_retry(serve, folder):
    server = serve(models=folder, grace_seconds=0.2).ready()
    with grpc.insecure_channel(server.address) as channel:
        stream = Stream(channel, "Score").send(collection(["first"], "matter"))
        stream.receive()
        server.process.terminate()
        assert stream.call.code() == StatusCode.UNAVAILABLE
        assert server.process.wait(PATIENCE) == 0


@contextmanager
def busy(work):
    """Twelve callers repeat `work`, and none of them may fail."""
    done = threading.Event()

    def keep_calling():
        while not done.is_set():
            work()

    with ThreadPoolExecutor(12) as pool:
        callers = [pool.submit(keep_calling) for _ in range(12)]
        try:
            yield
        finally:
            done.set()
    for caller in callers:
        caller.result()


def test_no_call_is_lost_when_a_busy_replica_stops(serve, server, folder):
    leaving = serve(models=folder).ready()
    with Client([leaving.address, server.address], retry_seconds=PATIENCE) as client:
        expected = client.score(["merger"], "matter").posteriors

        def score():
            assert np.array_equal(client.score(["merger"], "matter").posteriors, expected)

        with busy(score):
            eventually(lambda: leaving.metric("calls_total", status="OK") > 50)
            leaving.process.terminate()
            assert leaving.process.wait(PATIENCE) == 0


def test_calls_that_arrive_just_as_a_server_stops_are_retried(address):
    """gRPC cancels them. The moment is short, so this stops many servers, in process."""
    for _ in range(10):
        with ExitStack() as leaving:
            replicas = [leaving.enter_context(local_server(grace_seconds=PATIENCE)), address]
            with Client(replicas, retry_seconds=PATIENCE) as client, busy(client.list_models):
                time.sleep(0.1)
                leaving.close()
