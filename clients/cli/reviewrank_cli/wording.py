"""How figures are written, in the terminal and on pages."""

from collections.abc import Sequence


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
