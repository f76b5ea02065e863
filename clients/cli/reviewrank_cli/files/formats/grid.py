"""A file as rows of cells, before anything is made of them."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

# A row's number in its file, and its cells.
Row = tuple[int, list[str]]
# Each call reads the file again, so that none need fit in memory.
Rows = Callable[[], Iterator[Row]]


@dataclass(frozen=True)
class Column:
    name: str
    # A second name, such as the wording of a survey question.
    label: str = ""
    # The export marks it as free text.
    open_ended: bool = False
    # SPSS: what each cell stands for, and the cells that are declared missing.
    value_labels: dict[str, str] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Grid:
    format: str
    rows: Rows
    # Set when the format names its columns. Otherwise the header is among the rows.
    columns: tuple[Column, ...] | None = None
    load_file: bool = False


def cell_of(value: object) -> str:
    """A typed value as people see it: 7.0 is "7"."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime():
            return value.isoformat(" ")
        case _:
            return str(value)
