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
from reviewrank.values.coding_round import CodingBrief, CodingRoundRequest
from reviewrank.values.models import Scores
from reviewrank.values.review_round import ReviewBrief, ReviewRoundRequest
from reviewrank.values.rounds import RoundOptions
from reviewrank.values.study import StudyJob


@dataclasses.dataclass(frozen=True, eq=False)
class _RoundJobs(Jobs):
    brief: ReviewBrief | CodingBrief | None = None
    options: RoundOptions | None = None
    study: StudyJob | None = None


def round_manifest(
    scores: Scores, jobs: Jobs, request: ReviewRoundRequest | CodingRoundRequest, *inputs: Any
) -> Manifest:
    """`inputs` are whatever other arrays, or values that hold arrays, bear on the result."""
    options = dataclasses.replace(request.options, return_model=False, return_scores=False)
    study = request.study if isinstance(request, CodingRoundRequest) else None
    jobs = _RoundJobs(**vars(jobs), brief=request.brief, options=options, study=study)
    return manifest_of(scores, jobs, request.opinions, dict(_arrays(study)), *inputs)


def manifest_of(scores: Scores, jobs: Jobs, *inputs: Any) -> Manifest:
    costs = jobs.review.costs if jobs.review else None
    # The model's name is not part of the input: the same model may come by name or as bytes.
    unnamed = dataclasses.replace(scores, card=dataclasses.replace(scores.card, name=""))
    columns = {"review": dict(_arrays(jobs.review)), "inspection": dict(_arrays(jobs.inspection))}
    return Manifest(
        version=_version(),
        model_sha256=scores.card.sha256,
        input_hash=xxhash.xxh3_128_hexdigest(_json([unnamed, columns, *inputs]).encode()),
        costs_sha256=hashlib.sha256(_json(costs).encode()).hexdigest() if costs else "",
        options=_json(jobs),
    )


def _arrays(value: Any) -> Iterator[tuple[str, Any]]:
    for name, item in vars(value).items() if dataclasses.is_dataclass(value) else ():
        yield from [(name, item)] if isinstance(item, np.ndarray) else _arrays(item)


@functools.cache
def _version() -> str:
    return version("reviewrank")


def _json(value: Any) -> str:
    return json.dumps(value, default=_plain, sort_keys=True)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return f"xxh3:{xxhash.xxh3_128_hexdigest(np.ascontiguousarray(value).data)}"
    return vars(value)
