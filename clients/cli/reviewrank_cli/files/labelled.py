"""A labelled file by itself, to train on or to replay."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Integers
from reviewrank.values.documents import Documents
from reviewrank.values.models import REVIEW_LABELS, Task
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.coded_files import read_coded
from reviewrank_cli.files.coding.codings import documents_of, refuse_several
from reviewrank_cli.files.coding.frame import Frame
from reviewrank_cli.files.coding.judgments import verdicts
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.judged import labelled_documents, read_examples_file
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import note


@dataclass(frozen=True, eq=False)
class Examples:
    ids: list[str]
    documents: Documents
    labels: tuple[str, ...]
    # Examples by labels: YES, NO or UNKNOWN.
    answers: Integers


def task_of(path: Path, reading: Reading) -> Task:
    if reading.responsive_label or reading.privileged_label or reading.responsive_column:
        return "review"
    is_coding = reading.code_columns or Table(path, reading).usual(names.RESPONSIVE) is None
    return "coding" if is_coding else "review"


def read_review_examples(path: Path, reading: Reading) -> Examples:
    """What was left undecided is not known."""
    judged = read_examples_file(Table(path, reading), None)
    source, answers = judged.source, np.maximum(judged.coding.values, UNKNOWN)
    if (answers == UNKNOWN).all():
        raise source.table.problem("every row is left undecided")
    if YES not in answers[:, 0]:
        note(f"Warning: no example in {path} is responsive, so the model cannot know what is.")
    used = np.flatnonzero((answers != UNKNOWN).any(axis=1)).tolist()
    ids = [source.ids[n] for n in used]
    return Examples(ids, labelled_documents(source, used), REVIEW_LABELS, answers[used])


def read_coding_examples(
    path: Path, reading: Reading, frame: Frame | None = None, single_code: bool | None = None
) -> Examples:
    frame, table = frame or Frame(), Table(path, reading)
    if any(entry.formerly for entry in frame.entries):
        raise table.problem("to learn through a frame's `formerly`, give it to `code --examples`")
    codes = frame.code_list()
    codings = read_coded(table, None, [codes], "examples")
    if single_code:
        refuse_several(codings)
    ids, answers = [one.id for one in codings], verdicts(codings, codes, frame)
    return Examples(ids, documents_of(codings, table), tuple(codes.names), answers)
