"""The judgments in one file of a review: examples, a file that came back, or the collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Integers
from reviewrank.values.documents import Documents
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.cells import given_codes
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.layout import parts_of
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.formats.text_files import looks_like_path
from reviewrank_cli.files.inputs.matching import (
    are_twins,
    content_hash,
    positions_of,
    refuse_other_texts,
    refuse_remarks,
)
from reviewrank_cli.files.inputs.opinions import opinion_columns
from reviewrank_cli.files.inputs.provenance import Provenance, provenance_columns, read_provenance
from reviewrank_cli.files.review.coding import ReviewCoding, read_coding
from reviewrank_cli.files.review.columns import WARNINGS, CodingColumn, find_coding_columns
from reviewrank_cli.files.review.wording import Wording
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, named_text, text_candidates
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note

_COMPARED_ROWS = 50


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
    others = {
        *taken,
        find_id(table),
        *opinion_columns(table),
        *table.each_named(reading.text_column),
    }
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
    table: Table, collection: Volumes | None, also: Sequence[int] = ()
) -> JudgedFile:
    """`also` names further columns to keep."""
    reading = table.reading
    also = [*also, *provenance_columns(table, of_documents=True).values()]
    if reading.responsive_label is None:
        columns = _required_columns(table, has_text=True)
        source, twins = _source(table, [*also, *(one.column for one in columns)], collection)
        return _counted(judged_file("examples", source, twins, columns))
    codes = CodeList()
    shape = parts_of(table, None, [codes])[0].shape
    source, twins = _source(table, [*also, *shape.columns], collection)
    judged = judged_file("examples", source, twins, [])
    given = given_codes(source, shape, codes, range(len(source)))
    for n, label in enumerate((reading.responsive_label, reading.privileged_label)):
        if label is not None:
            code = codes.find(label.removeprefix("+"))
            judged.coding.values[:, n] = [YES if code in (row or ()) else NO for row in given]
            if YES not in judged.coding.values[:, n]:
                raise table.problem(f"no row has the label {quoted(label)}")
    return _counted(judged)


def _counted(examples: JudgedFile) -> JudgedFile:
    if not len(examples.answered):
        raise examples.source.table.problem("no row is labelled")
    note(f"{examples.source.describe()}, {len(examples.answered):,} labelled")
    return examples


def _source(table: Table, also: list[int], whole: Volumes | None) -> tuple[Collection, Integers]:
    """Examples, and each one's row in the collection or -1. They may be only ids and labels."""
    has_text = whole is None or text_candidates(table, {find_id(table), *also})
    source = Collection(table, also, "required" if has_text else "named")
    rows = np.full(len(source), -1, np.int64)
    if whole is None:
        return source, rows
    if not source.has_content:
        return source, positions_of(source, whole.ids)
    if table.path == whole.table.path and source.ids == whole.ids:
        return source, np.arange(len(source))
    position = {key: n for n, key in enumerate(source.ids)}
    shared = {row: position[key] for row, key in enumerate(whole.ids) if key in position}
    theirs = sorted(shared.values())
    hashes = dict(zip(theirs, map(content_hash, source.contents(theirs)), strict=True))
    ours = zip(shared, map(content_hash, whole.contents(shared)), strict=True)
    twins = {row: content for row, content in ours if content == hashes[shared[row]]}
    if are_twins(list(twins.values()), len(shared)):
        rows[[shared[row] for row in twins]] = list(twins)
    else:
        refuse_remarks(source, whole)
    return source, rows


def read_reviewed_file(
    table: Table, ids: Sequence[str], texts: Volumes | None = None
) -> JudgedFile | None:
    """None for a file with no rows. With `texts`, a file about other documents is refused."""
    if not table.sample:
        return None
    columns = _required_columns(table, has_text=False)
    also = *(one.column for one in columns), *provenance_columns(table).values()
    returned = Collection(table, also, "ignored", repeats=True)
    rows = positions_of(returned, ids)
    if texts and texts.has_text and (column := table.usual(names.TEXT[:1])) is not None:
        first = zip(rows.tolist(), table.sample[:_COMPARED_ROWS], strict=False)
        said = {row: cells[column] for row, cells in first if not looks_like_path(cells[column])}
        ours = zip(sorted(said), texts.contents(sorted(said)), strict=True)
        refuse_other_texts(
            table, column, ((ids[n], said[n], text) for n, text in ours), texts.table
        )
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


def labelled_documents(source: Collection, rows: list[int]) -> Documents:
    documents = source.take(rows)
    if documents.texts is not None and not documents.texts.utf8.strip():
        raise source.table.problem("no labelled row has any text")
    return documents
