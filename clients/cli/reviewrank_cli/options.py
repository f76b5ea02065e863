"""Options that several commands share. Nothing slow is imported here, so that help is quick."""

import functools
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from reviewrank_cli.arguments import Classifier
from reviewrank_cli.files.reading import Reading

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

INPUT = click.Path(exists=True, path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
SHARE = click.FloatRange(0, 1, min_open=True)


def gathered(name: str, kind: type[Any], *options: Decorator) -> Decorator:
    """Adds options, and passes their values as one dataclass in the parameter `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**values: Any) -> None:
            own = {f.name: values.pop(f.name) for f in fields(kind) if f.name in values}
            command(**values, **{name: kind(**own)})

        decorated: Command = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _text_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        if name is not None:
            "a".encode(name)
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is not a text encoding") from error
    return name


_LAYOUT = (
    click.option(
        "--id-column",
        multiple=True,
        metavar="NAME",
        help="The column of ids, by name or number. Repeat it if your files differ.",
    ),
    click.option(
        "--text-column",
        multiple=True,
        metavar="NAME",
        help="The column of text, or of paths to text files. Repeat it if your files differ.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--no-header", is_flag=True, help="The first row is data; number the columns."),
    click.option(
        "--encoding",
        metavar="NAME",
        callback=_text_encoding,
        help="Of the documents and examples, if not UTF-8, UTF-16 or Windows-1252.",
    ),
    click.option(
        "--text-root",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder, besides the load file's own, in which text files may lie.",
    ),
    click.option(
        "--first-feature",
        type=click.IntRange(0, 1),
        help="The svmlight index of a model's first feature. [default: 0]",
    ),
)
_EXAMPLES_SHEET = click.option("--examples-sheet", metavar="NAME", help="The examples' sheet.")
_TOPICS = (
    click.option(
        "--responsive-label",
        metavar="LABEL",
        help="For examples that list their labels (svmlight): the one that means responsive.",
    ),
    click.option("--privileged-label", metavar="LABEL", help="Likewise for privileged."),
)
_CODES = (
    click.option(
        "--code-columns",
        multiple=True,
        metavar="PATTERN",
        help="The columns that hold codes, as in 'Q5_*'. May be repeated.",
    ),
    click.option(
        "--empty-codes",
        type=click.Choice(["none", "uncoded"]),
        help="Whether no code applies to an example with empty codes, or it is yet to be coded. "
        "[default: none, unless it is among the answers to code]",
    ),
)

layout_options = gathered("reading", Reading, *_LAYOUT)
reading_options = gathered("reading", Reading, *_LAYOUT, *_TOPICS, *_CODES)
review_reading_options = gathered("reading", Reading, *_LAYOUT, _EXAMPLES_SHEET, *_TOPICS)
coding_reading_options = gathered("reading", Reading, *_LAYOUT, _EXAMPLES_SHEET, *_CODES)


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
    click.option("--examples", type=INPUT_FILE, help="A labelled random sample to train on."),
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
        help="Train on what has been reviewed, as well as on the examples.",
    ),
    training_option,
    click.option(
        "--adjust",
        type=click.Choice(["auto", "emq", "none"]),
        default="auto",
        show_default=True,
        help="Move posteriors to the collection's priors: as far as drift shows, fully, or not.",
    ),
    click.option("--trained-model", type=INPUT_FILE, hidden=True),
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
