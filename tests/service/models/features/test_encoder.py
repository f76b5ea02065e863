import numpy as np
import pytest

from reviewrank import Client, ReviewRankError
from reviewrank.values.documents import Strings
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features import encoder as encoders
from reviewrank_service.rpc.server import local_server
from tests.service.decisions.coding.helpers import TOPICS, f_measure, survey

pytest.importorskip("onnxruntime")
tokenizers = pytest.importorskip("tokenizers")


def message(*fields):
    """Protobuf, from (field number, whole number or bytes) pairs."""

    def varint(number):
        return (
            bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
        )

    return b"".join(
        varint(tag << 3) + varint(value)
        if isinstance(value, int)
        else varint(tag << 3 | 2) + varint(len(value)) + value
        for tag, value in fields
    )


def lookup_network(table):
    """An ONNX model whose token vectors are the rows of `table`."""
    real, whole = (message((1, message((1, kind)))) for kind in (1, 7))
    weights = message(*((1, size) for size in table.shape), (2, 1), (8, b"t"), (9, table.tobytes()))
    node = message((1, b"t"), (1, b"input_ids"), (2, b"states"), (4, b"Gather"))
    ends = (11, message((1, b"input_ids"), (2, whole))), (12, message((1, b"states"), (2, real)))
    return message((1, 8), (8, message((2, 13))), (7, message((1, node), (5, weights), *ends)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A synthetic encoder that knows which words share a topic."""
    folder = tmp_path_factory.mktemp("encoders") / "topics"
    folder.mkdir()
    words = ["other", *(word for words in TOPICS.values() for word in words)]
    vocabulary = tokenizers.models.WordLevel({word: i for i, word in enumerate(words)}, "other")
    tokenizer = tokenizers.Tokenizer(vocabulary)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    table = np.repeat(np.eye(5, dtype=np.float32), [1, 5, 5, 5, 5], axis=0)
    (folder / "model.onnx").write_bytes(lookup_network(table))
    return folder


@pytest.fixture
def encoded(monkeypatch):
    """Every text that goes through a network."""
    texts, vector = [], encoders.OnnxEncoder._vector
    monkeypatch.setattr(
        encoders.OnnxEncoder, "_vector", lambda self, text: texts.append(text) or vector(self, text)
    )
    return texts


def test_a_vector_is_the_mean_of_the_tokens_at_unit_length(folder):
    vectors = encoders.load_encoder(str(folder)).encode(Strings.of(["cheap cost rude", ""]))
    assert vectors == pytest.approx(np.array([[0, 2, 1, 0, 0], [0] * 5]) / np.sqrt(5))


def test_the_cache_drops_what_was_used_longest_ago(folder, encoded, monkeypatch):
    monkeypatch.setattr(encoders, "CACHED_VECTORS", 2)
    encoder = encoders.load_encoder(str(folder))
    encoded.clear()
    for text in "abacab":
        encoder.encode(Strings.of([text, text]))
    assert encoded == list("abcb")


def test_an_encoder_codes_unseen_words_and_encodes_no_text_twice(folder, encoded):
    (texts, codes), (answers, truth) = survey(600), survey(100, 1)
    unseen = {word for words in TOPICS.values() for word in words[3:]}
    kept = [row for row, text in enumerate(texts) if not unseen & set(text.split())]
    given = [texts[row] for row in kept], codes[kept], answers
    with local_server(encoders=(str(folder),)) as address, Client(address) as client:
        assert f_measure(client.start_coding(*given).codes(), truth, "macro") < 0.9
        coding = client.start_coding(*given, encoder="topics")
        assert f_measure(coding.codes(), truth, "macro") > 0.95
        rows = coding.next_batch(10)
        coding.record(rows, truth[rows])
        assert (coding.codes()[rows] == truth[rows]).all()
    assert len(encoded) == len(set(encoded)) > len(answers)


def test_a_request_cannot_load_an_encoder(client, folder):
    for name in ("minilm", str(folder)):
        with pytest.raises(ReviewRankError, match="operator"):
            client.train(*survey(10), encoder=name)


def test_a_folder_without_an_encoder_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="neither minilm nor a folder"):
        encoders.load_encoder(str(tmp_path))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("broken")
    with pytest.raises(InvalidInput, match="does not give token vectors"):
        encoders.load_encoder(str(tmp_path))


def test_minilm_knows_meaning_and_ignores_the_batch(reference):
    texts = ["It costs too much", "Far too expensive", "The nurses were kind " * 500]
    vectors = encoders.load_encoder("minilm").encode(Strings.of(texts))
    assert vectors[0] @ vectors[1] > 0.6 > 0.2 > vectors[0] @ vectors[2]
    assert (encoders.load_encoder("minilm").encode(Strings.of(texts[1:2])) == vectors[1]).all()
