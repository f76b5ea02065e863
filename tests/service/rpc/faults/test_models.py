"""Readiness, and a model folder that changes under a running server."""

import grpc
import joblib
import numpy as np
import pytest
from grpc import StatusCode

from reviewrank import Client, ModelSource, ReviewRankError, Scores, codec
from tests.service.rpc.faults.samples import Moody, matter
from tests.service.rpc.faults.servers import Stream, call, collection, eventually, health, publish

TEXTS, _ = matter(20, seed=3)


def test_ready_only_once_every_model_has_loaded_and_scored(serve, versions, tmp_path):
    joblib.dump(Moody(gate=tmp_path / "go"), tmp_path / "slow.joblib")
    (tmp_path / "matter.model").write_bytes(versions[0].content[:-100])
    server = serve(models=tmp_path, trust_joblib=True)
    with grpc.insecure_channel(server.address) as channel:

        def state():
            return server.probe("healthz"), server.probe("readyz"), health(channel)

        assert state() == (200, 503, "NOT_SERVING")
        waiting = Stream(channel, "Train")
        eventually(lambda: server.metric("calls_in_flight") == 1)

        (tmp_path / "go").touch()
        (failure,) = eventually(lambda: server.log(message="model failed to load"))
        assert failure["model"] == "matter" and "checksum" in failure["cause"]
        eventually(lambda: server.metric("models_broken") == 1)
        assert state() == (200, 503, "NOT_SERVING")
        assert waiting.call.code() == StatusCode.UNAVAILABLE
        assert call(channel, "ListModels", {}).code() == StatusCode.UNAVAILABLE

        publish(tmp_path / "matter.model", versions[0].content)
        eventually(lambda: server.log(message="ready"))
        assert state() == (200, 200, "SERVING")
        assert (server.metric("models_loaded"), server.metric("models_broken")) == (2, 0)


def test_a_call_that_comes_during_start_up_waits_within_its_deadline(serve, tmp_path):
    joblib.dump(Moody(gate=tmp_path / "go"), tmp_path / "slow.joblib")
    server = serve(models=tmp_path, trust_joblib=True)
    with grpc.insecure_channel(server.address) as channel:
        patient = Stream(channel, "Score").send(collection(TEXTS, "slow"))
        eventually(lambda: server.metric("calls_in_flight") == 1)
        hasty = call(channel, "ListModels", {}, timeout=0.3)
        assert hasty.code() == StatusCode.DEADLINE_EXCEEDED
        eventually(lambda: server.metric("calls_in_flight") == 1)
        (tmp_path / "go").touch()
        assert len(patient.finish()["scores"]["posteriors"][0]) == len(TEXTS)


@pytest.fixture
def remote(server):
    with Client(server.address) as remote:
        yield remote


@pytest.fixture
def path(folder, remote):
    yield folder / "changing.model"
    (folder / "changing.model").unlink(missing_ok=True)
    eventually(lambda: served(remote) is None)


def served(client):
    cards = client.list_models().models
    return next((card.sha256 for card in cards if card.name == "changing"), None)


def install(client, path, version):
    publish(path, version.content)
    eventually(lambda: served(client) == version.card.sha256)


def test_new_changed_and_removed_files_need_no_restart(server, remote, client, path, versions):
    fingerprints = {server.metric("models_fingerprint")}
    for version in versions:
        install(remote, path, version)
        expected = client.score(TEXTS, version).posteriors
        assert np.array_equal(remote.score(TEXTS, "changing").posteriors, expected)
        eventually(lambda: server.metric("models_fingerprint") not in fingerprints)
        fingerprints.add(server.metric("models_fingerprint"))
    path.unlink()
    eventually(lambda: served(remote) is None)
    with pytest.raises(ReviewRankError, match="no model is called 'changing'"):
        remote.score(TEXTS, "changing")


@pytest.mark.parametrize("damage", ["cut short", "empty", "dangling link"])
def test_a_broken_file_leaves_the_old_model_serving(server, remote, path, versions, damage):
    install(remote, path, versions[0])
    if damage == "dangling link":
        (link := path.with_name(".link")).symlink_to("nowhere")
        link.replace(path)
    else:
        publish(path, versions[1].content[: 500 if damage == "cut short" else 0])
    eventually(lambda: server.metric("models_broken") == 1)
    assert server.probe("readyz") == 200
    assert remote.score(TEXTS, "changing").card.sha256 == versions[0].card.sha256

    install(remote, path, versions[1])
    eventually(lambda: server.metric("models_broken") == 0)


def test_a_stream_keeps_the_version_it_began_with(channel, remote, client, path, versions):
    old, new = (client.score(TEXTS, version).posteriors for version in versions)
    assert not np.array_equal(old, new)
    install(remote, path, versions[0])
    stream = Stream(channel, "Score").send(collection(TEXTS, "changing"))
    stream.receive()
    install(remote, path, versions[1])
    later = stream.send(collection(TEXTS)).finish()["scores"]
    assert np.array_equal(codec.build(Scores, later).posteriors, old)


def test_a_job_of_many_calls_keeps_the_version_it_began_with(remote, client, path, versions):
    install(remote, path, versions[0])

    def batches():
        yield TEXTS
        install(remote, path, versions[1])
        yield TEXTS

    expected = client.score(TEXTS + TEXTS, versions[0]).posteriors
    assert np.array_equal(remote.score(batches(), "changing").posteriors, expected)


def test_a_name_cannot_leave_the_model_folder(remote, folder, versions):
    outside = folder.parent / "outside.model"
    outside.write_bytes(versions[1].content)
    for name in ("../outside", "../outside.model", str(outside.with_suffix("")), "./matter"):
        with pytest.raises(ReviewRankError) as refusal:
            remote.score(TEXTS, ModelSource(name=name))
        assert refusal.value.code == StatusCode.NOT_FOUND
