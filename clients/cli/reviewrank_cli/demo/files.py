"""The demo's folder, and its samples as the files that a user would bring."""

import os
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count
from pathlib import Path

import numpy as np

from reviewrank_cli.demo.matter import ATTORNEYS, Document
from reviewrank_cli.demo.survey import FRAME, Answer
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.writing.cells import Cells, Columns
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table

_MAILS_IN_VOLUME = 400, 200
_NAME = "reviewrank-demo"
_NOTICE = """\
Everything here is synthetic: `reviewrank demo` made up the documents, answers and labels.

examples.csv holds labelled rows, for a start from examples. truth.csv has the right answer for
every row of collection.csv or answers.csv, so that you can play the reviewer. matter/mail has some
of the collection's emails again, as files in two volumes. study has a workbook of two
questions in two waves, a third wave, and a frame with its revision.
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
        return _mail(documents) | {
            "responsive": [_yes_or_no(document.responsive) for document in documents],
            "privileged": [_yes_or_no(document.privileged) for document in documents],
        }

    families = [f"SYNTH-F{document.family:04}" for document in collection]
    return {
        "matter/collection.csv": _mail(collection) | {"family": families},
        "matter/examples.csv": labelled(examples),
        "matter/truth.csv": labelled(collection),
    }


def _mail(documents: Sequence[Document]) -> dict[str, Cells]:
    return _texts(documents) | {
        "from": [document.sender for document in documents],
        "to": [document.recipient for document in documents],
        "subject": [document.subject for document in documents],
    }


def matter_texts(collection: Sequence[Document]) -> dict[str, str]:
    """The attorney list, and the first and the last emails as two volumes."""
    emails = [document for document in collection if document.sender]
    volumes = emails[: _MAILS_IN_VOLUME[0]], emails[-_MAILS_IN_VOLUME[1] :]
    start = datetime(2024, 1, 8, 9, tzinfo=UTC)
    return {"matter/attorneys.txt": "".join(f"{entry}\n" for entry in ATTORNEYS)} | {
        f"matter/mail/volume-{number}/{mail.id}.eml": (
            f"From: {mail.sender}\nTo: {mail.recipient}\nSubject: {mail.subject}\n"
            f"Date: {format_datetime(start + timedelta(hours=mail.family))}\n\n{mail.text}\n"
        )
        for number, volume in enumerate(volumes, 1)
        for mail in volume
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


def write_folder(folder: Path, tables: dict[str, Columns], texts: dict[str, str]) -> None:
    for name in (*tables, *texts):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    with Outputs() as outputs:
        for name, table in tables.items():
            write_table(outputs, folder / name, table)
    # The folder is new, so these replace nothing.
    for name, text in (texts | {"README.txt": _NOTICE}).items():
        (folder / name).write_text(text, "utf-8")


def _texts(rows: Sequence[Document | Answer]) -> dict[str, Cells]:
    return {"id": [row.id for row in rows], "text": [row.text for row in rows]}


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
