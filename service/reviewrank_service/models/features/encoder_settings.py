"""How a sentence-transformers model makes one vector of a text, as its folder says."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from reviewrank.values.arrays import Floats

# Attention's memory grows with the square of a text's tokens.
MOST_TOKENS = 1024

# Each takes tokens by features. Several are joined in this order. The second name is a flag's.
_POOLINGS: dict[tuple[str, str], Callable[[Floats], Any]] = {
    ("cls", "cls_token"): lambda states: states[0],
    ("max", "max_tokens"): lambda states: states.max(axis=0),
    ("mean", "mean_tokens"): lambda states: states.mean(axis=0),
    ("mean_sqrt_len_tokens",) * 2: lambda states: states.sum(axis=0) / len(states) ** 0.5,
    ("weightedmean", "weightedmean_tokens"): lambda states: np.average(
        states, axis=0, weights=np.arange(1, len(states) + 1)
    ),
    ("lasttoken", "lasttoken"): lambda states: states[-1],
}
_POOL = {name: pool for (name, _), pool in _POOLINGS.items()}


@dataclass(frozen=True)
class Dense:
    weights: Floats
    bias: Floats
    tanh: bool

    def __call__(self, vector: Floats) -> Floats:
        mapped = self.weights @ vector + self.bias
        return np.tanh(mapped) if self.tanh else mapped


def unit_length(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1)


@dataclass(frozen=True)
class EncoderSettings:
    """The defaults are for a folder that says nothing."""

    max_tokens: int = 256
    prefix: str = ""
    lower_case: bool = False
    pooling: tuple[str, ...] = ("mean",)
    # Whether the prefix's own tokens are pooled.
    pool_prefix: bool = True
    layers: tuple[Callable[[Floats], Floats], ...] = ()

    def vector(self, states: Floats, prefix_tokens: int) -> Floats:
        """From one text's tokens by features. It has unit length: only directions are compared."""
        pooled = states if self.pool_prefix else states[min(prefix_tokens, len(states) - 1) :]
        parts = [_POOL[name](states if name == "cls" else pooled) for name in self.pooling]
        vector = np.concatenate(parts)
        for layer in self.layers:
            vector = layer(vector)
        return unit_length(vector)

    def content(self) -> bytes:
        """All that bears on a vector, to be hashed."""
        plain = self.max_tokens, self.prefix, self.lower_case, self.pooling, self.pool_prefix
        dense = [layer for layer in self.layers if isinstance(layer, Dense)]
        parts = (d.weights.tobytes() + d.bias.tobytes() + bytes([d.tanh]) for d in dense)
        return json.dumps([plain, [isinstance(layer, Dense) for layer in self.layers]]).encode() + (
            b"".join(parts)
        )


def read_settings(folder: Path) -> EncoderSettings:
    """Raises ValueError for a module or a pooling that is not supported."""
    pooling, layers = _json(folder / "1_Pooling/config.json"), list[Callable[[Floats], Floats]]()
    for module in _json(folder / "modules.json"):
        kind, place = module["type"].rpartition(".")[2], folder / module["path"]
        if kind == "Pooling":
            pooling = json.loads((place / "config.json").read_bytes())
        elif kind == "Dense":
            layers.append(_dense(place))
        elif kind == "Normalize":
            layers.append(unit_length)
        elif kind != "Transformer":
            raise ValueError(f"its module {kind} is not supported")
    if layers[-1:] == [unit_length]:
        layers.pop()
    transformer = _json(folder / "sentence_bert_config.json")
    limits = (
        _json(folder / "tokenizer_config.json").get("model_max_length"),
        _json(folder / "config.json").get("max_position_embeddings"),
    )
    limit = min(filter(None, limits), default=EncoderSettings.max_tokens)
    return EncoderSettings(
        int(min(transformer.get("max_seq_length") or limit, MOST_TOKENS)),
        _prefix(_json(folder / "config_sentence_transformers.json")),
        transformer.get("do_lower_case", False),
        _pooling(pooling),
        pooling.get("include_prompt", True),
        tuple(layers),
    )


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _pooling(config: dict[str, Any]) -> tuple[str, ...]:
    named = config.get("pooling_mode")
    flagged = [name for name, flag in _POOLINGS if config.get(f"pooling_mode_{flag}")]
    names = [named] if isinstance(named, str) else named or flagged or ["mean"]
    if unknown := set(names) - set(_POOL):
        raise ValueError(f"its pooling {min(unknown)} is not supported")
    return tuple(names)


def _prefix(config: dict[str, Any]) -> str:
    prompts: dict[str, str] = config.get("prompts") or {}
    if name := config.get("default_prompt_name"):
        return prompts[name]
    # A model that marks both sides of a search has never seen a bare text.
    marks_both = prompts.get("passage") or prompts.get("document")
    return prompts.get("query", "") if marks_both else ""


def _dense(folder: Path) -> Dense:
    activation = _json(folder / "config.json")["activation_function"].rpartition(".")[2]
    if activation not in ("Tanh", "Identity"):
        raise ValueError(f"its activation {activation} is not supported")
    arrays = safetensors.numpy.load_file(folder / "model.safetensors")
    weights = arrays["linear.weight"]
    return Dense(weights, arrays.get("linear.bias", 0 * weights[:, 0]), activation == "Tanh")
