"""Where the server agrees to listen, and whom it lets in."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import grpc
import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from grpc import StatusCode

from reviewrank import Client, ReviewRankError, Tls
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rpc.settings import Settings
from tests.service.rpc.faults.servers import PATIENCE, Stream, eventually, health, publish

FILE = Path("any")
TLS = {"tls_cert": FILE, "tls_key": FILE}


# Settings open no socket, so these addresses are never bound.
@pytest.mark.parametrize("listen", ["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "localhost.invalid:1"])
def test_beyond_loopback_needs_tls_with_authentication_or_an_opt_out(listen):
    for unsafe in ({}, TLS, {"token_file": FILE}):
        with pytest.raises(InvalidInput, match="is not loopback"):
            Settings(listen=listen, **unsafe)
    for safe in (TLS | {"token_file": FILE}, TLS | {"tls_client_ca": FILE}, {"allow_insecure": 1}):
        assert Settings(listen=listen, **safe).listen == listen


@pytest.mark.parametrize("listen", [":50051", "50051", "::1:50051", "localhost:70000"])
def test_an_unclear_address_is_refused(listen):
    with pytest.raises(InvalidInput, match="is not HOST:PORT"):
        Settings(listen=listen)


def test_both_ports_are_on_loopback_by_default():
    from reviewrank_cli.commands.serve import command

    defaults = {option.name: option.default for option in command.params}
    assert defaults["listen"].startswith("127.0.0.1:")
    assert defaults["metrics_listen"].startswith("127.0.0.1:")


def test_the_command_refuses_before_it_can_bind():
    # With the server's module hidden, even a broken guard could bind nothing.
    script = (
        "import sys; sys.modules['reviewrank_service.rpc.server'] = None;"
        "from reviewrank_cli.main import main; main(['serve', '--listen', '0.0.0.0:0'])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 1
    assert "is not loopback" in result.stderr and "--allow-insecure" in result.stderr
    assert "Traceback" not in result.stderr


def identity(folder, name):
    """Writes NAME.crt, NAME.key and their authority, NAME.ca."""
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    files = {"ca": authority.cert_pem, "crt": issued.cert_chain_pems[0]}
    for suffix, pem in (files | {"key": issued.private_key_pem}).items():
        publish(folder / f"{name}.{suffix}", pem.bytes())
    return [folder / f"{name}.{suffix}" for suffix in ("ca", "crt", "key")]


def outcome(server, **security):
    with Client(server.address, retry_seconds=0, **security) as client:
        try:
            client.list_models()
        except ReviewRankError as error:
            return error.code
    return StatusCode.OK


def test_tls_and_tokens_are_required_and_can_be_renewed(serve, tmp_path):
    ca, certificate, key = identity(tmp_path, "server")
    (tokens := tmp_path / "tokens").write_text("first\n")
    server = serve(tls_cert=certificate, tls_key=key, token_file=tokens).ready()
    tls = Tls(ca=ca)
    assert outcome(server, tls=tls, token="first") == StatusCode.OK
    assert outcome(server, token="first") == StatusCode.UNAVAILABLE
    for wrong in (None, "firs", "first2"):
        assert outcome(server, tls=tls, token=wrong) == StatusCode.UNAUTHENTICATED
    credentials = grpc.ssl_channel_credentials(ca.read_bytes())
    with grpc.secure_channel(server.address, credentials) as channel:
        assert Stream(channel, "Train").call.code() == StatusCode.UNAUTHENTICATED
        assert health(channel) == "SERVING"

    publish(tokens, b"second\nthird\n")
    eventually(lambda: outcome(server, tls=tls, token="first") == StatusCode.UNAUTHENTICATED)
    assert {outcome(server, tls=tls, token=new) for new in ("second", "third")} == {StatusCode.OK}

    # Neither an empty file nor half of a renewal may open the door, or shut it.
    for path in (tokens, key):
        content = path.read_bytes()
        publish(path, b"")
        eventually(lambda: server.metric("credentials_broken") == 1)
        assert outcome(server, tls=tls) == StatusCode.UNAUTHENTICATED
        assert outcome(server, tls=tls, token="second") == StatusCode.OK
        publish(path, content)
        eventually(lambda: server.metric("credentials_broken") == 0)

    old_ca = ca.rename(tmp_path / "old.ca")
    identity(tmp_path, "server")
    eventually(lambda: outcome(server, tls=tls, token="second") == StatusCode.OK)
    assert outcome(server, tls=Tls(ca=old_ca), token="second") == StatusCode.UNAVAILABLE

    # Failed handshakes leave the log in JSON, and no token is in it.
    eventually(lambda: len(server.log(message="certificate loaded")) == 2)
    assert 'second"' not in server.output() and "Bearer" not in server.output()


def test_client_certificates(serve, tmp_path):
    ca, certificate, key = identity(tmp_path, "server")
    clients_ca, *known = identity(tmp_path, "known")
    _, *stranger = identity(tmp_path, "stranger")
    server = serve(tls_cert=certificate, tls_key=key, tls_client_ca=clients_ca).ready()
    assert outcome(server, tls=Tls(ca, *known)) == StatusCode.OK
    assert outcome(server, tls=Tls(ca, *stranger)) == StatusCode.UNAVAILABLE
    assert outcome(server, tls=Tls(ca)) == StatusCode.UNAVAILABLE


def test_a_key_of_another_certificate_is_named_at_the_start(serve, tmp_path):
    _, certificate, _ = identity(tmp_path, "server")
    _, _, key = identity(tmp_path, "other")
    server = serve(tls_cert=certificate, tls_key=key)
    assert server.process.wait(PATIENCE) == 1
    assert "not a matching PEM pair" in server.output()


def self_signed(key):
    name, now = x509.Name.from_rfc4514_string("CN=localhost"), datetime.now(UTC)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    digest = None if isinstance(key, ed25519.Ed25519PrivateKey) else hashes.SHA256()
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return private + draft.sign(key, digest).public_bytes(Encoding.PEM)


def test_a_renewal_with_a_key_that_grpc_cannot_use_leaves_the_old_one_in_force(serve, tmp_path):
    usable = [rsa.generate_private_key(65537, 2048), ec.generate_private_key(ec.SECP384R1())]
    unusable = [ed25519.Ed25519PrivateKey.generate(), ec.generate_private_key(ec.SECP521R1())]
    pem, trusted = tmp_path / "server.pem", tmp_path / "trusted.pem"
    publish(pem, self_signed(usable[1]))
    server = serve(tls_cert=pem, tls_key=pem).ready()
    for loaded, (good, bad) in enumerate(zip(usable, unusable, strict=True), start=2):
        for path in (trusted, pem):
            publish(path, trusted.read_bytes() if path == pem else self_signed(good))
        eventually(lambda: len(server.log(message="certificate loaded")) == loaded)  # noqa: B023
        eventually(lambda: server.metric("credentials_broken") == 0)
        publish(pem, self_signed(bad))
        eventually(lambda: server.metric("credentials_broken") == 1, seconds=20)
        assert outcome(server, tls=Tls(trusted, server_name="localhost")) == StatusCode.OK
    assert "RSA, P-256 or P-384" in server.output()
