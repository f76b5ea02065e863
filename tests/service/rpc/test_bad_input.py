import base64
from dataclasses import replace

import grpc
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewrank import Costs, ReviewJob, ReviewRankError
from tests.hostile import mutate_message
from tests.service.rpc import wire
from tests.service.rpc.seeds import valid_requests
from tests.synthetic import collection

Code = grpc.StatusCode
INVALID = Code.INVALID_ARGUMENT
POSTERIORS = {"posteriors": {"values": [0.5, 0.5, 0.1, 0.1], "width": 2}}


def encoded(content):
    return base64.b64encode(content).decode()


def sparse(lengths, columns, values, width=60):
    arrays = {"rowLengths": lengths, "columns": columns, "values": values}
    return {"sparse": {"width": width} | {name: {"values": v} for name, v in arrays.items()}}


def refusal(send, *arguments):
    with pytest.raises(grpc.RpcError) as caught:
        send(*arguments)
    return ReviewRankError.from_rpc(caught.value, "")


@pytest.fixture(scope="module")
def model(client):
    return client.train(*collection("sparse", 60), task="review")


@pytest.mark.parametrize(
    ("documents", "field", "cause"),
    [
        (sparse([1, 1], [0, 60], [1, 1]), "sparse.columns", "row 1 has column 60"),
        (sparse([1], [-1], [1]), "sparse.columns", "row 0 has column -1"),
        (sparse([1], [2**32], [1]), "sparse.columns", "row 0"),
        (sparse([1, 2], [0, 1], [1, 1]), "sparse.row_lengths", "add up to 3"),
        (sparse([-1, 2], [0], [1]), "sparse.row_lengths", "row 0 has length -1"),
        (sparse([2**62] * 4, [], []), "sparse.row_lengths", "row 0"),
        (sparse([1], [0, 1], [1]), "sparse.columns", "2 columns for 1 values"),
        (sparse([0, 1], [0], ["NaN"]), "sparse.values", "row 1"),
        (sparse([1], [0], [1e300]), "sparse.values", "beyond float32"),
        (sparse([1], [0], [1], width=59), "sparse.width", "60 features, not 59"),
        ({"dense": {"values": [1] * 61, "width": 60}}, "dense", "rows of width 60"),
        ({"dense": {"values": [1] * 60}}, "dense.width", "required"),
        ({"dense": {"values": [1] * 119 + ["Infinity"], "width": 60}}, "dense", "row 1, column 59"),
        ({"dense": {"float32": encoded(b"123"), "width": 60}}, "dense", "whole number of float32"),
        ({"texts": {"values": ["a"]}}, "", "takes rows of 60 features"),
        ({"texts": {"utf8": encoded(b"ab"), "lengths": {"values": [3]}}}, "texts.lengths", "row 0"),
        (
            {"texts": {"utf8": encoded("é".encode()), "lengths": {"values": [1, 1]}}},
            "texts",
            "UTF-8",
        ),
        ({"texts": {"values": ["a"]}} | sparse([0], [], []), "", "only one"),
    ],
)
def test_bad_documents_name_their_field(address, model, documents, field, cause):
    fields = {"collection": {"model": {"content": encoded(model.content)}, "documents": documents}}
    error = refusal(wire.call, address, "Analyze", wire.request("Analyze", fields))
    assert error.code == INVALID
    assert error.field == f"collection.documents.{field}".rstrip(".")
    assert cause in str(error)


@pytest.mark.parametrize(
    ("fields", "code", "field"),
    [
        ({}, INVALID, ""),
        (
            {"scores": {"posteriors": {"values": [0.5, 1.5], "width": 2}}},
            INVALID,
            ".scores.posteriors",
        ),
        (
            {"scores": {"posteriors": {"values": [0.5, "NaN"], "width": 2}}},
            INVALID,
            ".scores.posteriors",
        ),
        (
            {"scores": {"posteriors": {"width": 2**31}}},
            Code.RESOURCE_EXHAUSTED,
            ".scores.posteriors",
        ),
        ({"scores": POSTERIORS, "ids": {"values": ["a", "a"]}}, INVALID, ".ids"),
        ({"scores": POSTERIORS, "ids": {"values": ["a"]}}, INVALID, ".ids"),
        ({"scores": POSTERIORS, "model": {"name": "m"}}, INVALID, ""),
        ({"documents": {}}, INVALID, ".model"),
        ({"documents": {}, "model": {"name": "../../m"}}, Code.NOT_FOUND, ".model.name"),
        ({"documents": {}, "model": {"content": encoded(b"junk")}}, INVALID, ".model"),
    ],
)
def test_bad_collections_get_the_proper_status(address, fields, code, field):
    message = wire.request("PlanReview", {"collection": fields})
    for error in (
        refusal(wire.call, address, "PlanReview", message),
        refusal(wire.stream, address, "PlanReview", [message]),
    ):
        assert (error.code, error.field) == (code, f"collection{field}")


def test_costs_must_be_whole_and_not_negative(address, client):
    fields = {"collection": {"scores": POSTERIORS}, "review": {"costs": {"reviewResponsive": 0}}}
    error = refusal(wire.call, address, "PlanReview", wire.request("PlanReview", fields))
    assert str(error) == "review.costs.review_privileged: is required"
    for cost in (-1.0, np.nan):
        costs = replace(Costs.preset("cs1"), log_producible=cost)
        with pytest.raises(ReviewRankError, match=r"^review\.costs\.log_producible"):
            client.plan_review(np.full((1, 2), 0.5), ReviewJob(costs))


def test_a_stream_cannot_change_its_settings_or_its_model(address, model):
    first = {
        "collection": {"model": {"sha256": model.card.sha256}, "documents": sparse([0], [], [])}
    }
    for later, field in (
        ({"collection": {"model": {"content": encoded(b"more")}}}, "collection.model"),
        ({"collection": {"model": {"sha256": "other"}}}, "collection.model.sha256"),
        ({"collection": {"scores": POSTERIORS}}, "collection"),
    ):
        messages = [wire.request("Analyze", fields) for fields in (first, later)]
        assert refusal(wire.stream, address, "Analyze", messages).field == field


def test_a_row_is_counted_from_the_start_of_the_collection(client, model):
    documents = np.ones((20_000, 60), np.float32)
    documents[17_000, 3] = np.nan
    for send in (client.score, client.analyze):
        with pytest.raises(ReviewRankError, match="row 17000, column 3"):
            send(documents, model)


def test_a_failure_while_sending_is_not_taken_for_the_end_of_the_collection(client):
    model = client.train(*collection("text", 30))
    with pytest.raises(ReviewRankError, match="row 999 is a float"):
        client.analyze(["word1"] * 999 + [1.5], model)


def test_bytes_that_are_no_message_are_refused(address):
    assert refusal(wire.call, address, "Score", b"\xff\xff").code == INVALID


@pytest.fixture(scope="module")
def requests(client):
    return valid_requests(client)


def test_the_requests_to_tamper_with_are_valid(address, requests):
    assert all(wire.call(address, *request).ByteSize() for request in requests)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(random=st.randoms(use_true_random=True))
def test_a_tampered_request_gets_a_result_or_a_clean_error(address, requests, random):
    method, valid = random.choice(requests)
    message = type(valid).FromString(valid.SerializeToString())
    for _ in range(random.randint(1, 3)):
        mutate_message(message, random)
    try:
        wire.call(address, method, message)
    except grpc.RpcError as error:
        assert ReviewRankError.from_rpc(error, "").field, error.details()
