import base64
import json
import re
import ssl
from dataclasses import fields
from http.client import HTTPSConnection
from pathlib import Path

import pytest
from grpc import StatusCode

from reviewrank import Client, ReviewRankError, Tls
from reviewrank_service.limits import Limits
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import COMMAND, PATIENCE, ServerProcess

MODELS = {"volume": {"persistentVolumeClaim": {"claimName": "models"}}}
EVERYTHING = {
    "image": {"digest": "sha256:" + "0" * 64, "pullSecrets": [{"name": "pull"}]},
    "tls": {"existingSecret": "my-tls", "clientCASecret": "my-clients"},
    "token": {"existingSecret": "my-token"},
    "models": MODELS | {"trustJoblib": True},
    "encoders": ["/models/encoder"],
    "http": {"enabled": True},
    "listenHost": "[::]",
    "networkPolicy": {"egress": [{"ports": [{"port": 53}]}]},
    "autoscaler": {"enabled": True},
    "dashboard": {"enabled": True},
    "podAnnotations": {"a": "b"},
    "podLabels": {"a": "b"},
    "nodeSelector": {"a": "b"},
    "tolerations": [{"operator": "Exists"}],
}
MESH = {"tls": {"enabled": False}, "token": {"enabled": False}, "allowInsecure": True}


def only(manifests, kind):
    (manifest,) = (manifest for manifest in manifests if manifest["kind"] == kind)
    return manifest


def pod_of(deployment):
    return deployment["spec"]["template"]["spec"]


def dry_run(cluster, manifests):
    """Catches unknown fields and Pod Security breaches, which helm lets through."""
    options = "--dry-run=server", "--validate=strict", "--warnings-as-errors", "--filename=-"
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})
    return cluster.attempt("kubectl", "apply", *options, given=listed)


@pytest.mark.parametrize("values", [{}, EVERYTHING, MESH], ids=["default", "everything", "mesh"])
def test_the_api_server_accepts_it_under_restricted_pod_security(cluster, values):
    result = dry_run(cluster, cluster.render(values))
    assert result.returncode == 0, result.stderr


def test_that_check_would_notice_a_breach(cluster):
    deployment = only(cluster.render({}), "Deployment")
    del pod_of(deployment)["containers"][0]["securityContext"]
    result = dry_run(cluster, [deployment])
    assert result.returncode != 0 and "violate PodSecurity" in result.stderr


@pytest.mark.parametrize(
    "values, cause",
    [
        ({"tls": {"enabled": False}}, "set allowInsecure"),
        ({"token": {"enabled": False}}, "set allowInsecure"),
        (MESH | {"tls": {"enabled": False, "clientCASecret": "ca"}}, "needs tls.enabled"),
        ({"replica": 3}, "replica"),
        ({"limits": {"rows": 0}}, "rows"),
    ],
)
def test_unsafe_or_misspelt_values_are_refused(cluster, values, cause):
    result = cluster.helm("template", "x", values)
    assert result.returncode != 0 and cause in result.stderr


def test_existing_secrets_take_the_place_of_the_chart_s(cluster):
    manifests = cluster.render(EVERYTHING)
    assert "Secret" not in {manifest["kind"] for manifest in manifests}
    volumes = pod_of(only(manifests, "Deployment"))["volumes"]
    names = {volume["secret"]["secretName"] for volume in volumes if "secret" in volume}
    assert names == {"my-tls", "my-clients", "my-token"}


def test_no_callers_means_nobody_rather_than_everybody(cluster):
    policy = only(cluster.render({"networkPolicy": {"callers": []}}), "NetworkPolicy")["spec"]
    assert [rule["ports"] for rule in policy["ingress"]] == [[{"port": "metrics"}]]


@pytest.mark.parametrize("enabled", [None, True])
def test_http_is_off_unless_asked_for_and_then_open_to_grpc_s_callers(cluster, enabled):
    manifests = cluster.render({"http": {"enabled": True}} if enabled else {})
    for service in (each for each in manifests if each["kind"] == "Service"):
        assert ("http" in [port["name"] for port in service["spec"]["ports"]]) == bool(enabled)
    rules = only(manifests, "NetworkPolicy")["spec"]["ingress"]
    peers = {rule["ports"][0]["port"]: rule["from"] for rule in rules}
    assert peers.get("http") == (enabled and peers["grpc"])
    assert ("--http-listen" in json.dumps(manifests)) == bool(enabled)


def test_the_drain_outlasts_a_cached_dns_answer(cluster):
    (container,) = pod_of(only(cluster.render({}), "Deployment"))["containers"]
    assert int(dict(a.split("=") for a in container["args"][1:])["--drain-seconds"]) > 30


def test_every_limit_of_the_server_can_be_set(cluster):
    names = [limit.name.removeprefix("max_") for limit in fields(Limits)]
    limits = {re.sub("_(.)", lambda match: match[1].upper(), name): 1 << 40 for name in names}
    pod = pod_of(only(cluster.render({"limits": limits}), "Deployment"))
    expected = {f"--max-{name.replace('_', '-')}={1 << 40}" for name in names}
    assert expected <= set(pod["containers"][0]["args"])


def test_the_certificate_and_token_outlast_an_upgrade_and_a_rollback(cluster):
    def state(release):
        name = f"{release}-reviewrank"
        kept = [cluster.get("secret", f"{name}-{kind}")["data"] for kind in ("tls", "token")]
        return cluster.get("deployment", name)["spec"]["replicas"], kept

    assert cluster.helm("install", "first", {}).returncode == 0
    _, secrets = state("first")
    assert cluster.helm("upgrade", "first", {"replicas": 5}).returncode == 0
    assert state("first") == (5, secrets)
    cluster.run("helm", "rollback", "first", "1")
    assert state("first") == (2, secrets)

    assert cluster.helm("install", "second", {}).returncode == 0
    assert all(ours != theirs for ours, theirs in zip(secrets, state("second")[1], strict=True))


def mount_volumes(cluster, pod, root):
    """What the kubelet would do, under `root`."""
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    for mount in pod["containers"][0]["volumeMounts"]:
        (folder := Path(f"{root}{mount['mountPath']}")).mkdir(parents=True)
        if secret := volumes[mount["name"]].get("secret"):
            for name, content in cluster.get("secret", secret["secretName"])["data"].items():
                (folder / name).write_bytes(base64.b64decode(content))


def test_the_server_runs_with_the_installed_arguments_environment_and_secrets(cluster, tmp_path):
    values = {
        "models": MODELS,
        "limits": {"rows": 500},
        "http": {"enabled": True},
        "shutdown": {"drainSeconds": 1},
        "env": [{"name": "REVIEWRANK_MAX_CALLS", "value": "7"}],
    }
    assert cluster.helm("install", "reviewrank", values).returncode == 0
    pod = pod_of(cluster.get("deployment", "reviewrank"))
    (container,) = pod["containers"]
    mount_volumes(cluster, pod, tmp_path)
    options = "listen", "metrics-listen", "http-listen"
    for port, option in zip(container["ports"], options, strict=True):
        assert f"--{option}=0.0.0.0:{port['containerPort']}" in container["args"]
    arguments = [
        re.sub("listen=.*", "listen=127.0.0.1:0", argument).replace("=/", f"={tmp_path}/")
        for argument in container["args"]
    ]
    environment = {variable["name"]: variable["value"] for variable in container["env"]}
    unset = dict.fromkeys(["listen", "metrics_listen", "reload_seconds"])
    with ServerProcess([*COMMAND, *arguments], environment, **unset) as server:
        server.ready()
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            assert server.probe(container[probe]["httpGet"]["path"].lstrip("/")) == 200
        assert server.metric("calls_limit") == 7

        secrets = tmp_path / "etc/reviewrank"
        token = (secrets / "token/token").read_text()
        tls = Tls(secrets / "tls/ca.crt", server_name="reviewrank-headless.legal.svc")
        texts, labels = matter(300, seed=1)
        with Client(server.address, tls=tls, token=token) as client:
            model = client.train(texts, labels, task="review")
            assert len(client.analyze(texts, model).plan.decisions) == 300
            with pytest.raises(ReviewRankError, match="limit of 500"):
                client.analyze(texts * 2, model)
        with Client(server.address, tls=tls) as client, pytest.raises(ReviewRankError) as refusal:
            client.list_models()
        assert refusal.value.code == StatusCode.UNAUTHENTICATED
        trust = ssl.create_default_context(cafile=tls.ca)
        for given, status in ((token, 200), ("wrong", 401)):
            link = HTTPSConnection(server.http_address, context=trust)
            headers = {"Authorization": f"Bearer {given}", "Content-Type": "application/json"}
            link.request("POST", "/v1/ListModels", "{}", headers)
            assert link.getresponse().status == status

        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
