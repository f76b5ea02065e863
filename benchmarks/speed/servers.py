"""The servers under test, each in a process of its own on loopback."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from reviewrank import Client

REVIEWRANK = str(Path(sys.executable).with_name("reviewrank"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def process(command, port, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet, **options) as running:
        try:
            for _ in range(1200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or running.poll() is not None:
                        break
                time.sleep(0.05)
            yield running
        finally:
            running.terminate()


@contextmanager
def reviewrank_server(*options, port=None):
    """A client of a server with default settings, and a function for its peak memory in MB."""
    port = port or free_port()
    command = [REVIEWRANK, "serve", "--listen", f"127.0.0.1:{port}", "--metrics-listen", ""]
    with (
        process([*command, *map(str, options)], port) as server,
        Client(f"127.0.0.1:{port}", retry_seconds=120) as client,
    ):
        client.list_models()
        yield client, lambda: peak_megabytes(server.pid)


@contextmanager
def bare_server():
    port = free_port()
    with process([sys.executable, "-m", "benchmarks.speed.bare", f"127.0.0.1:{port}"], port):
        yield f"127.0.0.1:{port}"


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
