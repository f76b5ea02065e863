"""Another machine's codes, in columns of the answers' own file."""

from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank.values.rounds import NO_OPINION, Opinions
from reviewrank_cli.files.coding.cells import given_codes
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.columns import CodeColumns, code_of, matching, short_name
from reviewrank_cli.files.coding.judgments import flags_of
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.inputs.opinions import read_opinions


def coding_opinions(survey: Survey, questions: Sequence[int], codes: CodeList) -> Opinions | None:
    """For the stacked answers of `questions`. Each --opinion-column is one source."""
    table, size = survey.table, len(survey)
    found: dict[tuple[str, int], Floats] = {}
    for pattern in table.reading.opinion_column:
        columns = matching(table, [pattern])
        if not columns:
            cause = f"--opinion-column {quoted(pattern)} fits none of {table.describe()}"
            raise table.problem(cause)
        owners = [_question_of(survey, column) for column in columns]
        for n, question in enumerate(questions):
            own = [c for c, owner in zip(columns, owners, strict=True) if owner == question]
            for code, values in _by_code(survey, own, codes).items():
                every = found.setdefault(
                    (pattern, code), np.full(len(questions) * size, NO_OPINION)
                )
                every[n * size : (n + 1) * size] = values
    if not found:
        return None
    labels = tuple(codes.names[code] for _, code in found)
    return Opinions(
        tuple(source for source, _ in found), labels, np.column_stack(list(found.values()))
    )


def _question_of(survey: Survey, column: int) -> int:
    name, asked = survey.table.names[column], [question.name for question in survey.questions]
    owners = [question for question in asked if short_name(name, question) or len(asked) == 1]
    if not owners:
        cause = f"{survey.table.describe([column])} must start with one of {listed(asked)}"
        raise survey.table.problem(f"{cause}, to say which question it is about")
    return asked.index(max(owners, key=len))


def _by_code(survey: Survey, columns: list[int], codes: CodeList) -> dict[int, Floats]:
    """From a column for each code, or from columns that name codes."""
    table, rows = survey.table, survey.rows
    named = [codes.find(code_of(table, n, table.names[n], codes)) for n in columns]
    sampled = {cell for n in columns for cell in table.sampled(n)}
    if None not in named and not sampled.difference("01").intersection(codes.names):
        return {code or 0: read_opinions(rows, n) for code, n in zip(named, columns, strict=True)}
    given = given_codes(rows, CodeColumns(tuple(columns)), codes, range(len(rows)))
    silent = np.array([some is None for some in given])[:, None]
    return dict(enumerate(np.where(silent, NO_OPINION, flags_of(given, len(codes.names))).T))
