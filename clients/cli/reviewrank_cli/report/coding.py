"""Coded answers and their inspection, for a research manager."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reviewrank import Inspection, InspectionJob, ModelCard, RankedInspection
from reviewrank.values.arrays import Floats
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank_cli.report.charts import Axis, Chart, Line, Mark
from reviewrank_cli.report.page import LISTED, Part, page, part
from reviewrank_cli.wording import amount


def coding_page(
    title: str,
    result: RankedInspection,
    job: InspectionJob,
    card: ModelCard,
    ids: Sequence[str],
    texts: Sequence[str],
    wording: Mapping[str, str],
) -> str:
    return page(title, [coding_part(result, job, card, ids, texts, wording)])


def coding_part(
    result: RankedInspection,
    job: InspectionJob,
    card: ModelCard,
    ids: Sequence[str],
    texts: Sequence[str],
    wording: Mapping[str, str],
) -> Part:
    inspection = result.inspection
    names = [f"{code} {wording.get(code, '')}".strip() for code in card.labels]
    first = [
        {
            "id": ids[row],
            "text": texts[row] if texts else "",
            "codes": [names[code] for code in np.flatnonzero(inspection.codes[row])],
            "copies": np.count_nonzero(inspection.representatives == row),
        }
        for row in inspection.ranking[:LISTED].tolist()
    ]
    statuses = np.bincount(inspection.statuses, minlength=len(ANSWER_STATUSES))
    accuracy = np.append(inspection.estimated_accuracy, inspection.accuracy_by_depth)
    depth = inspection.depth_for_target
    if depth is None:
        depth = -(-len(inspection.ranking) // 10)
    return part(
        "coding.html",
        "Coding and inspection",
        "The model's estimates",
        answers=len(inspection.statuses),
        statuses=dict(zip(ANSWER_STATUSES, statuses.tolist(), strict=True)),
        waiting=len(inspection.ranking),
        accuracy=accuracy,
        depth=depth,
        aims_at_target=inspection.depth_for_target is not None,
        first=first,
        curve=_depth_chart(accuracy, depth, job) if len(inspection.ranking) else None,
        frequencies=_frequencies(inspection, names, result.priors.training.tolist()),
        base=inspection.frequencies.base,
        manifest=result.manifest,
        job=job,
        card=card,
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


def _frequencies(
    inspection: Inspection, names: Sequence[str], in_examples: Sequence[float]
) -> list[dict[str, Any]]:
    """A row for each code, then for each net, with counts as shares of those who answered."""
    table = inspection.frequencies
    shares = np.array([table.assigned, table.estimate, table.lower, table.upper])
    shares /= table.base or 1
    rows: list[dict[str, Any]] = [
        {"name": name, "net": True, "count": assigned}
        | dict(zip(("assigned", "value", "lower", "upper"), column, strict=True))
        for name, assigned, column in zip(table.names, table.assigned, shares.T, strict=True)
    ]
    for code, name in enumerate(names):
        rows[code] |= {
            "name": name,
            "net": False,
            "in_examples": in_examples[code],
            "accuracy": inspection.accuracy_by_code[code],
            "low_support": inspection.low_support[code],
        }
    return rows
