import dataclasses
import importlib
import pkgutil

import numpy as np
import pytest
from google.protobuf import descriptor_pool

from reviewrank import InspectionJob, ReviewJob, ReviewRankError, Rules, codec, values
from reviewrank.packing import MalformedField
from reviewrank.v1 import arrays_pb2, coding_round_pb2, review_pb2, rounds_pb2, service_pb2
from reviewrank.values.documents import spans

# These mirror a request or a reply, whose message is named after its call.
ENVELOPES = {
    "Analysis",
    "Explanations",
    "Jobs",
    "ModelList",
    "PlannedReview",
    "RankedInspection",
    "TrainedModel",
}
# The client sets two by itself, and explanations leave the findings for a reply of their own.
ONE_SIDED = {"packed", "repeat_after", "explanations"}


def value_classes():
    for module in pkgutil.iter_modules(values.__path__, f"{values.__name__}."):
        for cls in vars(importlib.import_module(module.name)).values():
            defined_here = dataclasses.is_dataclass(cls) and cls.__module__ == module.name
            if defined_here and cls.__name__ not in {*ENVELOPES, "Strings"}:
                yield cls


@pytest.mark.parametrize("cls", list(value_classes()))
def test_each_value_has_the_fields_of_its_message(cls):
    name = cls.__name__ + "Response" * hasattr(service_pb2, f"{cls.__name__}Response")
    message = descriptor_pool.Default().FindMessageTypeByName(f"reviewrank.v1.{name}")
    fields = {field.name for field in dataclasses.fields(cls)}
    assert fields - ONE_SIDED == set(message.fields_by_name) - ONE_SIDED


def test_a_stream_is_cut_up_and_put_together_again():
    families = np.arange(400_000)
    job = ReviewJob(method="minecore", families=families, rules=Rules(families % 3 == 0, True, 0.0))
    tree, messages = {}, list(codec.encode_stream(job, review_pb2.ReviewJob))
    for message in messages:
        codec.merge(tree, codec.read(message))
    back = codec.build(ReviewJob, tree)
    assert max(message.ByteSize() for message in messages) < codec.CHUNK_BYTES + 100
    assert (back.method, back.rules.minimum_recall, back.budget.money) == ("minecore", 0.0, None)
    assert np.array_equal(back.families, families)
    assert np.array_equal(back.rules.forced_review, families % 3 == 0)


def test_packed_arrays_are_little_endian_whatever_they_came_as():
    message = codec.encode({"families": np.array([1, 258], ">i2")}, review_pb2.ReviewJob)
    assert message.families == arrays_pb2.Integers(int64=b"\1" + bytes(7) + b"\2\1" + bytes(6))


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (ReviewJob(families=np.array([1, 2.5])), "families: row 1 is not a whole number"),
        (ReviewJob(families=np.array(["a"])), "families: must hold numbers"),
        (ReviewJob(method="best"), "method: 'best' is not one of look_ahead, minecore"),
        ({"famlies": [1]}, "famlies: ReviewJob has no such field; did you mean families"),
        (ReviewJob(budget={"mony": 3}), "budget.mony: Budget has no such field"),
        (ReviewJob(budget=Rules()), "budget: must be a Budget, not a Rules"),
        (InspectionJob(), "must be a ReviewJob, not a InspectionJob"),
        (ReviewJob(budget=300), "budget: must be a Budget"),
        (ReviewJob(families=[[1], [2, 3]]), "families: must be rows of one length"),
        (ReviewJob(families=b"12"), "families: "),
        (ReviewJob(method=["minecore"]), "method: .* is not one of"),
    ],
)
def test_what_the_wire_cannot_hold_is_refused(job, message):
    with pytest.raises(MalformedField, match=message):
        codec.encode(job, review_pb2.ReviewJob)


def test_a_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(MalformedField, match="synonyms: must be a list, not a str"):
        codec.encode({"synonyms": "late"}, coding_round_pb2.Code)
    with pytest.raises(MalformedField, match="judges: must be a list of texts"):
        codec.encode({"judges": "Ann"}, rounds_pb2.Judgments)
    assert codec.encode({"judges": ["Ann", "Bo"]}, rounds_pb2.Judgments).judges.utf8 == b"AnnBo"


def test_a_call_refuses_another_calls_job(client):
    with pytest.raises(ReviewRankError, match="review: must be a ReviewJob"):
        client.plan_review(np.full((3, 2), 0.5), InspectionJob())


def test_spans_cover_every_row_once():
    offsets = np.cumsum([0, 3, 3, 20, 0, 0, 0, 0, 9, 30])
    assert list(spans(offsets, 10, most_rows=3)) == [(0, 2), (2, 3), (3, 6), (6, 8), (8, 9)]
