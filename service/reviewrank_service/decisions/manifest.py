"""Hashes of everything that a result was made from."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
import xxhash

from reviewrank.values.analysis import Jobs, Manifest
from reviewrank.values.models import Scores


def manifest_of(scores: Scores, jobs: Jobs) -> Manifest:
    costs = jobs.review.costs if jobs.review else None
    # The model's name is not part of the input: the same model may come by name or as bytes.
    unnamed = dataclasses.replace(scores, card=dataclasses.replace(scores.card, name=""))
    columns = {
        name: {field: value for field, value in _flat(job) if isinstance(value, np.ndarray)}
        for name, job in (("review", jobs.review), ("inspection", jobs.inspection))
    }
    return Manifest(
        version=_version(),
        model_sha256=scores.card.sha256,
        input_hash=xxhash.xxh3_128_hexdigest(_json([unnamed, columns]).encode()),
        costs_sha256=hashlib.sha256(_json(costs).encode()).hexdigest() if costs else "",
        options=_json(jobs),
    )


def _flat(value: Any) -> Iterator[tuple[str, Any]]:
    for name, item in vars(value).items() if dataclasses.is_dataclass(value) else ():
        yield name, item
        yield from _flat(item)


@functools.cache
def _version() -> str:
    return version("reviewrank")


def _json(value: Any) -> str:
    return json.dumps(value, default=_plain, sort_keys=True)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return f"xxh3:{xxhash.xxh3_128_hexdigest(np.ascontiguousarray(value).data)}"
    return vars(value)
