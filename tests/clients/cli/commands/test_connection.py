import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
import trustme

from reviewrank_cli.connection import Server
from reviewrank_service.rpc.server import local_server
from tests.clients.cli.commands.helpers import answers, load, save


def test_a_guarded_server_and_its_named_model(run):
    save("examples.csv", answers(60, seed=1))
    Path("models").mkdir()
    run("train examples.csv --out models/likes.model")
    authority = trustme.CA()
    authority.cert_pem.write_to_path("ca.pem")
    for name in ("server", "client"):
        issued = authority.issue_cert("127.0.0.1")
        issued.cert_chain_pems[0].write_to_path(f"{name}.pem")
        issued.private_key_pem.write_to_path(f"{name}.key")
    Path("token").write_text("a-token-for-this-test\n")
    files = {"tls_cert": "server.pem", "tls_key": "server.key", "tls_client_ca": "ca.pem"}
    files |= {"token_file": "token", "models": "models"}

    with local_server(**{name: Path(file).resolve() for name, file in files.items()}) as address:
        tls = f"--server {address} --tls-ca ca.pem --tls-cert client.pem --tls-key client.key"
        code = f"code examples.csv --out coded.csv {tls}"
        assert "token" in run(f"{code} --model likes", fails=True)
        assert "the server has likes" in run(f"{code} --token-file token --model x", fails=True)
        run(f"{code} --token-file token --model likes")
        assert "the same" in run(f"rerun coded.csv.manifest.json {tls} --token-file token")
    assert len(load("coded.csv")) == 60
    assert "token" not in Path("coded.csv.manifest.json").read_text()


@pytest.mark.skipif(os.name != "posix", reason="needs Unix sockets")
@pytest.mark.parametrize("name", ["a%41", "long" * 30])
def test_a_command_s_own_server_opens_no_port_and_leaves_nothing(monkeypatch, name):
    def listening():
        sockets = psutil.Process().net_connections("all")
        return {s.laddr for s in sockets if s.laddr and s.status != "ESTABLISHED"}

    with tempfile.TemporaryDirectory() as short:
        (folder := Path(short, name)).mkdir()
        monkeypatch.setattr(tempfile, "tempdir", str(folder))
        before = listening()
        with Server().connect() as client:
            client.list_models()
            (socket,) = listening() - before
            assert Path(socket).parent.stat().st_mode & 0o777 == 0o700
        assert not Path(socket).parent.exists()


def test_a_command_s_own_server_refuses_nothing_on_an_estimate(monkeypatch):
    monkeypatch.setattr("reviewrank_service.rpc.footprint.of_decisions", lambda *_: 1 << 60)
    with Server().connect() as client:
        assert len(client.plan_review([[0.5, 0.2]]).plan.decisions) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_socket_behind(run, name):
    save("examples.csv", answers(60, seed=1))
    stopped_midway = (
        "import os, signal, time; from reviewrank import Client; from reviewrank_cli import main;"
        "Client.train = lambda *_, **__: (print(os.listdir(os.environ['TMPDIR']), flush=True),"
        f"os.kill(os.getpid(), signal.{name}), time.sleep(300));"
        "main.main('train examples.csv --out likes.model'.split())"
    )
    with tempfile.TemporaryDirectory() as folder:
        command = sys.executable, "-c", stopped_midway
        result = subprocess.run(command, env=os.environ | {"TMPDIR": folder}, capture_output=True)
        assert b"reviewrank-" in result.stdout and result.returncode > 128
        assert not list(Path(folder).iterdir())
