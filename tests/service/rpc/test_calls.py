from dataclasses import replace
from urllib.request import urlopen

import grpc
import numpy as np
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from prometheus_client.parser import text_string_to_metric_families

from reviewrank import (
    Analysis,
    Client,
    Costs,
    ModelSource,
    ReviewJob,
    ReviewRankError,
    codec,
    inputs,
)
from reviewrank.v1.service_pb2 import AnalyzeRequest, AnalyzeResponse
from reviewrank_service.rpc.server import Server, local_server
from reviewrank_service.rpc.settings import Settings
from tests.service.rpc import wire
from tests.synthetic import FORMS, collection


def as_bytes(analysis):
    return codec.encode(analysis, AnalyzeResponse).SerializeToString()


def test_a_request_typed_by_hand_gets_a_readable_reply(address):
    fields = {
        "collection": {"scores": {"posteriors": {"values": [0.5, 0.2, 0.9, 0.05], "width": 2}}},
        "review": {"costPreset": "cs1", "method": "REVIEW_METHOD_MINECORE"},
    }
    reply = wire.call(address, "Analyze", wire.request("Analyze", fields))
    assert reply.plan.risks.values == pytest.approx([62.5, 61.5, 7.5, 27.5, 128.55, 13.5])
    assert reply.priors.emq.values == pytest.approx([0.7, 0.125], abs=1e-4)
    assert sorted(reply.inspection.ranking.values) == [0, 1]


@pytest.mark.parametrize("task", ["review", "coding"])
@pytest.mark.parametrize("form", FORMS)
def test_chunking_never_changes_a_byte_of_the_answer(address, client, form, task):
    model = client.train(*collection(form, 150), task=task)
    documents, _ = collection(form, 90, seed=1)
    whole = next(inputs.chunks(documents))
    expected = as_bytes(client.analyze(documents, model))
    source = ModelSource(content=model.content)
    for rows in (1, 7):
        request = {"collection": {"model": source, "documents": whole.chunks(1 << 20, rows)}}
        tree = {}
        for reply in wire.stream(address, "Analyze", codec.encode_stream(request, AnalyzeRequest)):
            codec.merge(tree, codec.read(reply))
        assert as_bytes(codec.build(Analysis, tree)) == expected
        assert as_bytes(client.analyze(whole.chunks(1 << 20, rows), model)) == expected
    unary = codec.encode({"collection": {"model": source, "documents": whole}}, AnalyzeRequest)
    reply = codec.build(Analysis, codec.read(wire.call(address, "Analyze", unary)))
    assert reply.manifest == client.analyze(documents, model).manifest


def test_analyze_equals_the_separate_calls(client):
    model = client.train(*collection("dense", 150), task="review")
    documents, _ = collection("dense", 150_000, seed=1)
    analysis = client.analyze(documents, model, costs=Costs.preset("cs2"))
    scores = client.score(documents, model)
    separate = replace(
        analysis,
        scores=scores,
        priors=client.estimate_priors(scores),
        plan=client.plan_review(scores, ReviewJob(cost_preset="cs2")).plan,
        inspection=client.rank_inspection(scores).inspection,
    )
    assert len(analysis.plan.decisions) == 150_000
    assert as_bytes(separate) == as_bytes(analysis)


def test_sparse_and_dense_rows_stand_in_for_each_other(client):
    rows = {form: collection(form, 50, seed=1)[0] for form in ("sparse", "dense")}
    for form in rows:
        model = client.train(*collection(form, 100), task="review")
        first, second = (client.score(documents, model).posteriors for documents in rows.values())
        assert np.array_equal(first, second)


def test_a_server_that_never_saw_the_model_gives_the_same_answer(client, tmp_path):
    model = client.train(*collection("text", 100))
    documents, _ = collection("text", 20, seed=1)
    (tmp_path / "survey.model").write_bytes(model.content)
    with local_server(models=tmp_path) as address, Client(address) as fresh:
        results = [fresh.score(documents, source) for source in (model, model.content, "survey")]
        assert fresh.list_models().models == (replace(model.card, name="survey"),)
    for scores in results:
        assert np.array_equal(scores.posteriors, client.score(documents, model).posteriors)


def test_fingerprints_tell_blanks_and_repeats(client):
    texts = ["Fine", "fine ", "Fine", "", None, " \u00a0\r\n\ufeff", "No text"]
    review, coding = (
        client.score(texts, client.train(*collection("text", 50), task=task)).fingerprints
        for task in ("review", "coding")
    )
    assert review[0] == review[2] != review[1]
    assert coding[0] == coding[2] == coding[1]
    assert (review == 0).tolist() == [0, 0, 0, 1, 1, 1, 1]
    assert (coding == 0).tolist() == [0, 0, 0, 1, 1, 1, 0]


def test_the_manifest_changes_with_whatever_changes_the_result(client):
    posteriors = np.array([[0.5, 0.2], [0.9, 0.05]])
    first = client.plan_review(posteriors).manifest
    reviewed = client.plan_review(posteriors, ReviewJob(responsive=np.array([1, -1]))).manifest
    dearer = client.plan_review(posteriors, ReviewJob(cost_preset="cs2")).manifest
    assert client.plan_review(posteriors, ReviewJob(Costs.preset("cs1"))).manifest == first
    assert client.plan_review(posteriors[::-1]).manifest.input_hash != first.input_hash
    assert reviewed.options != first.options
    assert dearer.costs_sha256 != first.costs_sha256


def test_health_and_reflection(address):
    with grpc.insecure_channel(address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        services = ProtoReflectionDescriptorDatabase(channel).get_services()
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    assert "reviewrank.v1.ReviewRankService" in services


def test_metrics_count_what_happened_and_hold_nothing_of_the_callers():
    server = Server(Settings(listen="127.0.0.1:0", metrics_listen="127.0.0.1:0", grace_seconds=0))
    server.load(compile_kernels=False)
    try:
        with Client(server.address) as client:
            client.plan_review(np.array([[0.5, 0.2], [0.0, 0.0]]))
            with pytest.raises(ReviewRankError):
                client.score(["secret"], "secret")
        page = urlopen(f"http://{server.metrics_address}/metrics").read().decode()
    finally:
        server.stop()
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }
    assert samples["reviewrank_calls_total", "PlanReview", "OK"] == 1
    assert samples["reviewrank_calls_total", "Score", "NOT_FOUND"] == 1
    assert samples["reviewrank_call_duration_seconds_count", "PlanReview"] == 1
    assert samples["reviewrank_documents_total", "PlanReview"] == 2
    assert samples[("reviewrank_flagged_ratio_sum",)] == 0.5
    assert samples[("reviewrank_prior_shift_ratio_count",)] == 1
    assert samples[("reviewrank_calls_in_flight",)] == samples[("reviewrank_models_loaded",)] == 0
    assert "secret" not in page
