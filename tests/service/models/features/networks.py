"""Small synthetic encoders, as sentence-transformers folders."""

import json

import numpy as np
import pytest

from tests.service.decisions.coding.helpers import TOPICS

onnx = pytest.importorskip("onnx")
tokenizers = pytest.importorskip("tokenizers")

WORDS = ["other", *(word for words in TOPICS.values() for word in words)]
# Words of one topic share a vector.
BY_TOPIC = np.repeat(np.eye(5, dtype=np.float32), [1, 5, 5, 5, 5], axis=0)


def write_network(path, table, matrix=None, opset=13):
    """Token vectors are the rows of `table`, times `matrix` if there is one."""
    helper, arrays = onnx.helper, {"table": table}
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["rows"])]
    if matrix is not None:
        arrays["matrix"] = matrix
        nodes.append(helper.make_node("MatMul", ["rows", "matrix"], ["states"]))
    graph = helper.make_graph(
        nodes,
        "synthetic",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.FLOAT, None)],
        [onnx.numpy_helper.from_array(np.float32(array), name) for name, array in arrays.items()],
    )
    opsets = [helper.make_opsetid("", opset)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
    return path


def write_encoder(folder, table=BY_TOPIC, matrix=None, words=WORDS, files=None):
    """`files` are the settings: JSON data by path."""
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary = tokenizers.models.WordLevel({word: i for i, word in enumerate(words)}, words[0])
    tokenizer = tokenizers.Tokenizer(vocabulary)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    write_network(folder / "model.onnx", table, matrix)
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)
