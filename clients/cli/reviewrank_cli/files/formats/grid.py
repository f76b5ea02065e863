"""A file as rows of cells, before anything is made of them."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from reviewrank_cli.files.formats.columnar import Run

Item = TypeVar("Item")
BATCH_CHARACTERS, BATCH_ITEMS = 1 << 20, 8192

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
    # The text column holds what files of text held, so no cell of it is a path.
    is_folder: bool = False
    # As `rows`, but rows of the given width may come many at once.
    runs: "Callable[[int], Iterator[Row | Run]] | None" = None


def batches(items: Iterable[Item], characters: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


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
