"""The comparisons as tables, for the terminal, a file and the page alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan, nan

from reviewrank.values.arrays import Floats
from reviewrank_cli.simulation.coding import DYNAMIC, REFERENCE_DEPTH, at_depth, depth_to_match
from reviewrank_cli.simulation.review import MINECORE
from reviewrank_cli.simulation.trial import Method
from reviewrank_cli.wording import amount, count, percent, text_table
from reviewrank_service.replay.coding import expected_normalised_error_reduction
from reviewrank_service.replay.review import Outcome


@dataclass(frozen=True)
class Column:
    name: str
    values: Sequence[float]
    written: Callable[[float], str]


@dataclass(frozen=True)
class Comparison:
    methods: Sequence[Method]
    columns: Sequence[Column]
    notes: Sequence[str]

    @property
    def header(self) -> list[str]:
        return ["method", *(column.name for column in self.columns)]

    @property
    def rows(self) -> list[list[str]]:
        cells = [
            ["-" if isnan(value) else column.written(value) for value in column.values]
            for column in self.columns
        ]
        return [[method.name, *row] for method, *row in zip(self.methods, *cells, strict=True)]

    @property
    def text(self) -> str:
        return text_table(self.header, self.rows, "<" + ">" * len(self.columns))


def review_comparison(
    outcomes: Mapping[Method, Outcome], samples: Mapping[Method, int]
) -> Comparison:
    each, minecore = outcomes.values(), outcomes[MINECORE].cost
    return Comparison(
        list(outcomes),
        [
            Column("cost", [outcome.cost for outcome in each], amount),
            Column("x MINECORE", [one.cost / (minecore or nan) for one in each], "{:.2f}".format),
            Column("of mistakes", [outcome.error_cost for outcome in each], amount),
            Column("sample", [samples.get(method, nan) for method in outcomes], count),
            Column("resp. reviews", [outcome.responsiveness_reviews for outcome in each], count),
            Column("priv. reviews", [outcome.privilege_reviews for outcome in each], count),
            Column("missed", [outcome.missed for outcome in each], count),
            Column("leaked", [outcome.leaked for outcome in each], count),
        ],
        [
            "Cost counts mistakes and every review, those of the sample too.",
            "Missed: responsive, but withheld as not responsive. Leaked: privileged, but produced.",
            "The two rankings make as many reviews as MINECORE does with their sample.",
        ],
    )


def coding_comparison(curves: Mapping[Method, Floats], measure: str, sample: int = 0) -> Comparison:
    """The first `sample` labels of a curve are the published methods' examples."""
    each, fixed = curves.values(), "{:.3f}".format
    start = sample / (len(curves[DYNAMIC]) - 1)
    accuracies = [
        Column(
            f"F at {start + (1 - start) * depth:.0%}",
            [at_depth(curve[sample:], depth) for curve in each],
            fixed,
        )
        for depth in (0, 0.05, 0.1, REFERENCE_DEPTH)
    ]
    depths = [depth_to_match(curve, curves[DYNAMIC], sample) for curve in each]
    ener = [expected_normalised_error_reduction(curve[sample:], 0.1) for curve in each]
    return Comparison(
        list(curves),
        [*accuracies, Column("depth to match", depths, percent), Column("ENER(0.10)", ener, fixed)],
        [
            f"F is the true {measure} once people have coded that share, the sample included.",
            f"Depth to match: the share coded to reach the dynamic {accuracies[-1].name}.",
            "ENER starts from a method's own error, so it compares rankings, not classifiers.",
            "The others use a linear SVM for each code. Oracle1 knows its true error counts,",
            "and Oracle2 knows which codes are wrong: no real method can know either.",
        ],
    )
