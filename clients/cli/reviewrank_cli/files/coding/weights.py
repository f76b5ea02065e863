"""Respondent weights, told from columns that hold kilograms."""

import re

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.progress import note

_CERTAIN = names.tiers("respondent weight, survey weight, sample weight, sampling weight")
_MAYBE = re.compile(r"weight|wgt|wght|gewicht|poids|(\b|_)wt|wt\b", re.IGNORECASE)
_MEASURES = re.compile(r"(height|bmi|waist|length|width)(cm|m|in|inches)?|weightunits?")
_FIX = "pass --weight-column if it holds respondent weights, or --unweighted"


def read_weights(survey: Survey, name: str | None) -> tuple[int | None, Floats | None]:
    """The column, and a weight for each respondent."""
    table, rows = survey.table, survey.rows
    if (column := table.column([name] if name else [], _CERTAIN, "--weight-column")) is not None:
        return column, rows.numbers(column)
    usual = table.usual(names.WEIGHT, "--weight-column")
    others = [n for n, name in enumerate(table.names) if _MAYBE.search(name) and n != usual]
    for column in [usual, *others] if usual is not None else others:
        try:
            numbers = rows.numbers(column)
        except FileProblem as problem:
            if column == usual and not _beside_measures(survey):
                fix = "mend it, or pass --unweighted"
                raise table.problem(f"{problem.cause}; {fix}", problem.row) from problem
            continue
        # Weights are scaled to average 1, though a part of a sample may stray from that.
        about_one = 0.8 < numbers.mean() < 1.25
        if column != usual:
            if about_one and (numbers % 1).any():
                raise table.problem(f"{table.describe([column])} may matter: {_FIX}")
        elif not about_one and _beside_measures(survey):
            note(f"{table.path}: {table.describe([column])} is a measurement, and weights nothing")
        elif about_one or (numbers.min() <= 1 and np.median(numbers) <= 3):
            return column, numbers
        else:
            cause = f"{table.describe([column])} averages {numbers.mean():,.1f}, and not about 1"
            raise table.problem(f"{cause}; {_FIX}")
    return None, None


def _beside_measures(survey: Survey) -> bool:
    return any(_MEASURES.fullmatch(names.plain(name)) for name in survey.table.names)
