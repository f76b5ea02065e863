"""How figures and decisions are written, in the terminal and on pages."""

from collections.abc import Sequence

MEANINGS = {
    "produce": "responsive and not privileged",
    "log": "responsive but privileged: held back, and listed on the privilege log",
    "withhold": "not responsive (this is not a claim of privilege)",
    "pending": "waiting for a review",
}
REVIEW_MEASURES = {
    "recall": "of responsive documents were produced or logged",
    "precision": "of what was produced or logged is responsive",
    "elusion": "of what was withheld as not responsive is responsive",
    "richness": "of the collection is responsive",
    "leaked_privilege": "of what was produced is privileged",
}
CODING_MEASURES = {
    "f1": "micro F1, over all codes",
    "precision": "of assigned codes are right",
    "recall": "of right codes were assigned",
    "exact_match": "of answers have every code right",
}


def amount(value: float) -> str:
    """A cost, which may be in any unit: whole numbers, unless it is small."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def difference(first: float, second: float) -> float:
    """Of two costs as they are written, so that a reader's own sums come out."""
    return float(amount(first).replace(",", "")) - float(amount(second).replace(",", ""))


def count(value: float, noun: str = "") -> str:
    plural = "s" if noun and round(value) != 1 else ""
    return f"{value:,.0f} {noun}{plural}".rstrip()


def percent(share: float) -> str:
    """Rounding never turns "a few" into none, or "nearly all" into all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], alignment: str) -> str:
    """`alignment` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(alignment, widths, strict=True)]
    return "\n".join(
        "  " + "  ".join(map(format, cells, formats)).rstrip() for cells in (header, *rows)
    )
