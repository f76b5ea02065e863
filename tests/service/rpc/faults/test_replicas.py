"""One job over several servers."""

import numpy as np
import pytest
from grpc import StatusCode

from reviewrank import Client, ReviewRankError, codec
from reviewrank.v1.service_pb2 import AnalyzeResponse
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import eventually

TEXTS, _ = matter(6000, seed=4)
BATCHES = [TEXTS[start : start + 50] for start in range(0, len(TEXTS), 50)]


def reach_all(client, servers):
    """Wait for the client to connect to each, so that a short job is spread over them."""

    def reached():
        client.list_models()
        return all(server.metric("calls_total", method="ListModels") for server in servers)

    eventually(reached)


def test_three_servers_with_one_killed_give_the_result_of_one(serve, server, folder, versions):
    victim, survivor = serve(models=folder), serve(models=folder)
    with Client(server.address) as client:
        # Carried, so that each replica must also be sent the model when it first needs it.
        expected = codec.encode(client.analyze(TEXTS, versions[1]), AnalyzeResponse)

    def batches():
        yield from BATCHES[:60]
        assert victim.metric("documents_total") > 0
        victim.kill()
        yield from BATCHES[60:]

    addresses = [replica.ready().address for replica in (victim, survivor, server)]
    with Client(addresses) as client:
        reach_all(client, [victim, survivor])
        assert codec.encode(client.analyze(batches(), versions[1]), AnalyzeResponse) == expected
    assert 0 < survivor.metric("documents_total", method="Score") < len(TEXTS)


def test_different_versions_are_noticed_and_never_mixed(serve, versions, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("replica") for _ in versions]
    for folder, version in zip(folders, versions, strict=True):
        (folder / "matter.model").write_bytes(version.content)
    old, new = servers = [serve(models=folder) for folder in folders]
    with Client([server.ready().address for server in servers]) as client:
        reach_all(client, servers)
        with pytest.raises(ReviewRankError, match="this server has version") as refusal:
            client.score(iter(BATCHES), "matter")
        assert refusal.value.code == StatusCode.FAILED_PRECONDITION
        assert old.metric("models_fingerprint") != new.metric("models_fingerprint")

        (folders[0] / "matter.model").write_bytes(versions[1].content)
        eventually(lambda: old.metric("models_fingerprint") == new.metric("models_fingerprint"))
        expected = client.score(TEXTS, versions[1]).posteriors
        assert np.array_equal(client.score(iter(BATCHES), "matter").posteriors, expected)


def test_a_scorer_makes_few_calls_and_outlives_its_replica(serve, server, folder, client, versions):
    victim = serve(models=folder).ready()
    expected = client.score(TEXTS[:200], versions[0]).posteriors
    with Client([victim.address, server.address]) as both, both.scorer("matter") as scorer:
        reach_all(both, [victim])
        rows = []
        while not victim.metric("calls_in_flight"):
            scorer.close()
            both.list_models()  # The next stream goes to the replica that answered last.
            rows.append(scorer.score([TEXTS[len(rows)]]).posteriors)
        victim.kill()
        before = server.metric("calls_total", method="Score")
        rows += [scorer.score([text]).posteriors for text in TEXTS[len(rows) : 200]]
    assert np.array_equal(np.concatenate(rows), expected)
    assert server.metric("calls_total", method="Score") - before < 20
