import numpy as np
import pytest
import safetensors.numpy

from reviewrank.values.documents import Strings
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features.encoder import load_encoder
from tests.service.models.features.networks import write_encoder

POOLING, LENGTH = "1_Pooling/config.json", "sentence_bert_config.json"
PROMPTS = "config_sentence_transformers.json"
PREFIXED = {PROMPTS: {"prompts": {"topic": "other "}, "default_prompt_name": "topic"}}


def modules(*kinds):
    return [
        {"type": f"sentence_transformers.models.{kind}", "path": f"{place}_{kind}"}
        for place, kind in enumerate(kinds)
    ]


def vector(folder, files, text="cheap cost rude"):
    return load_encoder(write_encoder(folder, files=files)).encode(Strings.of([text]))[0]


def unit(values):
    return pytest.approx(np.array(values) / np.linalg.norm(values), abs=1e-6)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, [0, 2, 1, 0, 0]),
        ({POOLING: {"pooling_mode_cls_token": True}}, [0, 1, 0, 0, 0]),
        ({POOLING: {"pooling_mode_max_tokens": True}}, [0, 1, 1, 0, 0]),
        ({POOLING: {"pooling_mode_weightedmean_tokens": True}}, [0, 3, 3, 0, 0]),
        ({POOLING: {"pooling_mode": "lasttoken"}}, [0, 0, 1, 0, 0]),
        ({POOLING: {"pooling_mode": ["cls", "mean"]}}, [0, 3, 0, 0, 0, 0, 2, 1, 0, 0]),
        ({LENGTH: {"max_seq_length": 2}}, [0, 1, 0, 0, 0]),
        ({"tokenizer_config.json": {"model_max_length": 2}}, [0, 1, 0, 0, 0]),
        (PREFIXED, [1, 2, 1, 0, 0]),
        ({**PREFIXED, POOLING: {"include_prompt": False}}, [0, 2, 1, 0, 0]),
        ({PROMPTS: {"prompts": {"query": "other ", "passage": "rude "}}}, [1, 2, 1, 0, 0]),
        ({PROMPTS: {"prompts": {"query": "other ", "document": ""}}}, [0, 2, 1, 0, 0]),
    ],
)
def test_a_folders_settings_are_honoured(tmp_path, files, expected):
    assert vector(tmp_path, files) == unit(expected)


def test_case_is_lowered_if_the_folder_says_so(tmp_path):
    assert vector(tmp_path, {}, "CHEAP") == unit([1, 0, 0, 0, 0])
    assert vector(tmp_path, {LENGTH: {"do_lower_case": True}}, "CHEAP") == unit([0, 1, 0, 0, 0])


def test_layers_follow_the_pooling_in_order(tmp_path):
    (tmp_path / "3_Dense").mkdir()
    layer = {"linear.weight": np.eye(5, dtype="f4")[1:3], "linear.bias": np.float32([0, 1])}
    safetensors.numpy.save_file(layer, tmp_path / "3_Dense/model.safetensors")
    files = {
        "modules.json": modules("Transformer", "Pooling", "Normalize", "Dense"),
        POOLING: {"pooling_mode_mean_tokens": True},
        "3_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
    }
    assert vector(tmp_path, files) == unit(np.tanh([2 / 5**0.5, 1 / 5**0.5 + 1]))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"modules.json": modules("Transformer", "LSTM")}, "module LSTM"),
        ({POOLING: {"pooling_mode": "median"}}, "pooling median"),
    ],
)
def test_what_cannot_be_honoured_is_refused(tmp_path, files, cause):
    with pytest.raises(InvalidInput, match=cause):
        vector(tmp_path, files)
