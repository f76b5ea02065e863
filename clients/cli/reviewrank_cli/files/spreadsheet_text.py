"""Keeps text from becoming a formula, and recognises it when it comes back from a spreadsheet."""

import re

SIGNS = "=+@＝＋－＠-"
# A plain number or a row of dashes can do no harm.
_FORMULA = re.compile(rf"(?![+-]?[\d.]+\Z|-+\Z)(?:\s*[{SIGNS}]|[\t\r])")


def defused(cell: str) -> str:
    """For CSV, where a leading apostrophe is the only way to say that a cell is text."""
    return "'" + cell if _FORMULA.match(cell) else cell


def restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def as_a_number_would_be(cell: str) -> str:
    """What is left of 007 once a spreadsheet has opened a CSV file and saved it."""
    return (cell.lstrip("0") or "0") if cell.isdecimal() else cell
