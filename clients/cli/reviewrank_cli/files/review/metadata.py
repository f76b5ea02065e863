"""The columns of a load file that bear on decisions: families, copies, people and subjects."""

import re
from collections import Counter
from collections.abc import Sequence

from reviewrank.values.arrays import NO, YES
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.review.groups import keys_of
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id
from reviewrank_cli.files.tables.table import Table

_KIN = re.compile("family|attach|parent|child")


def metadata_columns(table: Table) -> dict[str, int]:
    """The column of each role that the file has."""
    reading = table.reading

    def column(name: str | None, usual: tuple[frozenset[str], ...], option: str) -> int | None:
        found = table.find(name, option) if name else None
        if found is None and (found := table.usual(usual, option)) is not None:
            # "Duplicates: Yes" says that there are some, and not which.
            is_group = usual in (names.FAMILY, names.PARENT, names.CHILDREN, names.DUPLICATES)
            return None if is_group and _only_says_whether(table.sampled(found)) else found
        return found

    roles = {
        "duplicates": column(reading.duplicates_column, names.DUPLICATES, "--duplicates-column"),
        "forced": column(reading.force_column, names.FORCED, "--force-column"),
        "cost factor": column(reading.cost_column, names.COST_FACTOR, "--cost-column"),
    }
    if roles["duplicates"] is None:
        roles["file hash"] = column(None, names.FILE_HASH, "--duplicates-column")
    if reading.families:
        kin = {
            "family": column(reading.family_column, names.FAMILY, "--family-column"),
            "parent": column(None, names.PARENT, "--ignore-column for the other"),
            "attachments": column(None, names.CHILDREN, "--ignore-column for the other"),
        }
        if set(kin.values()) == {None}:
            _refuse_unread_families(table)
        roles = kin | roles
    return {role: n for role, n in roles.items() if n is not None}


def _only_says_whether(cells: Sequence[str]) -> bool:
    said = [cell for cell in keys_of(cells) if cell]
    return bool(said) and all(
        not cell.isdecimal() and names.yes_or_no(cell) in (YES, NO) for cell in said
    )


def _refuse_unread_families(table: Table) -> None:
    """A column that is named for families, and holds documents' ids or keys like them."""
    id_column = find_id(table)
    ids = set() if id_column is None else set(keys_of(table.sampled(id_column)))
    for column, name in enumerate(table.plain_names):
        if column != id_column and _KIN.search(name) and name not in names.LOG_DETAILS:
            keys = [key for key in keys_of(table.sampled(column)) if key]
            firsts = (re.split(r"[;,]| - ", key)[0].strip() for key in keys)
            is_key = re.search("(id|identifier|group|key|ref|reference)$", name)
            if any(key in ids and not key.isdecimal() for key in firsts) or (
                is_key and len(set(keys)) < len(keys)
            ):
                raise table.problem(
                    f"{table.describe([column])} seems to join families. If a family shares its "
                    "value, name it with --family-column; if not, with --ignore-column"
                )


def refuse_false_group(rows: Collection, column: int, role: str) -> None:
    """A look-up gives 0 for an empty cell, and people type a word, but either may name a group."""
    keys = keys_of(rows.cells(column))
    (key, size), *others = Counter(filter(None, keys)).most_common(2) or [("", 0)]
    is_odd = (key == "0" and role != "parent") or (
        others and not re.search(r"\d", key) and re.search(r"\d", others[0][0])
    )
    if is_odd and size > max(4, 2 * sum(n for _, n in others)) and key not in keys_of(rows.ids):
        cause = (
            f"{size:,} documents have the {role} {quoted(key)}. If that means none, empty those "
            "cells or pass --ignore-column; if they do belong together, give them another number"
        )
        raise rows.problem(cause, keys.index(key), column)


def field_columns(table: Table) -> dict[str, list[int]]:
    """The columns of each of a round's `Fields`."""
    reading = table.reading
    senders = table.each_named(reading.sender_column, "--sender-column")
    recipients = table.each_named(reading.recipient_column, "--recipient-column")
    return {
        "senders": sorted({*senders, *table.among(names.SENDERS)}),
        "recipients": sorted({*recipients, *table.among(names.RECIPIENTS)}),
        "subjects": table.among(names.SUBJECTS),
        "file_types": table.among(names.FILE_TYPES)[:1] or table.among(names.FILE_NAMES)[:1],
    }


def field_cells(rows: Collection, field: str) -> Sequence[str]:
    """A field's columns joined, with "" where there is none."""
    columns = field_columns(rows.table)[field]
    parts = [
        [cell if "#" not in cell or not names.is_error(cell) else "" for cell in rows.cells(column)]
        for column in columns
    ]
    if not parts:
        return [""] * len(rows)
    if rows.table.plain_names[columns[0]] in names.FILE_NAMES:
        return [name.rpartition(".")[2].lower() if "." in name[-6:] else "" for name in parts[0]]
    if len(parts) == 1:
        return parts[0]
    return ["; ".join(filter(None, dict.fromkeys(cells))) for cells in zip(*parts, strict=True)]
