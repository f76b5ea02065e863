"""Whom a client trusts, and where its calls go. The proxy and the name server are mocks."""

import socketserver
import struct
import sys
import threading
from contextlib import ExitStack, contextmanager

import pytest
import trustme

from reviewrank import Client, ReviewRankError, Tls
from reviewrank_service.rpc.server import local_server


@contextmanager
def serving(kind, handle):
    handler = type("Handler", (socketserver.BaseRequestHandler,), {"handle": handle})
    with kind(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@pytest.fixture(params=["https_proxy", "grpc_proxy", "http_proxy"])
def proxied(request, monkeypatch):
    """What a proxy that the environment names has been sent."""
    seen = []
    with serving(socketserver.TCPServer, lambda it: seen.append(it.request.recv(999))) as proxy:
        for name in ("no_proxy", "no_grpc_proxy", "https_proxy", "grpc_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(request.param, f"http://{proxy}")
        yield seen


def test_a_call_to_this_machine_never_goes_through_a_proxy(address, proxied):
    port = address.rpartition(":")[2]
    names = [f"localhost:{port}", f"dns:///localhost:{port}", f"ipv4:{address}", [address] * 2]
    for target in (address, *names):
        with Client(target, retry_seconds=0) as client:
            client.list_models()
    assert not proxied


def test_a_call_to_another_machine_does(proxied):
    with Client("replica.test:1", retry_seconds=0) as client, pytest.raises(ReviewRankError):
        client.list_models()
    assert proxied[0].startswith(b"CONNECT replica.test:1 ")


def certified(authority, name, folder):
    path = folder / f"{name}.pem"
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(path)
    return local_server(tls_cert=path, tls_key=path)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "SSL_CERT_DIR"])
def test_tls_trusts_the_system_s_authorities(tmp_path, monkeypatch, variable):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(trusted := tmp_path / "01234567.0")
    monkeypatch.delenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", raising=False)
    with certified(authority, "127.0.0.1", tmp_path) as address:
        with Client(address, tls=Tls(), retry_seconds=0) as client, pytest.raises(ReviewRankError):
            client.list_models()
        monkeypatch.setenv(variable, str(trusted if variable == "SSL_CERT_FILE" else tmp_path))
        with Client(address, tls=Tls(), retry_seconds=0) as client:
            assert client.list_models().models == ()


@pytest.mark.parametrize("survivor", [0, 1])
def test_each_of_several_hosts_is_checked_against_its_own_name(tmp_path, survivor):
    authority, names = trustme.CA(), ("localhost", "127.0.0.1")
    authority.cert_pem.write_to_path(ca := tmp_path / "ca")
    with ExitStack() as first, ExitStack() as second:
        addresses = [
            stack.enter_context(certified(authority, name, tmp_path)).replace("127.0.0.1", name)
            for stack, name in zip((first, second), names, strict=True)
        ]
        (second, first)[survivor].close()
        with Client(addresses, tls=Tls(ca), retry_seconds=0) as client:
            assert [client.list_models().models for _ in range(3)] == [()] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs 127.0.0.2")
def test_a_replaced_replica_is_found_while_the_client_still_retries():
    last_byte = [1]

    def answer(it):
        query, sender = it.request
        question = query[12 : query.index(b"\0", 12) + 5]
        wants_ipv4 = question.endswith(b"\0\1\0\1")
        record = struct.pack(">3HIH4B", 0xC00C, 1, 1, 0, 4, 127, 0, 0, *last_byte)
        header = query[:2] + struct.pack(">5H", 0x8180, 1, wants_ipv4, 0, 0)
        sender.sendto(header + question + record * wants_ipv4, it.client_address)

    with serving(socketserver.UDPServer, answer) as names, ExitStack() as old:
        port = old.enter_context(local_server()).rpartition(":")[2]
        with Client(f"dns://{names}/replicas.test.:{port}") as client:
            client.list_models()
            with local_server(listen=f"127.0.0.2:{port}"):
                last_byte[0] = 2
                old.close()
                assert client.list_models().models == ()
