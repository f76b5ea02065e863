"""Needs promtool."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from reviewrank import Client
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import ServerProcess

ON = {part: {"enabled": True} for part in ("alerts", "serviceMonitor", "dashboard")}


@pytest.fixture(scope="module")
def manifests(cluster):
    return cluster.render(ON)


@pytest.fixture(scope="module")
def specs(manifests):
    return {each["kind"]: each.get("spec") or each["data"] for each in manifests}


@pytest.fixture(scope="module")
def metrics():
    texts, labels = matter(300, seed=1)
    with ServerProcess() as server, Client(server.ready().address) as client:
        client.analyze(texts, client.train(texts, labels, task="review"))
        client.start_review(texts, *labels.T, texts).next_batch()
        return server.metrics()


def test_promtool_accepts_a_real_server_s_metrics(cluster, metrics):
    assert 'reviewrank_documents_total{method="Analyze"} 300' in metrics
    cluster.run("promtool", "check", "metrics", given=metrics)


def test_the_alerts_fire_when_they_should(cluster, specs, tmp_path):
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(specs["PrometheusRule"]))
    cases = Path(shutil.copy(Path(__file__).with_name("alerts.yaml"), tmp_path))
    cluster.run("promtool", "test", "rules", cases)
    for rule in specs["PrometheusRule"]["groups"][0]["rules"]:
        assert rule["alert"] in cases.read_text()


def test_the_dashboard_s_queries_parse(cluster, specs, tmp_path):
    panels = json.loads(specs["ConfigMap"]["reviewrank.json"])["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = [
        {"record": f"panel{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(queries)
    ]
    (path := tmp_path / "rules.yaml").write_text(
        yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]})
    )
    assert f"{len(queries)} rules found" in cluster.run("promtool", "check", "rules", path)


@pytest.mark.parametrize("kind", ["PrometheusRule", "ConfigMap"])
def test_only_metrics_that_exist_are_queried(specs, metrics, kind):
    queried = set(re.findall(r"(?:reviewrank|process)_\w+", json.dumps(specs[kind])))
    assert queried and queried <= set(re.findall(r"^\w+", metrics, re.MULTILINE))


def test_each_pod_is_scraped_once_under_the_job_that_the_alerts_name(manifests, specs):
    monitor = specs["ServiceMonitor"]
    (service,) = (
        each
        for each in manifests
        if each["kind"] == "Service"
        and monitor["selector"]["matchLabels"].items() <= each["metadata"]["labels"].items()
    )
    assert monitor["endpoints"][0]["port"] in {port["name"] for port in service["spec"]["ports"]}
    for rule in specs["PrometheusRule"]["groups"][0]["rules"]:
        assert f'job="{service["metadata"]["name"]}"' in rule["expr"]
