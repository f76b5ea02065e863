"""Rewrites an ONNX network to multiply 8-bit integers, with a scale for each token.

ONNX Runtime's own quantiser takes one scale from a whole batch, so a text's vector would depend on
its neighbours. Here every token is scaled alone, which is also closer to the exact vector.
"""

from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from reviewrank.values.arrays import Floats

# CPUs without VNNI add products in 16 bits. Weights of 7 bits cannot overflow there.
_TOP_WEIGHT, _TOP = 63, 127
# A smaller table takes too little memory to be worth its rounding.
_LARGE_TABLE = 1 << 20


def quantise(network: ModelProto) -> bool:
    """In place. False if there is no float32 weight matrix, as in a network quantised already."""
    graph, versions = network.graph, {opset.domain: opset.version for opset in network.opset_import}
    matrices = {
        tensor.name: tensor
        for tensor in graph.initializer
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2
    }
    if not any(node.op_type == "MatMul" and node.input[1] in matrices for node in graph.node):
        return False
    new = _Graph(versions.get("", 0))
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            new.product(node, numpy_helper.to_array(matrices[node.input[1]]))
        elif _is_large_lookup(node, matrices):
            new.lookup(node, numpy_helper.to_array(matrices[node.input[0]]))
        else:
            new.nodes.append(NodeProto.FromString(node.SerializeToString()))
    used = {name for node in new.nodes for name in node.input}
    for name in matrices.keys() - used:
        graph.initializer.remove(matrices[name])
    del graph.node[:]
    graph.node.extend(new.nodes)
    graph.initializer.extend(new.constants)
    if "com.microsoft" not in versions:
        network.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return True


def _is_large_lookup(node: NodeProto, matrices: dict[str, TensorProto]) -> bool:
    if node.op_type != "Gather" or node.input[0] not in matrices:
        return False
    by_row = all(attribute.i == 0 for attribute in node.attribute)
    return by_row and bool(np.prod(matrices[node.input[0]].dims) >= _LARGE_TABLE)


def _rounded(values: Floats, axis: int, top: int) -> tuple[Any, Floats]:
    """Integers and their scales."""
    scales = np.maximum(values.max(axis, keepdims=True), -values.min(axis, keepdims=True)) / top
    scaled = values / np.where(scales > 0, scales, 1)
    return np.rint(scaled, out=scaled).astype(np.int8), scales


class _Graph:
    """The nodes and constants that replace a graph's. Each helper returns a tensor's name."""

    def __init__(self, opset: int) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._opset, self._tokens = opset, dict[str, tuple[str, str]]()
        self._step = self._constant(np.float32(1 / _TOP))
        self._zero = self._constant(np.uint8(_TOP + 1))

    def product(self, node: NodeProto, matrix: Floats) -> None:
        tokens, token_scales = self._quantised(node.input[0])
        weights, scales = _rounded(matrix, 0, _TOP_WEIGHT)
        inputs = tokens, self._constant(weights), self._step, self._constant(scales[0]), self._zero
        product = self._node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        self.nodes.append(helper.make_node("Mul", [product, token_scales], node.output))

    def lookup(self, node: NodeProto, table: Floats) -> None:
        rows, scales = (
            self._node("Gather", self._constant(part), node.input[1])
            for part in _rounded(table, 1, _TOP)
        )
        real = self._node("Cast", rows, to=TensorProto.FLOAT)
        self.nodes.append(helper.make_node("Mul", [real, scales], node.output))

    def _quantised(self, tokens: str) -> tuple[str, str]:
        if tokens not in self._tokens:
            sizes = self._node("Abs", tokens)
            if self._opset < 18:
                scales = self._node("ReduceMax", sizes, axes=[-1])
            else:
                scales = self._node("ReduceMax", sizes, self._constant(np.array([-1], np.int64)))
            scaled = self._node("Div", tokens, scales)
            integers = self._node("QuantizeLinear", scaled, self._step, self._zero)
            self._tokens[tokens] = integers, scales
        return self._tokens[tokens]

    def _constant(self, values: Any) -> str:
        name = f"quantised/constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def _node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"quantised/{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name
