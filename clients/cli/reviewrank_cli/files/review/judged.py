"""The judgments in one file of a review: examples, a file that came back, or the collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Integers
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.files.coding.cells import given_codes
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.layout import parts_of
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.inputs.labelled import Examples, examples_of, source_of
from reviewrank_cli.files.inputs.matching import positions_of, refuse_other_texts
from reviewrank_cli.files.inputs.opinions import review_opinion
from reviewrank_cli.files.inputs.provenance import Provenance, provenance_columns, read_provenance
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.coding import ReviewCoding, read_coding
from reviewrank_cli.files.review.columns import WARNINGS, CodingColumn, find_coding_columns
from reviewrank_cli.files.review.wording import Wording
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, named_text, text_candidates
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note


@dataclass(frozen=True, eq=False)
class JudgedFile:
    role: Literal["examples", "reviewed", "collection"]
    source: Collection
    # For each row of `source`: its row in the collection, or -1.
    rows: Integers
    coding: ReviewCoding
    provenance: Provenance

    @property
    def answered(self) -> Integers:
        return np.flatnonzero((self.coding.values != UNKNOWN).any(axis=1))


def coding_columns(
    table: Table, taken: Sequence[int] = (), *, has_text: bool
) -> list[CodingColumn]:
    """`taken` have other roles. In a file that `has_text`, "Notes" may be that text."""
    reading = table.reading
    opinions = [review_opinion(option)[0] for option in reading.opinion_column]
    others = {*taken, find_id(table), *table.each_named(opinions, "--opinion-column")}
    others.update(table.each_named(reading.text_column, "--text-column"))
    columns = find_coding_columns(table, Wording(reading.map_value), others)
    if has_text and named_text(table) is None:
        others.update(one.column for one in columns if one.kind != "remark")
        texts = text_candidates(table, others)
        return [one for one in columns if [one.column] != texts]
    return columns


def _required_columns(table: Table, *, has_text: bool) -> list[CodingColumn]:
    columns = coding_columns(table, has_text=has_text)
    answering = (one for one in columns if one.kind not in WARNINGS)
    if not any(one.question is not None or one.kind == "hold" for one in answering):
        wording = Wording(table.reading.map_value)
        tags = {
            tag for one in columns for cell in table.sampled(one.column) for tag in cell.split(";")
        }
        if not any(set(wording.meaning(tag, None) or ()) - {UNKNOWN} for tag in tags):
            raise table.problem(
                f"neither `responsive` nor `privileged` is among {table.describe()}; name them "
                "with --responsive-column and --privileged-column or, where examples list labels, "
                "with --responsive-label and --privileged-label"
            )
    return columns


def judged_file(
    role: Literal["examples", "reviewed", "collection"],
    source: Collection,
    rows: Integers,
    columns: Sequence[CodingColumn],
) -> JudgedFile:
    """`source` must have kept the coding columns, and those of `provenance_columns`."""
    coding = read_coding(source, columns, Wording(source.table.reading.map_value))
    about = provenance_columns(source.table, of_documents=role != "reviewed")
    return JudgedFile(role, source, rows, coding, read_provenance(source, about))


def read_examples_file(
    table: Table, collection: Collection | Volumes | None, also: Sequence[int] = ()
) -> JudgedFile:
    """`also` names further columns to keep."""
    reading = table.reading
    also = [*also, *provenance_columns(table, of_documents=True).values()]
    if reading.responsive_label is None:
        columns = _required_columns(table, has_text=True)
        source, twins = source_of(table, [*also, *(one.column for one in columns)], collection)
        return judged_file("examples", source, twins, columns)

    codes = CodeList()
    shape = parts_of(table, None, [codes])[0].shape
    source, twins = source_of(table, [*also, *shape.columns], collection)
    judged = judged_file("examples", source, twins, [])
    given = given_codes(source, shape, codes, range(len(source)))
    for n, label in enumerate((reading.responsive_label, reading.privileged_label)):
        if label is not None:
            code = codes.find(label.removeprefix("+"))
            judged.coding.values[:, n] = [YES if code in (row or ()) else NO for row in given]
            if YES not in judged.coding.values[:, n]:
                raise table.problem(f"no row has the label {quoted(label)}")
    return judged


def read_reviewed_file(
    table: Table, ids: Sequence[str], texts: Collection | Volumes | None = None
) -> JudgedFile | None:
    """None for a file with no rows. With `texts`, a file about other documents is refused."""
    if not table.sample:
        return None
    columns = _required_columns(table, has_text=False)
    also = *(one.column for one in columns), *provenance_columns(table).values()
    returned = Collection(table, also, "ignored", repeats=True)
    rows = positions_of(returned, ids)
    if texts is not None:
        refuse_other_texts(returned, rows, texts)
    judged = judged_file("reviewed", returned, rows, columns)
    if not judged.provenance.has_order and len(set(judged.provenance.judges) - {""}) < 2:
        _settle_repeats(judged)
    note(f"{table.path}: {len(judged.answered):,} of {len(returned):,} rows are answered")
    return judged


def _settle_repeats(judged: JudgedFile) -> None:
    """Where rounds are appended to one file, a later row may add an answer that was still open."""
    values, answered = judged.coding.values, judged.answered
    rows = judged.rows[answered]
    earlier: dict[int, list[int]] = {}
    repeated = []
    for at in answered[np.bincount(rows)[rows] > 1].tolist():
        for before in earlier.setdefault(judged.rows[at], []):
            pairs = values[[before, at]].T
            if (pairs[:, 0] == pairs[:, 1]).all() or (np.sort(pairs) == (NO, YES)).all(1).any():
                repeated.append(at)
                break
            values[before, (values[before] == UNDECIDED) & (values[at] >= NO)] = UNKNOWN
        else:
            earlier[judged.rows[at]].append(at)
    if repeated:
        ids = listed(list(dict.fromkeys(judged.source.ids[at] for at in repeated)))
        cause = (
            "keep one answer of each, or put them in order with a column `review date` or `round`"
        )
        raise judged.source.problem(f"ids are repeated: {ids}; {cause}", repeated[0])


def read_review_examples(
    path: Path, reading: Reading, collection: Collection | None = None
) -> Examples:
    """Plain labels to train on. What was left undecided is not known."""
    judged = read_examples_file(Table(path, reading), collection)
    answers = np.maximum(judged.coding.values, UNKNOWN)
    if YES not in answers[:, 0]:
        note(f"Warning: no example in {path} is responsive, so the model cannot know what is.")
    return examples_of(judged.source, REVIEW_LABELS, answers, collection, judged.rows)


def read_reviews(
    paths: Sequence[Path], reading: Reading, ids: Sequence[str], texts: Collection | None = None
) -> Integers:
    """Documents by (responsive, privileged), from files that must agree: YES, NO or UNKNOWN."""
    reviews = np.full((len(ids), 2), UNKNOWN, np.int8)
    origins: dict[tuple[int, int], Path] = {}
    for path in paths:
        if (judged := read_reviewed_file(Table(path, reading), ids, texts)) is None:
            continue
        for at, n in np.argwhere(judged.coding.values >= NO).tolist():
            cell, answer = (int(judged.rows[at]), n), judged.coding.values[at, n]
            if reviews[cell] not in (UNKNOWN, answer):
                cause = f"{REVIEW_LABELS[n]} of {quoted(ids[cell[0]])} differs in {origins[cell]}"
                raise judged.source.problem(f"{cause}; settle it in one of them", at)
            reviews[cell], origins[cell] = answer, path
    return reviews
