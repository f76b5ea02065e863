"""Small synthetic files, and the people who fill them in."""

import csv
import re
import shlex
from pathlib import Path

import numpy as np
import openpyxl

from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table

FILLER = "the a our this last week today again really quite still about over note item".split()  # noqa: SIM905


def save(name, rows):
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def load(name):
    table = Table(Path(name), Reading())
    return [dict(zip(table.names, cells, strict=True)) for _, cells in table.rows()]


def by_id(name):
    return {row["id"]: row for row in load(name)}


def only(rows, *columns):
    return [{column: row[column] for column in columns} for row in rows]


def fill_in(name, answer, to=None):
    """Edits a workbook with another library than wrote it. `answer` gives a row's new cells."""
    book = openpyxl.load_workbook(name)
    header, *rows = book.active.iter_rows()
    for row in rows:
        cells = dict(zip((cell.value for cell in header), row, strict=True))
        for column, value in answer({key: cell.value or "" for key, cell in cells.items()}).items():
            cells[column].value = value
    book.save(to or name)


def _text(random, *cues):
    words = [*random.choice(FILLER, 6), *(cue for cue in cues if random.random() < 0.8)]
    return " ".join(random.permutation(words))


def documents(count, seed):
    random, rows = np.random.default_rng(seed), []
    for n in range(count):
        responsive = random.random() < 0.4
        privileged = responsive and random.random() < 0.3
        cues = ["merger", "bid"] * responsive + ["counsel", "advice"] * privileged
        labels = {"responsive": int(responsive), "privileged": int(privileged)}
        rows.append({"id": f"0{seed}{n:03}", "text": _text(random, *cues), **labels})
    return rows


def answers(count, seed):
    random, rows = np.random.default_rng(seed), []
    for n in range(count):
        codes = [code for code in ("price", "queue", "staff") if random.random() < 0.4]
        rows.append(
            {"id": f"0{seed}{n:03}", "text": _text(random, *codes), "codes": ";".join(codes)}
        )
    return rows


def guide_commands(name):
    """Each line of a guide's shell blocks, as words."""
    guide = (Path(__file__).parents[4] / "docs" / name).read_text("utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    return list(map(shlex.split, "".join(blocks).replace("\\\n", " ").splitlines()))
