"""Sentence vectors from a sentence-transformers model with ONNX weights."""

import hashlib
import re
import threading
from collections import OrderedDict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import xxhash
from numpy.typing import NDArray

from reviewrank.values.documents import Strings
from reviewrank_service.cache import Cache
from reviewrank_service.errors import InvalidInput, Unsupported
from reviewrank_service.models.features.encoder_settings import EncoderSettings, read_settings
from reviewrank_service.parallel import map_parallel

if TYPE_CHECKING:
    from reviewrank_service.models.features.network import Network

# By name: the Hugging Face repository, its revision (models depend on the vectors) and settings.
PUBLISHED = {
    "minilm": (
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        EncoderSettings(max_tokens=256),
    ),
    "multilingual": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        EncoderSettings(max_tokens=128),
    ),
}
CACHE_BYTES = 64 << 20
_NETWORKS = ("model.onnx", "onnx/model.onnx")
# More than a token can come from, on average.
_TOKEN_CHARACTERS = 16
_TEXTS_AT_ONCE = 4096
# Quantised vectors are used if they keep this cosine with the exact ones, about the probes' centre.
_LEAST_COSINE = 0.95
_PROBES = (
    "The train was late again, and nobody told us why.",
    "Friendly staff",
    "It costs far too much for what you get",
    "I could not log in after the last update",
    "Nothing",
    "The nurses explained every step and I felt safe.",
)


# An encoder's recent vectors by their texts' hashes. They leave the server's cache all at once.
Vectors = OrderedDict[bytes, NDArray[np.float32]]


def load_encoder(source: str, cache: Cache[Vectors] | None = None) -> "OnnxEncoder":
    """By a published name, a folder, or a hub name. Downloads happen on first use.

    The model has tokenizer.json, and model.onnx or onnx/model.onnx.
    """
    try:
        name, folder = _located(source)
        networks = [folder / file for file in _NETWORKS if (folder / file).is_file()]
        if not networks or not (folder / "tokenizer.json").is_file():
            raise InvalidInput(
                "encoder",
                f"{source!r} is not {', '.join(PUBLISHED)}, or a folder or hub name of a model "
                "that holds tokenizer.json, and model.onnx or onnx/model.onnx",
            )
        settings = PUBLISHED[source][2] if source in PUBLISHED else read_settings(folder)
        files = networks[0], folder / "tokenizer.json"
        return OnnxEncoder(name, source, *files, settings, cache)
    except ImportError as error:
        raise Unsupported("encoder", "install reviewrank[encoder] to use one") from error
    except (InvalidInput, Unsupported):
        raise
    except Exception as error:  # The libraries have no narrower class of error.
        raise InvalidInput("encoder", f"{source} does not give vectors: {error}") from error


def _located(source: str) -> tuple[str, Path]:
    """The encoder's name, and its folder."""
    on_hub = re.fullmatch(r"\w[\w.-]*/[\w.-]+", source) and not Path(source).parent.is_dir()
    if source not in PUBLISHED and not on_hub:
        return Path(source).resolve().name, Path(source)

    from huggingface_hub import constants, hf_hub_download, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        if source in PUBLISHED:
            repository, revision, _ = PUBLISHED[source]
            hf_hub_download(repository, _NETWORKS[1], revision=revision)
            tokenizer = hf_hub_download(repository, "tokenizer.json", revision=revision)
            return source, Path(tokenizer).parent
        wanted = ["*.json", "*_Dense/model.safetensors", *(f"{file}*" for file in _NETWORKS)]
        return source, Path(snapshot_download(source, allow_patterns=wanted))
    except OSError as error:
        cause = f"could not download {source}; name a folder that holds it instead"
        raise Unsupported("encoder", cause) from error


class OnnxEncoder:
    """Vectors of unit length, each of which depends on its own text alone."""

    def __init__(
        self,
        name: str,
        source: str,
        network: Path,
        tokenizer: Path,
        settings: EncoderSettings,
        cache: Cache[Vectors] | None,
        exact: bool = False,
    ) -> None:
        from tokenizers import Tokenizer

        from reviewrank_service.models.features.network import Network

        self.name, self.source = name, source
        self._files, self._settings, self._cache = (network, tokenizer), settings, cache
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(settings.max_tokens)
        prefix = self._tokenizer.encode(settings.prefix.strip())
        closing_tokens = sum(prefix.special_tokens_mask[-1:])
        self._prefix_tokens = len(prefix) - closing_tokens if settings.prefix else 0

        fast = None if exact else Network.quantised(network)
        self._network = Network(network)
        self._width = len(settings.vector(self._network.states([[0]])[0], 0))
        if fast and self._is_faithful(fast):
            self._network = fast
        # Weights may lie in files beside the network's.
        self.sha256 = _sha256(
            [*network.parent.glob(f"{network.name}*"), tokenizer], settings, exact
        )
        self._lock = threading.Lock()

    @cached_property
    def format_1(self) -> "OnnxEncoder":
        """As models with no `encoder_sha256` were trained: exact, and deaf to the settings."""
        settings = EncoderSettings()
        return OnnxEncoder(self.name, self.source, *self._files, settings, None, exact=True)

    def encode(self, texts: Strings) -> NDArray[np.float32]:
        """Texts by features."""
        vectors = np.empty((len(texts), self._width), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            end = min(start + _TEXTS_AT_ONCE, len(texts))
            vectors[start:end] = self._cached(texts.slice(start, end))
        return vectors

    def _cached(self, texts: Strings) -> list[NDArray[np.float32]]:
        starts = [text[: _TOKEN_CHARACTERS * self._settings.max_tokens] for text in texts]
        keys = [xxhash.xxh3_128_digest(text.encode()) for text in starts]
        recent = (self._cache and self._cache.get(self.sha256)) or Vectors()
        with self._lock:
            vectors = {key: recent[key] for key in keys if key in recent}
        new = {key: text for key, text in zip(keys, starts, strict=True) if key not in vectors}
        vectors.update(zip(new, self._vectors(self._network, list(new.values())), strict=True))
        with self._lock:
            for key, vector in vectors.items():
                recent[key] = vector
                recent.move_to_end(key)
            while (size := len(recent) * (4 * self._width + 300)) > CACHE_BYTES:
                recent.popitem(last=False)
        if self._cache and recent:
            self._cache.put(self.sha256, recent, size)
        return [vectors[key] for key in keys]

    def _vectors(self, network: "Network", texts: list[str]) -> list[NDArray[np.float32]]:
        settings = self._settings
        texts = [(settings.prefix + text).strip() for text in texts]
        cased = map(str.lower, texts) if settings.lower_case else texts
        tokens = [self._tokenizer.encode(text).ids for text in cased]
        vectors = [np.zeros(self._width, np.float32)] * len(texts)

        def run(batch: list[int]) -> None:
            states = network.states([tokens[position] for position in batch])
            for position, text in zip(batch, states, strict=True):
                vectors[position] = settings.vector(text, self._prefix_tokens).astype(np.float32)

        map_parallel(run, network.batches(tokens))
        return vectors

    def _is_faithful(self, fast: "Network") -> bool:
        """Some networks have outliers that 8 bits cannot hold."""
        exact, near = (np.array(self._vectors(n, list(_PROBES))) for n in (self._network, fast))
        exact, near = exact - exact.mean(axis=0), near - exact.mean(axis=0)
        lengths = np.linalg.norm(exact) * np.linalg.norm(near)
        return bool((exact * near).sum() > _LEAST_COSINE * lengths)


def _sha256(files: list[Path], settings: EncoderSettings, exact: bool) -> str:
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return hashlib.sha256(
        b"".join(sorted(digests)) + settings.content() + b"exact" * exact
    ).hexdigest()
