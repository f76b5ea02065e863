"""Cost files, in TOML or JSON. Users keep them, so a name here never changes its meaning."""

import json
import tomllib
from dataclasses import asdict, fields
from pathlib import Path

import click

from reviewrank.values.costs import PRESETS, Costs
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.formats.decoding import read_text
from reviewrank_cli.files.names import plain

FORMAT_VERSION = 1


def costs_named(costs: Path | str) -> Costs:
    if isinstance(costs, Path):
        return read_costs(costs)
    if costs.lower() not in PRESETS:
        cause = f"{costs} is neither a file nor one of {', '.join(PRESETS)}"
        raise click.BadParameter(cause, param_hint="--costs")
    return Costs.preset(costs)


def read_costs(path: Path) -> Costs:
    """All eight costs, or a `preset` and those that differ from it."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        written = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileProblem(path, f"a cost file is TOML or JSON ({error})") from error
    cost_names = [field.name for field in fields(Costs)]
    spelling = {plain(name): name for name in (*cost_names, "version", "preset")}
    given = {spelling.get(plain(name), name): value for name, value in written.items()}
    if given.pop("version", FORMAT_VERSION) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise FileProblem(path, f"this release reads cost files of version {FORMAT_VERSION}")
    costs = {}
    if (preset := given.pop("preset", None)) is not None:
        if str(preset).lower() not in PRESETS:
            raise FileProblem(path, f"the preset must be one of {listed(list(PRESETS))}")
        costs = asdict(Costs.preset(preset))
    for name, value in given.items():
        if name not in cost_names:
            raise FileProblem(path, f"{quoted(name)} is not one of {listed(cost_names)}")
        if type(value) not in (int, float) or not 0 <= value < 1e300:
            raise FileProblem(path, f"{name} must be a number of 0 or more, without quotes")
        costs[name] = float(value)
    if missing := [name for name in cost_names if name not in costs]:
        raise FileProblem(path, f"it needs {listed(missing)}, or a `preset` to take them from")
    return Costs(**costs)
