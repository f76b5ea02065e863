"""What the volumes say of each document. A volume may lack a column that others have."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from reviewrank.values.arrays import YES, Flags, Floats, Integers
from reviewrank.values.models import REVIEW_LABELS, Scores
from reviewrank_cli.files.inputs.opinions import opinion_columns
from reviewrank_cli.files.inputs.posteriors import own_scores, posterior_columns
from reviewrank_cli.files.inputs.provenance import provenance_columns
from reviewrank_cli.files.review.columns import CodingColumn
from reviewrank_cli.files.review.groups import families_of, keys_of, numbered
from reviewrank_cli.files.review.judged import coding_columns
from reviewrank_cli.files.review.metadata import (
    field_columns,
    metadata_columns,
    refuse_false_group,
)
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.tables.volumes import Volumes
from reviewrank_cli.progress import note


@dataclass(frozen=True)
class Volume:
    """One file or folder, with the columns of each role."""

    rows: Collection
    roles: dict[str, int]
    posteriors: dict[str, int]
    coding: list[CodingColumn]


def field_list(table: Table) -> list[int]:
    return list(chain.from_iterable(field_columns(table).values()))


def read_volume(table: Table, posteriors: bool, coded: bool) -> Volume:
    roles = metadata_columns(table)
    own = posterior_columns(table) if posteriors else {}
    own = {label: own[label] for label in REVIEW_LABELS if label in own}
    also = [*roles.values(), *own.values(), *opinion_columns(table)]
    also += field_list(table)
    coding = coding_columns(table, also, has_text=True)
    also += (one.column for one in coding)
    also += provenance_columns(table, of_documents=True).values() if coding else ()
    rows = Collection(table, also, "named" if own else "required")
    note(rows.describe(roles))
    for role in sorted({"family", "parent", "duplicates"}.intersection(roles)):
        refuse_false_group(rows, roles[role], role)
    return Volume(rows, roles, own, coding if coded else [])


def _cells(volumes: Sequence[Volume], role: str) -> list[str] | None:
    """Of every document, or None if no volume has the column."""
    if not any(role in volume.roles for volume in volumes):
        return None
    return [
        cell
        for one in volumes
        for cell in (one.rows.cells(one.roles[role]) if role in one.roles else [""] * len(one.rows))
    ]


def families_in(collection: Volumes, volumes: Sequence[Volume]) -> Integers | None:
    kin = [_cells(volumes, role) for role in ("family", "parent", "attachments")]
    return families_of(collection.ids, *kin) if any(kin) else None


def copies_in(
    collection: Volumes, volumes: Sequence[Volume]
) -> tuple[Integers | None, Integers | None]:
    """The groups of duplicates and the files' hashes. With no text, a hash alone makes a group."""
    groups, hashes = (
        numbered(keys_of(cells)) if (cells := _cells(volumes, role)) else None
        for role in ("duplicates", "file hash")
    )
    if groups is None and not collection.parts[0].has_content:
        return hashes, None
    return groups, hashes


def forced_in(volumes: Sequence[Volume]) -> Flags | None:
    parts = [
        one.rows.answers(one.roles["forced"]) if "forced" in one.roles else np.zeros(len(one.rows))
        for one in volumes
    ]
    return forced if (forced := np.concatenate(parts) == YES).any() else None


def cost_factors_in(volumes: Sequence[Volume]) -> Floats | None:
    role = "cost factor"
    parts = [
        one.rows.numbers(one.roles[role]) if role in one.roles else np.ones(len(one.rows))
        for one in volumes
    ]
    return np.concatenate(parts) if any(role in one.roles for one in volumes) else None


def scores_in(volumes: Sequence[Volume]) -> Scores | None:
    if not any(volume.posteriors for volume in volumes):
        return None
    wanted = {"responsive"}.union(*(volume.posteriors for volume in volumes))
    for volume in volumes:
        if missing := wanted - set(volume.posteriors):
            table = volume.rows.table
            raise table.problem(f"`p_{min(missing)}` is not among {table.describe()}")
    parts = [own_scores(volume.rows, volume.posteriors) for volume in volumes]
    return Scores(np.concatenate([part.posteriors for part in parts]), parts[0].card)
