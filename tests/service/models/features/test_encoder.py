from dataclasses import replace

import numpy as np
import pytest

from reviewrank import Client, ModelSource, ReviewRankError
from reviewrank.values.documents import Strings
from reviewrank_service.cache import Cache
from reviewrank_service.errors import InvalidInput
from reviewrank_service.memory import MemoryBudget
from reviewrank_service.models.features.encoder import OnnxEncoder, load_encoder
from reviewrank_service.models.storage.file import read_model, write_model
from reviewrank_service.rpc.server import local_server
from tests.service.decisions.coding.helpers import TOPICS, f_measure, survey
from tests.service.models.features.networks import BY_TOPIC, write_encoder, write_network

pytest.importorskip("onnxruntime")

FIRST_TOKEN = {"1_Pooling/config.json": {"pooling_mode_cls_token": True}}


@pytest.fixture
def folder(tmp_path):
    return write_encoder(tmp_path / "topics")


@pytest.fixture
def encoded(monkeypatch):
    """Every text that goes through a network."""
    seen, vectors = [], OnnxEncoder._vectors

    def watched(self, network, texts):
        seen.extend(texts)
        return vectors(self, network, texts)

    monkeypatch.setattr(OnnxEncoder, "_vectors", watched)
    return seen


def posteriors(folder, content, texts):
    with local_server(encoders=(folder,)) as address, Client(address) as client:
        return client.score(texts, ModelSource(content=content)).posteriors


def trained(folder):
    with local_server(encoders=(folder,)) as address, Client(address) as client:
        return client.train(*survey(100), encoder=folder).content


def test_a_text_with_no_tokens_has_a_vector_of_zeros(folder):
    assert not load_encoder(folder).encode(Strings.of(["", " "])).any()


def test_the_cache_drops_what_was_used_longest_ago(folder, encoded, monkeypatch):
    monkeypatch.setattr("reviewrank_service.models.features.encoder.CACHE_BYTES", 700)
    budget = MemoryBudget(1 << 30)
    encoder = load_encoder(folder, Cache(budget, "vectors", 1 << 30))
    for text in "abacab":
        encoder.encode(Strings.of([text, text]))
    assert encoded == list("abcb")
    budget.take(budget.open(), 1 << 30)
    encoder.encode(Strings.of(["b"]))
    assert encoded == list("abcbb")


def test_an_encoder_codes_unseen_words_and_encodes_no_text_twice(folder, encoded):
    (texts, codes), (answers, truth) = survey(600), survey(100, 1)
    unseen = {word for words in TOPICS.values() for word in words[3:]}
    kept = [row for row, text in enumerate(texts) if not unseen & set(text.split())]
    given = [texts[row] for row in kept], codes[kept], answers
    with local_server(encoders=(folder,)) as address, Client(address) as client:
        assert f_measure(client.start_coding(*given).codes(), truth, "macro") < 0.9
        coding = client.start_coding(*given, encoder="topics")
        assert f_measure(coding.codes(), truth, "macro") > 0.95
        rows = coding.next_batch(10)
        coding.record(rows, truth[rows])
        assert (coding.codes()[rows] == truth[rows]).all()
    assert len(encoded) == len(set(encoded)) > len(answers)


def test_a_model_knows_its_encoder_by_content(folder, tmp_path):
    model, texts = trained(folder), survey(20, 1)[0]
    renamed = write_encoder(tmp_path / "another name")
    assert (posteriors(renamed, model, texts) == posteriors(folder, model, texts)).all()
    for change in ({"table": BY_TOPIC[::-1]}, {"files": FIRST_TOKEN}):
        with pytest.raises(ReviewRankError, match="not the one that the model was trained with"):
            posteriors(write_encoder(tmp_path / "other/topics", **change), model, texts)


def test_a_model_that_only_names_its_encoder_gets_the_vectors_it_was_trained_on(folder, tmp_path):
    content, texts = trained(folder), survey(20, 1)[0]
    model = read_model(content)
    named = write_model(replace(model, card=replace(model.card, encoder_sha256="")))
    with_settings = write_encoder(tmp_path / "other/topics", files=FIRST_TOKEN)
    assert (posteriors(with_settings, named, texts) == posteriors(folder, content, texts)).all()


@pytest.mark.parametrize("opset", [13, 18])
def test_a_quantised_network_is_close_and_ignores_the_batch(tmp_path, opset):
    from reviewrank_service.models.features.network import Network

    random = np.random.default_rng(0)
    # Tokens of very different sizes, so that a scale for the whole batch would show.
    table = random.normal(size=(1 << 14, 64)) * 10 ** random.uniform(-2, 2, (1 << 14, 1))
    path = write_network(tmp_path / "model.onnx", table, random.normal(size=(64, 32)), opset)
    exact, fast = Network(path), Network.quantised(path)
    batch = random.integers(len(table), size=(20, 7))
    states, wanted = fast.states(batch), exact.states(batch)
    errors = np.linalg.norm(states - wanted, axis=2) / np.linalg.norm(wanted, axis=2)
    assert 0 < errors.max() < 0.03
    assert all((fast.states([text])[0] == states[row]).all() for row, text in enumerate(batch))


def test_a_network_that_8_bits_cannot_hold_stays_exact(tmp_path):
    table = np.column_stack([np.eye(3), np.full(3, 1e4)])
    folder = write_encoder(tmp_path, table, np.eye(4, 3), ["other", "staff", "train"])
    assert load_encoder(folder).encode(Strings.of(["staff"])).tolist() == [[0, 1, 0]]


def test_encoders_that_differ_share_neither_a_name_nor_a_hash(folder, tmp_path):
    encoder, other = load_encoder(folder), write_encoder(tmp_path / "b/topics", BY_TOPIC[::-1])
    assert encoder.sha256 != encoder.format_1.sha256
    with (
        pytest.raises(InvalidInput, match="called 'topics'"),
        local_server(encoders=(folder, other)),
    ):
        pass


def test_a_request_cannot_load_an_encoder(client, folder):
    for name in ("minilm", folder):
        with pytest.raises(ReviewRankError, match="operator"):
            client.train(*survey(10), encoder=name)


def test_a_folder_without_an_encoder_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="a folder or hub name of a model that holds"):
        load_encoder(str(tmp_path))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("broken")
    with pytest.raises(InvalidInput, match="does not give vectors"):
        load_encoder(str(tmp_path))


def test_minilm_knows_meaning_and_ignores_the_batch(reference):
    texts = ["It costs too much", "This is very expensive", "The nurses were kind " * 500]
    encoder = load_encoder("minilm")
    vectors = encoder.encode(Strings.of(texts))
    assert vectors[0] @ vectors[1] > 0.6 > 0.2 > vectors[0] @ vectors[2]
    assert (encoder.encode(Strings.of(texts[1:2])) == vectors[1]).all()
    assert 0.98 < encoder.format_1.encode(Strings.of(texts[:1]))[0] @ vectors[0] < 0.9999
