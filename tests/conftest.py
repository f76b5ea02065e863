import os
from pathlib import Path

import pytest

from reviewrank import Client
from reviewrank_service.rpc.server import local_server


@pytest.fixture(scope="session")
def address():
    with local_server() as address:
        yield address


@pytest.fixture(scope="session")
def client(address):
    with Client(address) as client:
        yield client


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets and sample files."""
    if not (folder := os.environ.get("REVIEWRANK_REFERENCE")):
        pytest.skip("REVIEWRANK_REFERENCE is not set")
    return Path(folder)
