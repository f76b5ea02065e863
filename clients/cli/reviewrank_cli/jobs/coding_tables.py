"""A coding's tables of figures."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank.values.study import UNDEFINED
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.writing.cells import Cells, Columns, words


def frequencies(coded: CodedAnswers) -> Iterator[Columns]:
    """A table for each question, and for each group of its respondents."""
    table, inspection, codes = coded.crosstab, coded.inspection, len(coded.entries)
    size, nets = len(table.names), [""] * (len(table.names) - codes)
    beaten = defaultdict(list)
    for name, higher, lower in coded.differences():
        beaten[higher, name].append(coded.group_of(lower)[1])

    def percent(respondents: Floats, column: int) -> Floats:
        return np.asarray(100 * respondents[column] / (table.bases[column] or np.nan)).round(2)

    for n, question in enumerate(coded.questions):
        for column in coded.columns_of(n).tolist():
            by, group = coded.group_of(column)
            columns: dict[str, Cells] = {"question": [question.name] * size}
            columns |= {"by": [by] * size, "group": [group] * size} if coded.groupings else {}
            columns |= {
                "code": table.names,
                "label": [entry.short_label for entry in coded.entries] + nets,
                "kind": ["code"] * codes + ["net"] * len(nets),
                "assigned": np.round(table.assigned[column], 2),
                "assigned_percent": percent(table.assigned, column),
                "estimate": np.round(table.estimate[column], 2),
                "estimate_percent": percent(table.estimate, column),
                "lower_percent": percent(table.lower, column),
                "upper_percent": percent(table.upper, column),
                "base": np.full(size, round(float(table.bases[column]), 2)),
                "estimated_f": np.append(inspection.accuracy_by_code, [np.nan] * len(nets)).round(
                    3
                ),
                "low_support": words(("", "yes"), inspection.low_support.astype(np.int8)) + nets,
                "respondents": np.full(size, table.respondents[column]),
                "population_lower_percent": percent(table.population_lower, column),
                "population_upper_percent": percent(table.population_upper, column),
            }
            if coded.groupings:
                columns["higher_than"] = [";".join(beaten[column, name]) for name in range(size)]
            yield columns


def themes(coded: CodedAnswers) -> Columns:
    """In the columns of a frame, so that rows can be copied into one."""
    found = coded.result.study.themes
    return {
        "code": [entry.code for entry in coded.entries] if coded.drafted else [""] * len(found),
        "label": [", ".join(theme.words[:3]) for theme in found],
        "synonyms": [";".join(theme.words) for theme in found],
        "question": [";".join(question.name for question in coded.questions)] * len(found),
        "answers": np.array([theme.size for theme in found]),
        "typical_answers": [" | ".join(coded.texts[row] for row in t.rows) for t in found],
    }


def agreement(coded: CodedAnswers) -> Columns:
    """Krippendorff's alpha: of all coders, then of each with the others, overall and by code."""
    found, codes = coded.result.study.agreement, ["all", *(e.code for e in coded.entries)]
    judges, answers, alphas = [], np.zeros(0), np.zeros(0)
    if found is not None:
        judges, answers = ["all", *found.judges], np.append(found.answers, found.answers_by_judge)
        by_code = np.vstack([found.by_code, found.by_judge_and_code])
        alphas = np.column_stack([np.append(found.alpha, found.by_judge), by_code]).ravel()
    return {
        "question": [";".join(question.name for question in coded.questions)] * len(alphas),
        "coder": [judge for judge in judges for _ in codes],
        "code": codes * len(judges),
        "label": ["", *(entry.short_label for entry in coded.entries)] * len(judges),
        "shared_answers": np.repeat(answers, len(codes)),
        "alpha": np.where(alphas == UNDEFINED, np.nan, alphas).round(3),
    }
