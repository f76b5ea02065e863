"""The model file: data only, versioned and checksummed.

    "reviewrank model\\n" | format version, uint32 | safetensors | SHA-256 of all before it

One of the tensors holds JSON that says how the others make up the model. Nothing is compressed,
so a model takes about as much memory as its file.
"""

import hashlib
import importlib
import json
from dataclasses import replace

import numpy as np
import safetensors.numpy

from reviewrank_service.cards import with_task
from reviewrank_service.errors import InvalidInput, Unsupported
from reviewrank_service.models.model import FIELD, Model
from reviewrank_service.models.stored import Arrays, flatten, restore

# Format 2 only adds classes and fields, so format 1 is read as it is.
FORMAT_VERSION = 2
_MAGIC = b"reviewrank model\n"
_HEADER_BYTES = len(_MAGIC) + 4
_CHECKSUM_BYTES = 32

# Importing these registers their stored classes.
_SCORER_MODULES = (
    "coding.scorer",
    "logistic",
    "review.scorer",
    "used_columns",
)
for _module in _SCORER_MODULES:
    importlib.import_module(f"reviewrank_service.models.learners.{_module}")


def write_model(model: Model) -> bytes:
    arrays: Arrays = {}
    structure = flatten(replace(model, card=replace(model.card, name="", sha256="")), arrays)
    arrays["structure"] = np.frombuffer(json.dumps(structure, allow_nan=False).encode(), np.uint8)
    content = _MAGIC + FORMAT_VERSION.to_bytes(4, "little") + safetensors.numpy.save(arrays)
    return content + hashlib.sha256(content).digest()


def read_model(content: bytes) -> Model:
    if not content.startswith(_MAGIC):
        raise InvalidInput(FIELD, "this is not a reviewrank model file")
    digest = hashlib.sha256(memoryview(content)[:-_CHECKSUM_BYTES])
    if digest.digest() != content[-_CHECKSUM_BYTES:]:
        raise InvalidInput(FIELD, "the model file is corrupt or cut short: its checksum is wrong")
    version = int.from_bytes(content[len(_MAGIC) : _HEADER_BYTES], "little")
    if not 1 <= version <= FORMAT_VERSION:
        cause = f"the model file has format {version}; this server reads up to {FORMAT_VERSION}"
        raise Unsupported(FIELD, cause)
    try:
        arrays = safetensors.numpy.load(content[_HEADER_BYTES:-_CHECKSUM_BYTES])
        model: Model = restore(Model, json.loads(arrays.pop("structure").tobytes()), arrays)
    except Exception as error:
        raise InvalidInput(FIELD, "the model file is malformed") from error
    digest.update(content[-_CHECKSUM_BYTES:])
    return replace(model, card=replace(with_task(model.card), name="", sha256=digest.hexdigest()))
