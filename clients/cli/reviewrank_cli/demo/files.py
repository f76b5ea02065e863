"""The demo's folder, and its samples as the files that a user would bring."""

import os
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from reviewrank_cli.demo.matter import Document
from reviewrank_cli.demo.survey import FRAME, Answer
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.writing.cells import Cells, Columns
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table

_NAME = "reviewrank-demo"
_NOTICE = """\
Everything here is synthetic: `reviewrank demo` made up the documents, answers and labels.

examples.csv is a labelled random sample to train on. truth.csv has the right answer for every row
of collection.csv or answers.csv, so that you can play the reviewer.
"""


def choose_folder(wanted: Path | None) -> Path:
    """A folder with nothing in it to lose."""
    if wanted is not None:
        if wanted.exists() and any(wanted.iterdir()):
            raise FileProblem(wanted, "it is not empty; name a new folder")
        return wanted
    if not os.access(".", os.W_OK):
        return Path(tempfile.mkdtemp(prefix=f"{_NAME}-"))
    names = (_NAME if number == 1 else f"{_NAME}-{number}" for number in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))


def matter_tables(
    examples: Sequence[Document], collection: Sequence[Document]
) -> dict[str, Columns]:
    def labelled(documents: Sequence[Document]) -> Columns:
        return _texts(documents) | {
            "responsive": [_yes_or_no(document.responsive) for document in documents],
            "privileged": [_yes_or_no(document.privileged) for document in documents],
        }

    families = [f"SYNTH-F{document.family:04}" for document in collection]
    return {
        "matter/collection.csv": _texts(collection) | {"family": families},
        "matter/examples.csv": labelled(examples),
        "matter/truth.csv": labelled(collection),
    }


def survey_tables(examples: Sequence[Answer], answers: Sequence[Answer]) -> dict[str, Columns]:
    def coded(rows: Sequence[Answer]) -> Columns:
        return _texts(rows) | {"codes": [";".join(answer.codes) for answer in rows]}

    weights = np.array([answer.weight for answer in answers])
    return {
        "survey/answers.csv": _texts(answers) | {"weight": weights},
        "survey/examples.csv": coded(examples),
        "survey/truth.csv": coded(answers),
        "survey/frame.csv": {
            "code": [code.code for code in FRAME],
            "label": [code.label for code in FRAME],
            "net": [code.net for code in FRAME],
            "exclusive": [_yes_or_no(code.exclusive) for code in FRAME],
        },
    }


def write_folder(folder: Path, tables: dict[str, Columns], report: str) -> None:
    with Outputs() as outputs:
        for name, table in tables.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_table(outputs, folder / name, table)
        outputs.stage(folder / "report.html").write_text(report, "utf-8")
        outputs.stage(folder / "README.txt").write_text(_NOTICE, "utf-8")


def _texts(rows: Sequence[Document | Answer]) -> dict[str, Cells]:
    return {"id": [row.id for row in rows], "text": [row.text for row in rows]}


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
