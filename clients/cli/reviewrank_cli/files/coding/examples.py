"""Coded examples by themselves, to train on or to replay."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reviewrank.values.documents import Documents, Strings
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.coded_files import read_coded
from reviewrank_cli.files.coding.codings import Coding
from reviewrank_cli.files.coding.frame import Frame
from reviewrank_cli.files.coding.judgments import verdicts
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.inputs.labelled import Examples
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.numbers import parse_features
from reviewrank_cli.files.tables.roles import named_text
from reviewrank_cli.files.tables.table import Table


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
    rows = np.full(len(ids), -1)
    return Examples(ids, documents_of(codings, table), tuple(codes.names), answers, rows)


def documents_of(examples: Sequence[Coding], like: Table) -> Documents:
    """As texts, or as features if that is what the file `like` has."""
    cells = [example.content for example in examples]
    if named_text(like) is not None or like.usual(names.FEATURES) is None:
        return Documents(texts=Strings.of(cells))
    return parse_features(
        cells,
        lambda cause, at: FileProblem(examples[at].path, cause, examples[at].number),
        sparse=any(":" in cell for cell in cells),
        first_feature=like.reading.first_feature or 0,
    )


def refuse_several(codings: Sequence[Coding]) -> None:
    for coding in (coding for coding in codings if len(coding.codes or ()) > 1):
        raise FileProblem(coding.path, "it has several codes, despite --single-code", coding.number)
