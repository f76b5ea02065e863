"""The geometry of line charts, which templates/charts.html draws as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank.values.arrays import Floats

WIDTH, HEIGHT = 800, 300
LEFT, RIGHT, TOP, BOTTOM = 70, WIDTH - 44, 32, HEIGHT - 46
_MOST_POINTS = 200


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: list[float]
    end: float
    written: Callable[[float], str]

    @classmethod
    def over(cls, title: str, low: float, high: float, written: Callable[[float], str]) -> Self:
        """About five round ticks, from `low` or below it."""
        span = high - low if high > low else 1.0
        unit = 10 ** math.floor(math.log10(span / 6))
        step = next(unit * times for times in (1, 2, 5, 10) if span <= 6 * unit * times)
        first, last = math.floor(low / step + 1e-6), math.floor((low + span) / step + 1e-6)
        return cls(title, [step * place for place in range(first, last + 1)], low + span, written)

    def share(self, value: float) -> float:
        return min(max((value - self.ticks[0]) / (self.end - self.ticks[0]), 0), 1)


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    x: Floats
    y: Floats
    # Classes of the style sheet.
    style: str = "ours"


@dataclass(frozen=True)
class Mark:
    name: str
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    description: str
    across: Axis
    up: Axis
    lines: Sequence[Line]
    marks: Sequence[Mark] = ()

    size = WIDTH, HEIGHT
    edges = LEFT, RIGHT, TOP, BOTTOM

    def x(self, value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * self.across.share(value), 1)

    def y(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * self.up.share(value), 1)

    def points(self, line: Line) -> str:
        """A long line is thinned, least at its start, where these curves bend."""
        steps = np.linspace(0, 1, _MOST_POINTS) ** 2
        kept = np.unique((steps * (len(line.x) - 1)).round().astype(int))
        pairs = zip(line.x[kept].tolist(), line.y[kept].tolist(), strict=True)
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in pairs)
