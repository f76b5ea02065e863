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
from reviewrank_cli.files.inputs.groups import families_of, keys_of, numbered
from reviewrank_cli.files.inputs.metadata import (
    field_cells,
    field_columns,
    metadata_columns,
    refuse_false_family,
)
from reviewrank_cli.files.inputs.opinions import read_opinions, review_opinion
from reviewrank_cli.files.inputs.outside import OutsideExamples
from reviewrank_cli.files.inputs.posteriors import own_scores, posterior_columns
from reviewrank_cli.files.inputs.provenance import provenance_columns
from reviewrank_cli.files.inputs.records import Records
from reviewrank_cli.files.inputs.review_columns import CodingColumn
from reviewrank_cli.files.inputs.review_files import (
    JudgedFile,
    coding_columns,
    judged_file,
    read_examples_file,
    read_reviewed_file,
)
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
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


@dataclass(frozen=True)
class _Volume:
    rows: Collection
    roles: dict[str, int]
    posteriors: dict[str, int]
    coding: list[CodingColumn]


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
    volumes = [_volume(one, posteriors, not any(map(one.path.samefile, twice))) for one in tables]
    collection = Volumes([volume.rows for volume in volumes])

    outside = OutsideExamples(collection)
    files = [
        outside.placed(read_examples_file(table, collection, _field_list(table)))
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

    scores = _scores(volumes)
    return Matter(
        collection,
        Records(files),
        outside.documents(),
        outside.ids,
        _fields(collection, outside),
        scores,
        _opinions(collection, reading),
        _families(collection, volumes),
        *_copies(collection, volumes),
        _forced(volumes),
        _screened(collection, files),
        _cost_factors(volumes),
    )


def _refuse_absent_columns(reading: Reading, own: list[Table], others: list[Table]) -> None:
    """Files may differ, but a column that an option names must be in one of them."""
    for field, value in vars(reading).items():
        if field.endswith("_column") and value:
            option, wanted = (
                f"--{field.replace('_', '-')}",
                [value] if type(value) is str else value,
            )
            for name in wanted:
                name = review_opinion(name)[0] if field == "opinion_column" else name
                anywhere = field.startswith(("id", "text", "responsive", "privileged", "ignore"))
                tables = own + others if anywhere else own
                if all(table.find(name, option) is None for table in tables):
                    if field in ("id_column", "text_column") and len(wanted) > 1:
                        continue
                    cause = f"{option} {quoted(name)} is not among {tables[0].describe()}"
                    raise tables[0].problem(cause + ", nor in another file" * (len(tables) > 1))


def _field_list(table: Table) -> list[int]:
    return list(chain.from_iterable(field_columns(table).values()))


def _volume(table: Table, posteriors: bool, coded: bool) -> _Volume:
    roles, reading = metadata_columns(table), table.reading
    own = posterior_columns(table) if posteriors else {}
    own = {label: own[label] for label in REVIEW_LABELS if label in own}
    opinions = [review_opinion(option)[0] for option in reading.opinion_column]
    also = [*roles.values(), *own.values(), *table.each_named(opinions, "--opinion-column")]
    also += _field_list(table)
    coding = coding_columns(table, also)
    also += (one.column for one in coding)
    also += provenance_columns(table, of_documents=True).values() if coding else ()
    rows = Collection(table, also, "named" if own else "required")
    note(rows.describe(roles))
    if "family" in roles:
        refuse_false_family(rows, roles["family"])
    return _Volume(rows, roles, own, coding if coded else [])


def _cells(volumes: Sequence[_Volume], role: str) -> list[str] | None:
    """Of every document, or None if no volume has the column."""
    if not any(role in volume.roles for volume in volumes):
        return None
    return [
        cell
        for one in volumes
        for cell in (one.rows.cells(one.roles[role]) if role in one.roles else [""] * len(one.rows))
    ]


def _families(collection: Volumes, volumes: Sequence[_Volume]) -> Integers | None:
    groups, parents, children = (
        _cells(volumes, role) for role in ("family", "parent", "attachments")
    )
    if not (groups or parents or children):
        return None
    return families_of(collection.ids, groups, parents, children)


def _copies(
    collection: Volumes, volumes: Sequence[_Volume]
) -> tuple[Integers | None, Integers | None]:
    """The groups of duplicates and the files' hashes. With no text, a hash alone makes a group."""
    groups, hashes = (
        numbered(keys_of(cells)) if (cells := _cells(volumes, role)) else None
        for role in ("duplicates", "file hash")
    )
    if groups is None and not collection.parts[0].has_content:
        return hashes, None
    return groups, hashes


def _forced(volumes: Sequence[_Volume]) -> Flags | None:
    parts = [
        one.rows.answers(one.roles["forced"]) if "forced" in one.roles else np.zeros(len(one.rows))
        for one in volumes
    ]
    return forced if (forced := np.concatenate(parts) == YES).any() else None


def _screened(collection: Volumes, files: Sequence[JudgedFile]) -> Flags | None:
    screened = np.zeros(len(collection), np.bool_)
    for file in files:
        rows = file.rows[file.coding.warned]
        screened[rows[(rows >= 0) & (rows < len(collection))]] = True
    return screened if screened.any() else None


def _cost_factors(volumes: Sequence[_Volume]) -> Floats | None:
    role = "cost factor"
    parts = [
        one.rows.numbers(one.roles[role]) if role in one.roles else np.ones(len(one.rows))
        for one in volumes
    ]
    return np.concatenate(parts) if any(role in one.roles for one in volumes) else None


def _scores(volumes: Sequence[_Volume]) -> Scores | None:
    if not any(volume.posteriors for volume in volumes):
        return None
    wanted = {"responsive"}.union(*(volume.posteriors for volume in volumes))
    for volume in volumes:
        if missing := wanted - set(volume.posteriors):
            table = volume.rows.table
            raise table.problem(f"`p_{min(missing)}` is not among {table.describe()}")
    parts = [own_scores(volume.rows, volume.posteriors) for volume in volumes]
    return Scores(np.concatenate([part.posteriors for part in parts]), parts[0].card)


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
