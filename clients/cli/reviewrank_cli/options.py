"""Options that several commands share. Nothing slow is imported here, so that help is quick."""

import functools
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from reviewrank_cli.arguments import Classifier

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

INPUT = click.Path(exists=True, path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
SHARE = click.FloatRange(0, 1, min_open=True)
SEED = click.IntRange(0, 2**63)


def output(name: str, says: str, *, required: bool = False) -> Decorator:
    return click.option(name, type=OUTPUT, required=required, help=says)


def files(name: str, says: str) -> Decorator:
    return click.option(name, type=INPUT_FILE, multiple=True, help=says)


def repeated(name: str, metavar: str, says: str) -> Decorator:
    return click.option(name, multiple=True, metavar=metavar, help=says)


def switch(name: str, says: str) -> Decorator:
    return click.option(name, default=True, show_default=True, help=says)


def number(name: str, kind: Any, default: float | None, says: str) -> Decorator:
    return click.option(name, type=kind, default=default, show_default=True, help=says)


def choice(name: str, among: str, says: str, *, default: bool = True) -> Decorator:
    """The first is the default."""
    words = among.split("|")
    first = words[0] if default else None
    return click.option(name, type=click.Choice(words), default=first, show_default=True, help=says)


def taken(kind: type[Any], values: dict[str, Any]) -> Any:
    """The dataclass `kind`, made of the values that it names. They leave `values`."""
    return kind(**{f.name: values.pop(f.name) for f in fields(kind) if f.name in values})


def gathered(name: str, kind: type[Any], *options: Decorator) -> Decorator:
    """Adds options, and passes their values as one dataclass in the parameter `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**values: Any) -> None:
            own = taken(kind, values)
            command(**values, **{name: own})

        decorated: Command = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def file_or_name(_: click.Context, __: click.Parameter, value: str | None) -> Path | str | None:
    """A word with no suffix or folder is a name, unless a file is called that."""
    if value is None:
        return None
    return value if re.fullmatch(r"[\w-]+", value) and not Path(value).is_file() else Path(value)


def _files_in(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """A folder stands for its files, without those that editors leave beside an open one."""
    files: list[Path] = []
    for path in paths:
        inside = sorted(path.glob("[!.~]*")) if path.is_dir() else [path]
        files += (file for file in inside if file not in files)
    return tuple(files)


training_option = choice(
    "--training", "best|paper", "paper: a linear SVM for each label, as published."
)
classifier_options = gathered(
    "classifier",
    Classifier,
    files("--examples", "Labelled rows to learn from, however they were chosen. May be repeated."),
    click.option(
        "--model",
        metavar="FILE",
        callback=file_or_name,
        help="A model file, or the name of a model that --server has loaded.",
    ),
    click.option(
        "--reviewed",
        type=INPUT,
        multiple=True,
        callback=_files_in,
        help="All that people have answered so far: a file, or a folder of them. May be repeated.",
    ),
    switch(
        "--learn/--no-learn",
        "Learn from what has been reviewed, as well as from the examples or the model.",
    ),
    training_option,
    choice(
        "--adjust",
        "auto|emq|none",
        "Move posteriors to the collection's priors: as far as drift shows, fully, or not.",
    ),
    number(
        "--seed", SEED, 0, "Of every random draw. Choose it before the first round, and keep it."
    ),
    click.option("--trained-model", callback=file_or_name, hidden=True),
)
frame_option = click.option(
    "--frame", type=INPUT_FILE, help="The code frame: columns code, label, net and exclusive."
)
single_code_option = click.option(
    "--single-code/--multi-code",
    default=None,
    help="Whether an answer gets exactly one code. [default: as in the examples]",
)
measure_options = (
    choice(
        "--average",
        "macro|micro",
        "Accuracy of coding. macro: each code counts the same; micro: each mention.",
    ),
    number(
        "--beta",
        click.FloatRange(0, min_open=True),
        1.0,
        "Accuracy is F-beta. Above 1, a missed code is worse than a wrong one.",
    ),
)
