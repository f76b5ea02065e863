"""Writes an SPSS file, with labels for its variables and their values."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.grid import Column
from reviewrank_cli.files.writing.cells import Columns
from reviewrank_cli.progress import note

CELL_BYTES, LABEL_BYTES, VALUE_LABEL_BYTES, MOST_MISSING = 32_767, 255, 120, 3
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def variable_names(names: Iterable[str]) -> dict[str, str]:
    """What SPSS calls each column."""
    variables, taken = {}, set(_RESERVED)
    for number, name in enumerate(names, 1):
        variable = re.sub(r"[^A-Za-z0-9_]+", "_", name)[:56].strip("_")
        while not variable[:1].isalpha() or variable.lower() in taken:
            variable = f"v{number}_{variable}"[:64].strip("_")
        taken.add(variable.lower())
        variables[name] = variable
    return variables


def cut_to(text: str, size: int) -> str:
    return text.replace("\0", " ").encode("utf-8", "replace")[:size].decode("utf-8", "ignore")


def write_spss(path: Path, staged: Path, columns: Columns, about: Mapping[str, Column]) -> None:
    import pandas
    import pyreadstat

    variables: dict[str, Any] = {}
    formats, labels, value_labels, missing, cut = {}, [], {}, {}, 0
    for name, variable in variable_names(columns).items():
        cells, column = columns[name], about.get(name, Column(name))
        labels.append(cut_to(column.label or name, LABEL_BYTES))
        if isinstance(cells, np.ndarray):
            numbers = variables[variable] = np.ma.filled(cells.astype(np.float64), np.nan)
            if not (np.nan_to_num(numbers) % 1).any():
                formats[variable] = f"F{len(str(int(np.nan_to_num(abs(numbers)).max()))) + 1}.0"
            words = {"0": "No", "1": "Yes"} if cells.dtype == np.bool_ else column.value_labels
            if words:
                value_labels[variable] = {
                    float(value): cut_to(word, VALUE_LABEL_BYTES) for value, word in words.items()
                }
            if values := sorted(map(float, column.missing)):
                span = [{"lo": values[0], "hi": values[-1]}]
                missing[variable] = values if len(values) <= MOST_MISSING else span
        else:
            texts = [cut_to(cell, CELL_BYTES) for cell in cells]
            cut += sum(len(text) < len(cell) for text, cell in zip(texts, cells, strict=True))
            variables[variable] = pandas.Series(texts, dtype=object)
    try:
        pyreadstat.write_sav(
            pandas.DataFrame(variables),
            str(staged),
            column_labels=labels,
            variable_format=formats,
            variable_value_labels=value_labels,
            missing_ranges=missing,
            row_compress=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise FileProblem(path, f"it cannot be written as an SPSS file ({error})") from error
    if cut:
        note(f"{path}: {cut:,} cells were cut to the {CELL_BYTES:,} bytes that SPSS holds")
