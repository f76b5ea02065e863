"""Upper estimates, in bytes, of what each step makes, from the shapes of what it is given.

The factors are measured: `python -m benchmarks.memory` sets each estimate beside its peak.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.analysis import Jobs
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.documents import Documents
from reviewrank.values.models import ModelCard, Scores
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.sampling import SampleDesign, SampleReview
from reviewrank.values.training import TrainingJob
from reviewrank_service.rounds.inputs import RoundInputs


def columns_of(value: Any) -> list[NDArray[Any] | memoryview]:
    """Every array and run of bytes in a request's part or a reply. Small calls wait for this."""
    columns: list[NDArray[Any] | memoryview] = []
    waiting = [value]
    for item in waiting:
        if isinstance(item, np.ndarray):
            columns.append(item)
        elif type(item) is bytes:
            columns.append(memoryview(item))
        elif type(item) is dict:
            waiting += item.values()
        elif type(item) is tuple and item and hasattr(item[0], "__dict__"):
            waiting += item
        elif hasattr(item, "__dict__") and type(item) is not ModelCard:
            waiting += vars(item).values()
    return columns


def of_value(value: Any) -> int:
    return sum([column.nbytes for column in columns_of(value)])


def of_scoring(card: ModelCard, documents: Documents) -> int:
    return 60 * len(documents) * len(card.labels) + 10 * of_value(documents)


def of_decisions(scores: Scores, jobs: Jobs, plan: bool | None, inspect: bool) -> int:
    return 20 * scores.posteriors.size + 100 * len(scores.posteriors)


def of_training(job: TrainingJob) -> int:
    return 10 * of_value(job)


def of_sampling(job: SampleDesign | SampleReview) -> int:
    return 50 * len(job.strata)


def of_review_round(request: ReviewRoundRequest, inputs: RoundInputs) -> int:
    return 200 * inputs.collection.rows


def of_coding_round(request: CodingRoundRequest, inputs: RoundInputs) -> int:
    return 200 * inputs.collection.rows
