"""Methods side by side: cost by method, and error reduction by depth."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank_cli.report.charts import Axis, Chart, Line
from reviewrank_cli.report.page import Part, part
from reviewrank_cli.simulation.coding import DYNAMIC
from reviewrank_cli.simulation.tables import Comparison
from reviewrank_cli.simulation.trial import Method
from reviewrank_service.replay.coding import error_reduction
from reviewrank_service.replay.review import Outcome

_BASIS = "A replay of known labels"


def costs_part(outcomes: Mapping[Method, Outcome], comparison: Comparison, design: str) -> Part:
    figures = {"outcomes": outcomes, "chart": None, "comparison": comparison, "design": design}
    return part("simulation.html", "Cost by method", _BASIS, **figures)


def error_reduction_part(
    curves: Mapping[Method, Floats], comparison: Comparison, design: str
) -> Part:
    chart = _error_reduction_chart(curves)
    figures = {"outcomes": None, "chart": chart, "comparison": comparison, "design": design}
    return part("simulation.html", "Error reduction by depth", _BASIS, **figures)


def _error_reduction_chart(curves: Mapping[Method, Floats]) -> Chart | None:
    """All curves are measured against the first error of the baseline SVMs."""
    start = np.count_nonzero(np.isnan(curves[DYNAMIC]))
    if not (first_error := 1 - float(curves[DYNAMIC][start])):
        return None
    lines, drawn = [], Counter[str]()
    for method, curve in curves.items():
        style = f"{method.kind} dashed" if drawn[method.kind] else method.kind
        drawn[method.kind] += 1
        depths, reduced = np.linspace(0, 1, len(curve)), error_reduction(curve, first_error)
        # Ours shows from where it is as good as the baseline SVMs, if that is sooner.
        first = min(start, np.argmax(reduced >= 0))
        lines.append(Line(method.name, depths[first:], reduced[first:], style))
    lowest = min(float(line.y.min()) for line in lines)
    return Chart(
        "Error reduction against the share of answers that people coded, for each method",
        Axis.over("Answers coded by people, the sample included", 0, 1, "{:.0%}".format),
        Axis.over("Error removed", lowest, 1, "{:.0%}".format),
        lines,
    )
