"""Timing, and the rows of the table."""

import statistics
import time
from dataclasses import dataclass


class Cells:
    def __str__(self):
        return "| " + " | ".join(vars(self).values()) + " |"


@dataclass(frozen=True)
class Row(Cells):
    work: str
    ours: str
    against: str = ""
    ratio: str = ""


def once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(work, repeats=3):
    """The median seconds, after one run that warms up."""
    work()
    return statistics.median(once(work) for _ in range(repeats))


def medians(*works, rounds=5, repeats=1):
    """The median seconds of each work, taken in turns so that noise falls on all alike."""
    for work in works:
        work()
    turns = [[[once(work) for _ in range(repeats)] for work in works] for _ in range(rounds)]
    return [statistics.median(t for turn in turns for t in turn[i]) for i in range(len(works))]


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def rate(items, seconds):
    return f"{float(f'{items / seconds:.3g}'):,.0f}/s"
