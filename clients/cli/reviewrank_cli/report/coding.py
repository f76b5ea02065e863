"""Coded answers, for the client: what people said, then how the coding was checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank.values.inspection import ANSWER_STATUSES, InspectionJob
from reviewrank.values.study import UNDEFINED
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.report.charts import Axis, Chart, Line, Mark
from reviewrank_cli.report.page import Part, page, part
from reviewrank_cli.wording import amount

_LETTERS = [a + b for a in ("", "A") for b in ascii_uppercase]


@dataclass(frozen=True)
class _Row:
    # Among the crosstab's names.
    position: int
    label: str
    # "net", "member" of one, or "code".
    kind: str


def coding_page(name: str, results: Sequence[CodedAnswers]) -> str:
    titles = [question.title for coded in results for question in coded.questions]
    parts = [one for coded in results for one in question_parts(coded, len(titles) > 1)]
    parts += (method_part(coded, len(results) > 1) for coded in results)
    return page(titles[0] if len(titles) == 1 else name, parts)


def question_parts(coded: CodedAnswers, titled: bool) -> list[Part]:
    return [
        part(
            "coding.html",
            question.title if titled else "What people said",
            "Unchecked" if coded.inspection.evidence == "none" else "Estimates",
            **_figures(coded, n),
        )
        for n, question in enumerate(coded.questions)
    ]


def _figures(coded: CodedAnswers, question: int) -> dict[str, Any]:
    table, study, own = coded.crosstab, coded.result.study, coded.rows_of(question)
    whole, *columns = coded.columns_of(question).tolist()
    bases = np.where(table.bases > 0, table.bases, np.nan)[:, None]
    # Without evidence there is no estimate, and only the codes as they stand.
    known = np.isfinite(table.estimate)
    shares = np.where(known, table.estimate, table.assigned) / bases
    typical: dict[int, list[str]] = {}
    for code, row in zip(study.typical_codes.tolist(), study.typical_rows.tolist(), strict=True):
        if own.start <= row < own.stop:
            typical.setdefault(code, []).append(coded.texts[row])
    groupings: dict[str, dict[int, str]] = {}
    for column in columns:
        letters = groupings.setdefault(coded.group_of(column)[0], {})
        letters[column] = _LETTERS[len(letters)]
    beaten: dict[tuple[int, int], list[int]] = {}
    for name, higher, other in sorted(coded.differences()):
        beaten.setdefault((higher, name), []).append(other)
    lower, upper = table.population_lower / bases, table.population_upper / bases
    return {
        "coded": coded,
        "rows": _rows(coded, np.nan_to_num(shares[whole]).tolist()),
        "whole": whole,
        "shares": shares.tolist(),
        "known": known,
        "assigned": (table.assigned / bases)[whole].tolist(),
        "lower": lower[whole].tolist(),
        "upper": upper[whole].tolist(),
        "most": float(np.nan_to_num([shares[whole], upper[whole]]).max(initial=0)),
        "typical": typical,
        "groupings": groupings,
        "beaten": beaten,
        "statuses": _statuses(coded, own),
    }


def _rows(coded: CodedAnswers, shares: list[float]) -> list[_Row]:
    """The commonest first, each code under its nets, and those such as "nothing" last."""
    entries = coded.entries

    def codes(net: str | None) -> list[_Row]:
        kind = "code" if net is None else "member"
        own = [n for n, e in enumerate(entries) if (not e.nets if net is None else net in e.nets)]
        own.sort(key=lambda n: -shares[n])
        return [_Row(n, entries[n].short_label or entries[n].code, kind) for n in own]

    nets = enumerate(coded.job.frame.nets, len(entries))
    blocks = [[_Row(n, net.name, "net"), *codes(net.name)] for n, net in nets]
    blocks += ([row] for row in codes(None))
    blocks.sort(
        key=lambda b: (
            all(entries[r.position].exclusive for r in b if r.kind != "net"),
            -shares[b[0].position],
        )
    )
    return [row for block in blocks for row in block]


def _statuses(coded: CodedAnswers, rows: slice) -> dict[str, int]:
    counts = np.bincount(coded.inspection.statuses[rows], minlength=len(ANSWER_STATUSES))
    return dict(zip(ANSWER_STATUSES, counts.tolist(), strict=True))


def method_part(coded: CodedAnswers, titled: bool) -> Part:
    inspection, found = coded.inspection, coded.result.study.agreement
    accuracy = np.append(inspection.estimated_accuracy, inspection.accuracy_by_depth)
    depth = inspection.depth_for_target
    if depth is None:
        depth = -(-len(inspection.ranking) // 10)
    evident = inspection.evidence != "none" and bool(np.isfinite(accuracy).all())
    which = f": {', '.join(question.name for question in coded.questions)}" * titled
    return part(
        "coding_method.html",
        f"How the coding was checked{which}",
        "The model's estimates" if evident else "No evidence yet",
        coded=coded,
        evident=evident,
        statuses=_statuses(coded, slice(None)),
        accuracy=accuracy.tolist(),
        depth=depth,
        curve=_depth_chart(accuracy, depth, coded.job) if evident and depth else None,
        agreement=found if found and found.alpha != UNDEFINED else None,
        undefined=UNDEFINED,
        manifest=coded.result.manifest,
    )


def _depth_chart(accuracy: Floats, depth: int, job: InspectionJob) -> Chart:
    depths = np.arange(len(accuracy), dtype=float)
    lines = [Line("Inspecting in the order given", depths, accuracy)]
    if job.target is not None:
        lines.append(Line("Target", depths[[0, -1]], np.full(2, job.target), "baseline dashed"))
    lowest = min(0.95, *(float(line.y.min()) for line in lines))
    return Chart(
        "Estimated accuracy against the number of answers inspected",
        Axis.over("Answers inspected", 0, max(depths[-1], 5), amount),
        Axis.over(f"Estimated {job.average} F{job.beta:g}", lowest, 1, "{:.2f}".format),
        lines,
        [Mark(f"After {depth:,}" if depth else "Now", depth, accuracy[depth])],
    )
