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


training_option = click.option(
    "--training",
    type=click.Choice(["best", "paper"]),
    default="best",
    show_default=True,
    help="paper: a linear SVM for each label, as published.",
)
classifier_options = gathered(
    "classifier",
    Classifier,
    click.option(
        "--examples",
        type=INPUT_FILE,
        multiple=True,
        help="Labelled rows to learn from, however they were chosen. May be repeated.",
    ),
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
    click.option(
        "--learn/--no-learn",
        default=True,
        show_default=True,
        help="Learn from what has been reviewed, as well as from the examples or the model.",
    ),
    training_option,
    click.option(
        "--adjust",
        type=click.Choice(["auto", "emq", "none"]),
        default="auto",
        show_default=True,
        help="Move posteriors to the collection's priors: as far as drift shows, fully, or not.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0, 2**63),
        default=0,
        show_default=True,
        help="Of every random draw. Choose it before the first round, and keep it.",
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
    click.option(
        "--average",
        type=click.Choice(["macro", "micro"]),
        default="macro",
        show_default=True,
        help="Accuracy of coding. macro: each code counts the same; micro: each mention.",
    ),
    click.option(
        "--beta",
        type=click.FloatRange(0, min_open=True),
        default=1.0,
        show_default=True,
        help="Accuracy is F-beta. Above 1, a missed code is worse than a wrong one.",
    ),
)
