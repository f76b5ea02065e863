"""The error for a file that cannot be used, and the pieces that its messages share."""

from collections.abc import Sequence
from pathlib import Path

import click


class FileProblem(click.ClickException):
    """Rows are numbered as a spreadsheet numbers them, from 1 at the top of the file."""

    def __init__(self, path: Path, cause: str, row: int | None = None) -> None:
        self.cause, self.row = cause, row
        super().__init__(f"{path}: {cause}" if row is None else f"{path}, row {row}: {cause}")


def quoted(value: str, longest: int = 60) -> str:
    """Short enough for a message, and with no character that a terminal would obey."""
    return repr(value if len(value) <= longest else value[:longest] + "...")


def listed(values: Sequence[str], most: int = 10) -> str:
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(quoted, values[:most])) + more
