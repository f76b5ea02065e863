"""Sentence vectors from a transformer, through ONNX Runtime."""

import threading
from collections import OrderedDict
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from reviewrank.values.documents import Strings
from reviewrank_service.errors import InvalidInput, Unsupported
from reviewrank_service.models.model import Encoder
from reviewrank_service.parallel import map_parallel

# By name: the Hugging Face repository, and its revision, since models depend on exact vectors.
PUBLISHED = {"minilm": ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")}
MOST_TOKENS = 256
# More of a text than its first tokens can come from.
_MOST_CHARACTERS = 16 * MOST_TOKENS
# The most recently used vectors are kept: about 350 MB of 384 numbers each.
CACHED_VECTORS = 200_000


def load_encoder(name_or_folder: str) -> Encoder:
    """A published encoder, downloaded on first use, or a folder, which gives its name.

    A folder holds tokenizer.json, and model.onnx or onnx/model.onnx.
    """
    try:
        if name_or_folder in PUBLISHED:
            return OnnxEncoder(name_or_folder, *_download(name_or_folder))
        folder = Path(name_or_folder).resolve()
        tokenizer = folder / "tokenizer.json"
        for network in (folder / "model.onnx", folder / "onnx" / "model.onnx"):
            if network.is_file() and tokenizer.is_file():
                return OnnxEncoder(folder.name, network, tokenizer)
    except ImportError as error:
        raise Unsupported("encoder", "install reviewrank[encoder] to use one") from error
    raise InvalidInput(
        "encoder",
        f"{name_or_folder!r} is neither {' nor '.join(PUBLISHED)} nor a folder that holds "
        "tokenizer.json and model.onnx",
    )


def _download(name: str) -> list[Path]:
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    repository, revision = PUBLISHED[name]
    files = "onnx/model.onnx", "tokenizer.json"
    try:
        return [Path(hf_hub_download(repository, file, revision=revision)) for file in files]
    except OSError as error:
        cause = f"could not download {repository}; name a folder that holds it instead"
        raise Unsupported("encoder", cause) from error


class OnnxEncoder:
    """The mean of a text's token vectors, at unit length."""

    def __init__(self, name: str, network: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Texts are spread over the cores instead.
        self.name = name
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._inputs = [given.name for given in self._session.get_inputs()]
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MOST_TOKENS)
            (self._width,) = self._vector("ready").shape
        except Exception as error:  # Neither library has a narrower class of error.
            cause = f"{network} with {tokenizer.name} does not give token vectors: {error}"
            raise InvalidInput("encoder", cause) from error
        self._cache: OrderedDict[bytes, NDArray[np.float32]] = OrderedDict()
        self._lock = threading.Lock()

    def encode(self, texts: Strings) -> NDArray[np.float32]:
        starts = [text[:_MOST_CHARACTERS] for text in texts]
        keys = [xxhash.xxh3_128_digest(text.encode()) for text in starts]
        with self._lock:
            vectors = {key: self._cache[key] for key in keys if key in self._cache}
        new = {key: text for key, text in zip(keys, starts, strict=True) if key not in vectors}
        vectors.update(zip(new, map_parallel(self._vector, new.values()), strict=True))
        with self._lock:
            for key, vector in vectors.items():
                self._cache[key] = vector
                self._cache.move_to_end(key)
            while len(self._cache) > CACHED_VECTORS:
                self._cache.popitem(last=False)
        return np.array([vectors[key] for key in keys], np.float32).reshape(-1, self._width)

    def _vector(self, text: str) -> NDArray[np.float32]:
        # One text at a time: nothing is padded, and no vector depends on its batch.
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        offered = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        states = self._session.run(None, {name: offered[name] for name in self._inputs})[0]
        total = states[0].sum(axis=0, dtype=np.float32)
        return np.asarray(total / (np.linalg.norm(total) or 1), np.float32)
