from contextlib import ExitStack

import grpc
import joblib
import pytest

from tests.service.rpc.faults.samples import Moody, matter
from tests.service.rpc.faults.servers import ServerProcess, eventually


@pytest.fixture(scope="session")
def versions(client):
    """Two versions of one review model."""
    return [client.train(*matter(300, seed), task="review") for seed in (1, 2)]


@pytest.fixture(scope="session")
def new_folder(tmp_path_factory, versions):
    def make():
        folder = tmp_path_factory.mktemp("models")
        (folder / "matter.model").write_bytes(versions[0].content)
        joblib.dump(Moody(), folder / "moody.joblib")
        return folder

    return make


@pytest.fixture(scope="session")
def folder(new_folder):
    return new_folder()


@pytest.fixture(scope="session")
def shared_server(folder):
    with ServerProcess(models=folder, trust_joblib=True, max_calls=4) as server:
        yield server.ready()


@pytest.fixture
def server(shared_server):
    """Takes four calls at once. Each test must leave it with none."""
    yield shared_server
    eventually(lambda: shared_server.metric("calls_in_flight") == 0)


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.address) as channel:
        yield channel


@pytest.fixture
def serve():
    """Starts servers that last for one test."""
    with ExitStack() as servers:
        yield lambda **options: servers.enter_context(ServerProcess(**options))
