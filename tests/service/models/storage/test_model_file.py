import hashlib
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewrank import ReviewRankError, codec, inputs
from reviewrank.v1.service_pb2 import ScoreResponse
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.priors import PriorEvidence
from reviewrank_service.errors import InvalidInput, RequestError, Unsupported
from reviewrank_service.limits import Limits
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.models.storage.file import read_model, write_model
from tests.hostile import mutated_model, sealed
from tests.synthetic import FORMS, collection

HEADER = b"reviewrank model\n\x02\0\0\0"


@pytest.fixture(scope="module")
def trained(client):
    return [
        (client.train(*collection(form, 60), task=task).content, collection(form, 5)[0])
        for form in FORMS
        for task in ("review", "coding")
    ]


def test_reading_and_writing_changes_no_byte(trained):
    for content, _ in trained:
        model = read_model(content)
        assert write_model(model) == content
        assert model.card.sha256 == hashlib.sha256(content).hexdigest()


def test_a_file_is_arrays_and_json_and_names_no_library(trained):
    for content, _ in trained:
        structure = safetensors.numpy.load(content[len(HEADER) : -32])["structure"].tobytes()
        assert json.loads(structure)["fields"].keys() == {"card", "scorer"}
        assert b"sklearn" not in content
        assert b"numpy" not in content


def test_any_changed_byte_or_cut_is_noticed(trained):
    content, _ = trained[0]
    for at in np.linspace(len(HEADER), len(content) - 1, 20, dtype=int):
        for broken in (content[:at], content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]):
            with pytest.raises(InvalidInput, match="checksum"):
                read_model(broken)


def test_a_pickle_is_not_a_model():
    with pytest.raises(InvalidInput, match="not a reviewrank model"):
        read_model(pickle.dumps({"weights": [1.0]}))


def test_a_later_format_is_named(trained):
    body = trained[0][0][len(HEADER) : -32]
    with pytest.raises(Unsupported, match="format 3"):
        read_model(sealed(b"reviewrank model\n\x03\0\0\0" + body))


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("positives", {"positives": (10, -(2**63))}),
        ("examples", {"examples": (2**32, 1)}),
        ("training_priors", {"training_priors": (0.5, 1.5)}),
        ("prior_evidence.examples", {"prior_evidence": PriorEvidence((1, 2, 3))}),
        ("coding_evidence.false_positives", {"coding_evidence": CodingEvidence((1, 1), (-1, 1))}),
        ("labels", {"labels": ("whole", "half \ud800")}),
    ],
)
def test_a_card_that_no_reply_could_carry_is_refused(client, trained, field, change):
    content, documents = trained[1]
    model = read_model(content)
    with pytest.raises(ReviewRankError) as refusal:
        client.score(documents, write_model(replace(model, card=replace(model.card, **change))))
    assert refusal.value.field == f"collection.model.card.{field}"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.integers(0, 5), st.randoms(use_true_random=False))
def test_a_tampered_model_scores_or_is_refused(trained, which, random):
    content, documents = trained[which]
    try:
        model = ServedModel.tried(read_model(mutated_model(content, random)), {}, Limits())
        scores = model.score(next(inputs.chunks(documents)), "documents")
    except RequestError as error:
        assert error.field.startswith(("collection.model", "documents"))
    else:
        assert codec.encode({"scores": scores}, ScoreResponse).scores.card.labels
        assert scores.posteriors.shape == (5, len(scores.card.labels))
        assert ((scores.posteriors >= 0) & (scores.posteriors <= 1)).all()
