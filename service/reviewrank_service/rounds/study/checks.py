"""Checking what a caller asks of a study."""

from dataclasses import replace

import numpy as np

from reviewrank.values.study import NONE, StudyJob
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.errors import InvalidInput, LimitExceeded
from reviewrank_service.rounds.collection import Collection

MOST_THEMES = MOST_TYPICAL_ANSWERS = MOST_GROUPINGS = 100
MOST_QUESTIONS = MOST_GROUPS = 200
MOST_COLUMNS = 2000


def checked_job(job: StudyJob, collection: Collection) -> StudyJob:
    """With `groups` as answers by groupings."""
    size, width = collection.size, len(job.groupings)
    if not 0 <= job.overlap <= 1:
        raise InvalidInput("study.overlap", "must be from 0 to 1")
    _at_most("study.themes", job.themes, MOST_THEMES)
    _at_most("study.typical_answers", job.typical_answers, MOST_TYPICAL_ANSWERS)
    _at_most("study.groupings", width, MOST_GROUPINGS)
    questions = 1
    if job.questions is not None:
        rows = collection.rows if len(job.questions) == collection.rows else size
        check_column("study.questions", job.questions, rows, 0, MOST_QUESTIONS - 1)
        questions = int(job.questions[:size].max()) + 1

    groups = np.zeros((size, 0), np.int8) if job.groups is None else job.groups
    if groups.size != size * width or groups.shape[1:] not in ((), (width,)):
        raise InvalidInput("study.groups", f"needs {width} for each of {size:,} answers")
    groups = groups.reshape(size, width)
    for grouping, column in zip(job.groupings, groups.T, strict=True):
        _at_most("study.groupings.groups", len(grouping.groups), MOST_GROUPS)
        check_column("study.groups", column, size, NONE, len(grouping.groups) - 1)
    columns = questions * (1 + sum(len(grouping.groups) for grouping in job.groupings))
    _at_most("study.groupings", columns, MOST_COLUMNS, " columns of questions by groups")
    return replace(job, groups=groups)


def _at_most(field: str, count: int, most: int, what: str = "") -> None:
    if count > most:
        raise LimitExceeded(field, f"{count:,}{what} is past the limit of {most:,}")
