"""Each feature of a round through each interface, on a small and a large collection.

A cell has the first call on a collection that the server has not seen, then a later call by key.
"""

import csv
import json
import subprocess
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPConnection
from itertools import chain, count

import grpc
from google.protobuf import json_format

from benchmarks.speed.rounds import coding_features, ids, review_features
from benchmarks.speed.servers import REVIEWRANK, free_port, reviewrank_server
from benchmarks.speed.timing import Cells, duration, once
from benchmarks.speed.workloads import scaled
from reviewrank import codec, inputs
from reviewrank.transport import STREAM_SERVICE, message_type

SIZES = sorted({1000, scaled(100_000)})


@dataclass(frozen=True)
class Times(Cells):
    work: str
    rows: str
    grpc: str
    http: str
    python: str
    command_line: str


HEADER = Times("Work", "Rows", "gRPC", "HTTP", "Python", "Command line")
_unseen = count()


def measure(scratch):
    port, http_port = free_port(), free_port()
    with reviewrank_server("--http-listen", f"127.0.0.1:{http_port}", port=port) as (client, _):
        ways = partial(_grpc, port), partial(_http, http_port), partial(_python, client)
        for size in SIZES:
            for feature in chain(review_features(client, size), coding_features(client, size)):
                cells = [_first_and_later(way, feature) for way in ways]
                yield Times(feature.name, f"{size:,}", *cells, _command(port, feature, scratch))


def _new_texts(feature):
    *texts, last = feature.request.collection.documents
    return [*texts, f"{last} {next(_unseen)}"]


def _first_and_later(way, feature):
    """A way gives a function that makes the call and returns the collection's key."""
    texts, keys, seconds = _new_texts(feature), [""], []
    for _ in range(2):
        collection = replace(feature.request.collection, documents=texts, key=keys[-1])
        call = way(feature.call, replace(feature.request, collection=collection))
        seconds.append(once(lambda call=call: keys.append(call())))
    return " / ".join(map(duration, seconds))


def _messages(call, request):
    """Made beforehand, so that gRPC and HTTP are timed without our client."""
    given = request.collection
    whole = {"fields": given.fields, "documents": inputs.chunks(given.documents)}
    parts = vars(request) | {"collection": {"key": given.key} if given.key else whole}
    return list(codec.encode_stream(parts | {"packed": True}, message_type(call, "Request")))


def _grpc(port, call, request):
    messages = [message.SerializeToString() for message in _messages(call, request)]

    def send():
        with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
            parse = message_type(call, "Response").FromString
            stream = channel.stream_stream(f"/{STREAM_SERVICE}/{call}", None, parse)
            return "".join(reply.collection_key for reply in stream(iter(messages)))

    return send


def _http(port, call, request):
    lines = (json_format.MessageToJson(each, indent=None) for each in _messages(call, request))
    body = "\n".join(lines).encode()

    def send():
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(
                "POST", f"/v1/{call}", body, {"Content-Type": "application/x-ndjson"}
            )
            response = connection.getresponse()
            reply = json.load(response)
        assert response.status == 200, reply
        return reply.get("collectionKey", "")

    return send


def _python(client, call, request):
    methods = {"ReviewRound": client.review_round, "CodingRound": client.coding_round}
    return lambda: methods.get(call, client.explain)(request).collection_key


def _command(port, feature, scratch):
    """A new process each time, which reads and writes its files and calls the same server."""
    texts = _new_texts(feature)
    rows = {"id": ids(range(len(texts))), "text": texts} | feature.columns
    for name, content in (feature.files | {"rows.csv": rows}).items():
        with (scratch / name).open("w", encoding="utf-8", newline="") as file:
            if isinstance(content, str):
                file.write(content)
            else:
                csv.writer(file).writerows([content, *zip(*content.values(), strict=True)])

    def run(arguments):
        command = [REVIEWRANK, *arguments, "--server", f"127.0.0.1:{port}"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        assert not done.returncode, done.stderr

    first = duration(once(partial(run, feature.command)))
    if feature.call == "Explain":
        return f"- / {duration(once(partial(run, ['explain', 'out.csv', *ids(range(10))])))}"
    return f"{first} / {duration(once(partial(run, feature.command)))}"
