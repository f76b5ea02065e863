"""JSON over HTTP, called with nothing but the standard library."""

import json
import re
import socket
import ssl
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from threading import Thread

import pytest
import trustme
from google.protobuf import json_format

from reviewrank.transport import UNARY_SERVICE, message_type
from reviewrank.v1 import errors_pb2
from reviewrank_service import errors
from reviewrank_service.limits import Limits
from reviewrank_service.rpc.calls import methods_of
from reviewrank_service.rpc.server import Server
from reviewrank_service.rpc.settings import Settings
from reviewrank_service.rpc.statuses import STATUSES
from tests.service.rpc import wire
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import eventually, publish

JSON = {"Content-Type": "application/json"}
LINES = {"Content-Type": "application/x-ndjson"}
TEXTS, LABELS = matter(120, seed=1)
DOCUMENTS = {"texts": {"values": TEXTS}}
VALUES = {"values": LABELS.astype(int).ravel().tolist(), "width": 2}
SCORED = {"collection": {"scores": {"posteriors": {"values": [0.5, 0.2, 0.9, 0.05], "width": 2}}}}
ROUND = {
    "judgments": {
        "rows": {"values": list(range(60))},
        "values": {"values": VALUES["values"][:120], "width": 2},
        "labels": ["responsive", "privileged"],
    },
    "collection": {"documents": DOCUMENTS},
}
REQUESTS = {
    "ReviewRound": ROUND,
    "CodingRound": ROUND,
    "Analyze": SCORED,
    "EstimatePriors": SCORED | {"packed": True},
    "PlanReview": SCORED,
    "RankInspection": SCORED,
    "Train": {"job": {"examples": DOCUMENTS, "answers": VALUES, "task": "TASK_REVIEW"}},
    "DrawSample": {"design": {"strata": {"values": [0, 0, 0, 1, 1]}, "size": 4}},
    "EvaluateSample": {
        "review": {
            "strata": {"values": [0, 0, 2, 2]},
            "rows": {"values": [0, 2]},
            "responsive": {"values": [1, 0]},
        }
    },
    "Explain": ROUND | {"rows": {"values": [70]}},
    "ListModels": {},
}


@contextmanager
def serving(**settings):
    anywhere = dict.fromkeys(["listen", "http_listen", "metrics_listen"], "127.0.0.1:0")
    server = Server(Settings(**anywhere | {"grace_seconds": 0, "reload_seconds": 0.05} | settings))
    try:
        server.load(compile_kernels=False)
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def server():
    with serving(limits=Limits(max_message_bytes=1 << 20, max_rows=1000)) as server:
        yield server


@pytest.fixture(scope="module")
def scoring(server):
    model = {"content": ask(server, "Train", REQUESTS["Train"])[1]["content"]}
    return {"collection": {"model": model, "documents": DOCUMENTS}}


def ask(server, name, body, headers=JSON, method="POST", tls=None):
    """The status and the JSON of the answer."""
    address = server.http_address
    with closing(HTTPSConnection(address, context=tls) if tls else HTTPConnection(address)) as link:
        link.request(
            method, f"/v1/{name}", json.dumps(body) if type(body) is dict else body, headers
        )
        answer = link.getresponse()
        assert not [name for name in answer.headers if name.lower().startswith("access-control")]
        return answer.status, json.loads(answer.read())


def refusal(*arguments, **options):
    status, body = ask(*arguments, **options)
    return status, body["details"][0]["reason"]


def metric(server, line):
    with closing(HTTPConnection(server.metrics_address)) as link:
        link.request("GET", "/metrics")
        return f"\nreviewrank_{line}" in link.getresponse().read().decode()


def begin(server, length=99):
    """A call whose body has yet to be sent."""
    link = HTTPConnection(server.http_address, timeout=60)
    link.request("POST", "/v1/ListModels", headers=JSON | {"Content-Length": length})
    return link


@pytest.mark.parametrize("name", methods_of(UNARY_SERVICE))
def test_the_reply_is_grpc_s(server, scoring, name):
    request = (REQUESTS | {"Score": scoring})[name]
    expected = wire.call(server.address, name, wire.request(name, request))
    assert ask(server, name, request) == (200, json_format.MessageToDict(expected))


def test_a_stream_in_lines_gives_the_reply_of_one_message(server, scoring):
    model, whole = scoring["collection"]["model"], ask(server, "Score", scoring)
    parts = [{"model": model}] + [{"documents": {"texts": {"values": [text]}}} for text in TEXTS]
    lines = (json.dumps({"collection": part}).encode() + b"\r\n" for part in parts)
    assert ask(server, "Score", lines, LINES) == whole
    assert len(whole[1]["scores"]["posteriors"]["values"]) == 2 * len(TEXTS)


def test_a_later_round_sends_only_the_key(server):
    _, first = ask(server, "ReviewRound", ROUND)
    assert ask(server, "ReviewRound", ROUND | {"collection": {"key": first["collectionKey"]}}) == (
        200,
        first,
    )
    lost = ROUND | {"collection": {"key": "another"}}
    assert refusal(server, "ReviewRound", lost) == (404, "COLLECTION_NOT_FOUND")
    assert metric(server, 'rounds_total{collection="cached",method="ReviewRound"} 1.0')
    assert not metric(server, 'cache_bytes{cache="collections"} 0.0')


def test_a_long_reply_arrives_whole_and_the_connection_serves_on(server):
    posteriors = {"values": [0.125] * 100_000, "width": 100}
    request = json.dumps({"collection": {"scores": {"posteriors": posteriors}}})
    with closing(HTTPConnection(server.http_address)) as link:
        for _ in range(2):
            link.request("POST", "/v1/Analyze", request, JSON | {"Expect": "100-continue"})
            assert json.load(link.getresponse())["scores"]["posteriors"] == posteriors


def test_an_error_is_a_status_that_names_the_field_and_is_counted(server):
    wrong = {"collection": {"scores": {"posteriors": {"values": [0.5, 7], "width": 2}}}}
    status, body = ask(server, "PlanReview", wrong, JSON | {"X-Request-Id": "mine"})
    info, bad_request = body["details"]
    assert (status, body["code"], info["reason"]) == (400, 3, "INVALID_FIELD")
    assert info["metadata"] == {"request_id": "mine"}
    assert bad_request["fieldViolations"][0]["field"] == "collection.scores.posteriors"
    assert metric(server, 'calls_total{method="PlanReview",status="INVALID_ARGUMENT"}')


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b'{"\xff": 1}',
        b'{"colection": {}}',
        b'{"collection": 3}',
        b'{"collection": {"firstRow": 1e999}}',
        b'{"collection": {"ids": {"values": ["\\ud800"]}}}',
        b'{"collection": {"model": {"content": "a"}}}',
        b'{"review": {"method": "BEST"}}',
        pytest.param(b'{"review":' * 50_000, id="deep"),
    ],
)
def test_what_is_not_the_call_s_message_is_refused(server, body):
    assert refusal(server, "Analyze", body) == (400, "MALFORMED_MESSAGE")


def test_the_limits_hold(server):
    many = {"design": {"strata": {"values": [0] * 1001}, "size": 4}}
    assert refusal(server, "DrawSample", many) == (429, "LIMIT_EXCEEDED")
    assert begin(server, 1 << 40).getresponse().status == 413
    for headers in (JSON, LINES):
        endless = (b" " * 65536 for _ in range(17))
        assert refusal(server, "ListModels", endless, headers) == (413, "MESSAGE_TOO_LARGE")


@pytest.mark.parametrize(
    "headers, expected",
    [
        ({}, 415),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "text/plain; application/json"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        (JSON | {"Origin": "null"}, 403),
        (JSON | {"Origin": "http://localhost"}, 403),
        (JSON | {"Host": "rebound.test"}, 403),
        (JSON | {"Host": "localhost.rebound.test:80"}, 403),
        (JSON | {"Host": "[::1]:80"}, 200),
        ({"Content-Type": "application/json; charset=utf-8", "Host": "localhost:80"}, 200),
    ],
)
def test_a_web_page_cannot_call(server, headers, expected):
    assert ask(server, "ListModels", {}, headers)[0] == expected
    assert ask(server, "ListModels", None, headers, "OPTIONS")[0] in (403, 404)


def test_it_is_off_by_default_and_guarded_beyond_loopback():
    assert Settings().http_listen == ""
    with pytest.raises(errors.InvalidInput, match=r"--http-listen: 0\.0\.0\.0:1 is not loopback"):
        Settings(http_listen="0.0.0.0:1")


def test_tls_client_certificates_and_tokens_are_required_and_renewed(tmp_path):
    def issue():
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        issued = authority.issue_cert("127.0.0.1")
        publish(ca, authority.cert_pem.bytes())
        publish(pem, issued.private_key_and_cert_chain_pem.bytes())
        authority.configure_trust(context)
        return context, issued

    def outcome(tls, token="secret"):
        try:
            headers = JSON | {"Authorization": f"Bearer {token}"}
            return ask(server, "ListModels", {}, headers, tls=tls)[0]
        except OSError:
            return None

    pem, ca, tokens = (tmp_path / name for name in ("pem", "ca", "tokens"))
    tokens.write_text("secret")
    old, old_identity = issue()
    with serving(tls_cert=pem, tls_key=pem, tls_client_ca=ca, token_file=tokens) as server:
        assert (outcome(None), outcome(old)) == (None, None)
        old_identity.configure_cert(old)
        assert (outcome(old), outcome(old, "wrong"), outcome(old, "\xff")) == (200, 401, 401)
        new, new_identity = issue()
        new_identity.configure_cert(new)
        eventually(lambda: outcome(new) == 200, seconds=30)
        old.load_verify_locations(ca)
        assert outcome(old) is None


def test_calls_share_grpc_s_limit_and_a_silent_or_absent_caller_frees_its_place():
    with serving(limits=Limits(max_calls=1), idle_seconds=2) as server:
        for hangs_up in (True, False):
            link = begin(server)
            eventually(lambda: metric(server, "calls_in_flight 1.0"))
            assert refusal(server, "ListModels", {}) == (503, "TOO_MANY_CALLS")
            if hangs_up:
                link.close()
            eventually(lambda: metric(server, "memory_reserved_bytes 0.0"), seconds=30)
            eventually(lambda: metric(server, "calls_in_flight 0.0"), seconds=30)
        assert metric(server, 'calls_total{method="ListModels",status="CANCELLED"} 2.0')


def test_a_call_under_way_is_finished_when_the_server_stops():
    def refuses():
        with socket.socket() as probe:
            return probe.connect_ex((link.host, link.port))

    context = serving(grace_seconds=60)
    link = begin(server := context.__enter__(), length=2)
    eventually(lambda: metric(server, "calls_in_flight 1.0"))
    (stopping := Thread(target=context.__exit__, args=(None,) * 3)).start()
    eventually(refuses)
    link.send(b"{}")
    answer = link.getresponse()
    assert (answer.status, answer.headers["Connection"]) == (200, "close")
    stopping.join()


def test_the_openapi_description_has_every_call_field_and_value_of_the_protos(server):
    _, description = ask(server, "openapi.json", None, {}, "GET")
    schemas, names = description["components"]["schemas"], methods_of(UNARY_SERVICE)
    assert list(description["paths"]) == [f"/v1/{name}" for name in names]
    assert set(re.findall(r"#/components/schemas/(\w+)", json.dumps(description))) <= set(schemas)
    waiting = [message_type(n, way).DESCRIPTOR for n in names for way in ("Request", "Response")]
    while waiting and (message := waiting.pop()):
        assert list(schemas[message.name]["properties"]) == [f.json_name for f in message.fields]
        waiting += filter(None, (field.message_type for field in message.fields))
        for enum in filter(None, (field.enum_type for field in message.fields)):
            assert schemas[enum.name]["enum"] == [value.name for value in enum.values]
    assert schemas["Floats"]["properties"]["width"]["description"] == "0 for a single column."


def test_the_protos_declare_exactly_the_reasons_that_the_server_gives():
    declared = {name.removeprefix("ERROR_REASON_") for name in errors_pb2.ErrorReason.keys()}  # noqa: SIM118
    assert declared - {"UNSPECIFIED"} == STATUSES.keys()
    assert {kind.reason for kind in vars(errors).values() if hasattr(kind, "reason")} <= declared
