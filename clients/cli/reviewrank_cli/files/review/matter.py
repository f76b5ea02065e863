"""All the files of a review, read as what a round takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from reviewrank.values.arrays import YES, Flags, Floats, Integers
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import REVIEW_LABELS, Scores
from reviewrank.values.review import ReviewJob
from reviewrank.values.rounds import NO_OPINION, Fields, Judgments, Opinions, RoundCollection
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.inputs.opinions import read_opinions, review_opinion
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.judged import (
    JudgedFile,
    judged_file,
    read_examples_file,
    read_reviewed_file,
)
from reviewrank_cli.files.review.metadata import field_cells, field_columns
from reviewrank_cli.files.review.outside import OutsideExamples
from reviewrank_cli.files.review.records import Records
from reviewrank_cli.files.review.volume import (
    copies_in,
    cost_factors_in,
    families_in,
    field_list,
    forced_in,
    read_volume,
    scores_in,
)
from reviewrank_cli.files.tables.numbers import with_width
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note


@dataclass(frozen=True, eq=False)
class Matter:
    """Arrays have a value for each document. In `judgments`, outside examples follow them."""

    collection: Volumes
    records: Records
    examples: Documents | None
    example_ids: list[str]
    fields: Fields
    # The collection's own posteriors.
    scores: Scores | None
    opinions: Opinions | None
    families: Integers | None
    duplicates: Integers | None
    file_hashes: Integers | None
    forced: Flags | None
    # A column such as "Potentially Privileged" warns of these.
    screened: Flags | None
    cost_factors: Floats | None

    @property
    def judgments(self) -> Judgments:
        return self.records.judgments

    def job(self, job: ReviewJob) -> ReviewJob:
        """`job`, with what the files say of each document."""
        return replace(
            job,
            families=self.families,
            duplicates=self.duplicates,
            file_hashes=self.file_hashes,
            review_cost_factors=self.cost_factors,
            rules=replace(job.rules, forced_review=self.forced, privilege_screen=self.screened),
        )

    def round_collection(self, width: int = 0) -> RoundCollection:
        """`width` is a model's number of features: a file of sparse rows does not state its own."""
        collection, examples = self.collection, self.examples
        if self.scores is not None and not collection.has_text:
            return RoundCollection(fields=self.fields, scores=self.scores)
        if not width and not collection.has_text:
            parts = chain(collection.chunks(), [examples] if examples else [])
            width = max(part.width for part in parts)
        return RoundCollection(
            lambda: (with_width(chunk, width) for chunk in collection.chunks()),
            examples and with_width(examples, width),
            self.fields,
            scores=self.scores,
        )


def read_matter(
    paths: Sequence[Path],
    reading: Reading,
    examples: Sequence[Path] = (),
    reviewed: Sequence[Path] = (),
    *,
    posteriors: bool = False,
) -> Matter:
    """With `posteriors`, the columns p_responsive and p_privileged are used if they are there."""
    tables = [Table(path, replace(reading, companion=len(paths) > 1)) for path in paths]
    example_tables = [
        Table(path, reading.for_examples(same_file=any(map(path.samefile, paths))))
        for path in dict.fromkeys(examples)
    ]
    reviewed_tables = [Table(path, reading.for_reviewed()) for path in dict.fromkeys(reviewed)]
    _refuse_absent_columns(reading, tables, [*example_tables, *reviewed_tables])
    # A collection that is also given as examples is read for its coding once, as those.
    twice = [] if reading.examples_sheet else [*examples, *reviewed]
    volumes = [
        read_volume(one, posteriors, not any(map(one.path.samefile, twice))) for one in tables
    ]
    collection = Volumes([volume.rows for volume in volumes])

    outside = OutsideExamples(collection)
    files = [
        outside.placed(read_examples_file(table, collection, field_list(table)))
        for table in example_tables
    ]
    for volume, start in zip(volumes, collection.starts, strict=False):
        if volume.coding:
            rows = start + np.arange(len(volume.rows))
            files.append(judged_file("collection", volume.rows, rows, volume.coding))
            if answered := len(files[-1].answered):
                note(f"{volume.rows.table.path}: {answered:,} documents are coded already")
    returned = (read_reviewed_file(table, collection.ids, collection) for table in reviewed_tables)
    files += filter(None, returned)

    scores = scores_in(volumes)
    return Matter(
        collection,
        Records(files),
        outside.documents(),
        outside.ids,
        _fields(collection, outside),
        scores,
        _opinions(collection, reading),
        families_in(collection, volumes),
        *copies_in(collection, volumes),
        forced_in(volumes),
        _screened(collection, files),
        cost_factors_in(volumes),
    )


def _refuse_absent_columns(reading: Reading, own: list[Table], others: list[Table]) -> None:
    """Files may differ, but a column that an option names must be in one of them."""
    for field, value in vars(reading).items():
        if field.endswith("_column") and value:
            option = f"--{field.replace('_', '-')}"
            wanted = [value] if type(value) is str else value
            for name in wanted:
                name = review_opinion(name)[0] if field == "opinion_column" else name
                anywhere = field.startswith(("id", "text", "responsive", "privileged", "ignore"))
                tables = own + others if anywhere else own
                if all(table.find(name, option) is None for table in tables):
                    if field in ("id_column", "text_column") and len(wanted) > 1:
                        continue
                    cause = f"{option} {quoted(name)} is not among {tables[0].describe()}"
                    raise tables[0].problem(cause + ", nor in another file" * (len(tables) > 1))


def _screened(collection: Volumes, files: Sequence[JudgedFile]) -> Flags | None:
    screened = np.zeros(len(collection), np.bool_)
    for file in files:
        rows = file.rows[file.coding.warned]
        screened[rows[(rows >= 0) & (rows < len(collection))]] = True
        # An example whose text was cut or corrected is no review, but its claim must not be lost.
        claims = np.flatnonzero((file.rows >= len(collection)) & (file.coding.values[:, 1] == YES))
        if len(claims) and ((file.rows >= 0) & (file.rows < len(collection))).any():
            ids = {file.source.ids[at] for at in claims.tolist()}
            screened |= [key in ids for key in collection.ids]
    return screened if screened.any() else None


def _fields(collection: Volumes, outside: OutsideExamples) -> Fields:
    fields = {}
    for field in vars(Fields()):
        if any(field_columns(part.table)[field] for part in collection.parts):
            cells = chain.from_iterable(field_cells(part, field) for part in collection.parts)
            fields[field] = Strings.of(chain(cells, outside.field(field)))
    return Fields(**fields)


def _opinions(collection: Volumes, reading: Reading) -> Opinions | None:
    if not reading.opinion_column:
        return None
    sources, labels = zip(*map(review_opinion, dict.fromkeys(reading.opinion_column)), strict=True)
    values = np.full((len(collection), len(sources)), NO_OPINION, np.float32)
    for part, start in zip(collection.parts, collection.starts, strict=False):
        for n, (name, label) in enumerate(zip(sources, labels, strict=True)):
            if (column := part.table.find(name, "--opinion-column")) is not None:
                read = read_opinions(part, column, REVIEW_LABELS.index(label), reading.map_value)
                values[start : start + len(part), n] = read
    return Opinions(sources, labels, values)
