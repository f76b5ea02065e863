"""What a command says while it works. It goes to standard error, and results do not."""

import sys
from collections.abc import Iterable
from typing import TypeVar

import click

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], doing: str, unit: str, total: int | None = None
) -> Iterable[Item]:
    """A bar, on a terminal only, once the work has taken a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, doing, total, unit=f" {unit}", unit_scale=True, delay=1, leave=False)


def note(message: str) -> None:
    click.echo(message, err=True)
