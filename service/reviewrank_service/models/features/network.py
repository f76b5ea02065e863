"""A transformer's token vectors, through ONNX Runtime. No text's vectors depend on another text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import onnx
import onnxruntime

from reviewrank.values.arrays import Floats
from reviewrank_service.models.features.quantisation import quantise

Tokens = Sequence[Sequence[int]]

# Enough to reuse weights while they are in the CPU's cache.
_BATCH_TOKENS = 256
_TOKEN_OUTPUTS = ("last_hidden_state", "token_embeddings")


class Network:
    def __init__(self, source: Path | bytes, batch_tokens: int = 0) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Batches are spread over the cores instead.
        options.log_severity_level = 4  # Errors are raised all the same.
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = next((name for name in outputs if name in _TOKEN_OUTPUTS), outputs[0])
        # 0: one text at a time, since a network from elsewhere may scale a batch as a whole.
        self.batch_tokens = batch_tokens

    @classmethod
    def quantised(cls, path: Path) -> Self | None:
        network = onnx.load(path)
        return cls(network.SerializeToString(), _BATCH_TOKENS) if quantise(network) else None

    def batches(self, texts: Tokens) -> list[list[int]]:
        """Positions of texts that have the same number of tokens, so that nothing is padded."""
        by_length: dict[int, list[int]] = {}
        for position, tokens in enumerate(texts):
            by_length.setdefault(len(tokens), []).append(position)
        by_length.pop(0, None)
        return [
            positions[start : start + size]
            for length, positions in by_length.items()
            for size in [max(1, self.batch_tokens // length)]
            for start in range(0, len(positions), size)
        ]

    def states(self, batch: Tokens) -> Floats:
        """Texts by tokens by features."""
        tokens = np.array(batch, np.int64)
        offered = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
            "position_ids": np.indices(tokens.shape, np.int64)[1],
        }
        (states,) = self._session.run([self._output], {key: offered[key] for key in self._inputs})
        if states.shape[:-1] != tokens.shape:
            raise ValueError(f"its output {self._output} has no vector for each token")
        return np.asarray(states, np.float32)
