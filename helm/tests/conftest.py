"""A real Kubernetes API server on loopback. Needs etcd, kube-apiserver, kubectl and helm."""

import json
import os
import secrets
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import trustme
import yaml

from tests.service.rpc.faults.servers import eventually

CHART = Path(__file__).parents[1] / "reviewrank"


class Cluster:
    """Runs helm and kubectl against our own API server, whatever the user's configuration."""

    def __init__(self, config):
        ours = {k: v for k, v in os.environ.items() if not k.startswith(("HELM_", "KUBE"))}
        self._environment = ours | {"KUBECONFIG": str(config)}

    def attempt(self, *command, given=None):
        return subprocess.run(
            command, input=given, env=self._environment, capture_output=True, text=True
        )

    def run(self, *command, given=None):
        result = self.attempt(*command, given=given)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def helm(self, action, release, values):
        return self.attempt("helm", action, release, CHART, "-f", "-", given=json.dumps(values))

    def render(self, values):
        result = self.helm("template", "x", values)
        assert result.returncode == 0, result.stderr
        return list(filter(None, yaml.safe_load_all(result.stdout)))

    def get(self, kind, name):
        return json.loads(self.run("kubectl", "get", kind, name, "-o", "json"))


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Its namespace enforces the "restricted" Pod Security Standard."""
    folder = tmp_path_factory.mktemp("cluster")
    etcd_port, peer_port, api_port = free_ports(3)
    etcd, peer = f"http://127.0.0.1:{etcd_port}", f"http://127.0.0.1:{peer_port}"
    api, token, authority = f"https://127.0.0.1:{api_port}", secrets.token_hex(), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.crt")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "pem")
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    config = {
        "clusters": [{"name": "c", "cluster": {"server": api, "certificate-authority": "ca.crt"}}],
        "users": [{"name": "u", "user": {"token": token}}],
        "contexts": [{"name": "x", "context": {"cluster": "c", "user": "u", "namespace": "legal"}}],
        "current-context": "x",
    }
    (folder / "config").touch(0o600)
    (folder / "config").write_text(yaml.safe_dump(config))
    commands = [
        f"etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls={etcd} "
        f"--advertise-client-urls={etcd} --listen-peer-urls={peer} "
        f"--initial-advertise-peer-urls={peer} --initial-cluster=default={peer}",
        f"kube-apiserver --etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={api_port} "
        "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none --authorization-mode=RBAC "
        "--tls-cert-file=pem --tls-private-key-file=pem --token-auth-file=tokens.csv "
        f"--service-account-issuer={api} --service-account-key-file=pem "
        "--service-account-signing-key-file=pem",
    ]
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for command in commands:
            process = subprocess.Popen(command.split(), cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        cluster = Cluster(folder / "config")
        eventually(lambda: cluster.attempt("kubectl", "get", "--raw=/readyz").returncode == 0)
        cluster.run("kubectl", "create", "namespace", "legal")
        modes = (f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn"))
        cluster.run("kubectl", "label", "namespace", "legal", *modes)
        yield cluster
