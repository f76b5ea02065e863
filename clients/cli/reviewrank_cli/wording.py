"""How figures and decisions are written, in the terminal and on pages."""

import math
from collections.abc import Sequence

NOT_KNOWN = "not known"
MEANINGS = {
    "produce": "to be handed over, on a reviewer's word or the model's",
    "log": "held back as privileged, and listed on the privilege log",
    "withhold": "set aside as not responsive (this is no claim of privilege)",
    "pending": "waiting for a review",
}
# For lawyers, to whom "withhold" is a claim of privilege.
PLAIN = {
    "produce": "produce",
    "log": "privileged",
    "withhold": "not responsive",
    "pending": "pending",
}
REVIEW_MEASURES = {
    "recall": "of responsive documents were produced or logged",
    "precision": "of what was produced or logged is responsive",
    "elusion": "of what was set aside as not responsive is responsive",
    "richness": "of the collection is responsive",
    "leaked_privilege": "of what was produced is privileged",
}
CODING_MEASURES = {
    "f1": "micro F1, over all codes",
    "precision": "of assigned codes are right",
    "recall": "of right codes were assigned",
    "exact_match": "of answers have every code right",
}


def amount(value: float, currency: str = "") -> str:
    """A cost, which may be in any unit: whole numbers, unless it is small."""
    if math.isnan(value):
        return NOT_KNOWN
    if abs(value) >= 100 or (currency and value == round(value)):
        figure = f"{abs(value):,.0f}"
    else:
        figure = f"{abs(value):.2f}" if currency else f"{abs(value):.3g}"
    return f"{'-' * int(value < 0)}{currency}{' ' * currency.isalpha()}{figure}"


def difference(first: float, second: float) -> float:
    """Of two costs as they are written, so that a reader's own sums come out."""
    return float(amount(first).replace(",", "")) - float(amount(second).replace(",", ""))


def count(value: float, noun: str = "") -> str:
    if math.isnan(value):
        return NOT_KNOWN
    plural = "s" if noun and round(value) != 1 else ""
    return f"{value:,.0f} {noun}{plural}".rstrip()


def percent(share: float) -> str:
    """Rounding never turns "a few" into none, or "nearly all" into all."""
    if math.isnan(share):
        return NOT_KNOWN
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def at_least(share: float) -> str:
    """A lower bound is never rounded up."""
    return f"{math.floor(1000 * share + 1e-9) / 10:.1f}%"


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], alignment: str) -> str:
    """`alignment` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(alignment, widths, strict=True)]
    return "\n".join(
        "  " + "  ".join(map(format, cells, formats)).rstrip() for cells in (header, *rows)
    )
