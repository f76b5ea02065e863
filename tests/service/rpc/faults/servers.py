"""Real `reviewrank serve` processes on loopback, and calls that a test feeds by hand."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from reviewrank import codec, inputs
from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE, message_type

ROOT = Path(__file__).parents[4]
COMMAND = sys.executable, "-c", "from reviewrank_cli.main import main; main()"
# Generous, so that a loaded machine or a cold compiler fails no test.
PATIENCE = 300

_http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


class ServerProcess:
    """Takes the options of `reviewrank serve` as keywords. Its ports are free ones."""

    def __init__(self, command=(*COMMAND, "serve"), environment=None, **options):
        defaults = {"listen": "127.0.0.1:0", "metrics_listen": "127.0.0.1:0"}
        flags = [
            "--" + name.replace("_", "-") + ("" if value is True else f"={value}")
            for name, value in (defaults | {"reload_seconds": 0.05} | options).items()
            if value is not None
        ]
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, *flags],
            stdout=self._output,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONPATH": _python_path()} | (environment or {}),
        )
        self._addresses = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        self._output.close()

    @property
    def address(self):
        return self._listening()["listen"]

    @property
    def http_address(self):
        return self._listening()["http"]

    @property
    def metrics_address(self):
        return self._listening()["metrics"]

    def ready(self):
        self._listening()
        eventually(lambda: self._is_alive() and self.probe("readyz") == 200)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def output(self):
        return Path(self._output.name).read_text()

    def log(self, **wanted):
        """The entries that hold `wanted`. Every line must be JSON."""
        entries = map(json.loads, self.output().split("\n")[:-1])
        return [entry for entry in entries if wanted.items() <= entry.items()]

    def probe(self, path):
        try:
            return _http.open(f"http://{self.metrics_address}/{path}", timeout=PATIENCE).status
        except urllib.error.HTTPError as error:
            return error.code

    def metrics(self):
        return _http.open(f"http://{self.metrics_address}/metrics").read().decode()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.metrics())
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == f"reviewrank_{name}" and labels.items() <= sample.labels.items()
        )

    def _listening(self):
        if self._addresses is None:
            eventually(lambda: self._is_alive() and '"listening"' in self.output())
            (self._addresses,) = eventually(lambda: self.log(message="listening"))
        return self._addresses

    def _is_alive(self):
        assert self.process.poll() is None, self.output()
        return True


class Stream:
    """A streamed call that stays open until `finish`."""

    def __init__(self, channel, method, timeout=PATIENCE):
        self._method, self._queue = method, queue.SimpleQueue()
        stub = channel.stream_stream(f"/{STREAM_SERVICE}/{method}")
        self.call = stub(iter(self._queue.get, None), timeout=timeout)
        self.call.add_done_callback(lambda _: self._queue.put(None))

    def send(self, request):
        self._queue.put(serialised(self._method, request))
        return self

    def has_sent_all(self):
        return self._queue.empty() or self.call.done()

    def receive(self):
        return self._read(next(self.call))

    def finish(self):
        """The rest of the reply."""
        self._queue.put(None)
        reply = {}
        for message in self.call:
            codec.merge(reply, self._read(message))
        return reply

    def _read(self, message):
        return codec.read(message_type(self._method, "Response").FromString(message))


def collection(documents, model=None):
    """A request, or a later message of one, that holds a few documents."""
    (chunk,) = inputs.chunks(documents)
    return {"collection": {"documents": chunk, "model": model and {"name": model}}}


def serialised(method, request):
    return codec.encode(request, message_type(method, "Request")).SerializeToString()


def call(channel, method, request, **options):
    """One unary call with no retries, and its outcome, which has `code` and `details`."""
    content = request if isinstance(request, bytes) else serialised(method, request)
    stub = channel.unary_unary(f"/{UNARY_SERVICE}/{method}")
    try:
        return stub.with_call(content, **{"timeout": PATIENCE} | options)[1]
    except grpc.RpcError as error:
        return error


def health(channel):
    reply = health_pb2_grpc.HealthStub(channel).Check(
        health_pb2.HealthCheckRequest(), timeout=PATIENCE
    )
    return health_pb2.HealthCheckResponse.ServingStatus.Name(reply.status)


def publish(path, content):
    """Replace a file in one step, as Kubernetes does."""
    draft = path.with_name(".draft")
    draft.write_bytes(content)
    draft.replace(path)


def _python_path():
    """Servers load the estimators that tests define."""
    return os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
