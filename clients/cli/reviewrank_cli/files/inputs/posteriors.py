"""A caller's own posteriors, in columns named p_responsive, p_privileged or p_<code>."""

from collections.abc import Mapping

import numpy as np

from reviewrank.values.models import ModelCard, Scores
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import code_name
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table


def posterior_columns(table: Table) -> dict[str, int]:
    """The column of each label."""
    review = {"responsive": table.usual(names.P_RESPONSIVE)}
    review["privileged"] = table.usual(names.P_PRIVILEGED)
    found = {label: column for label, column in review.items() if column is not None}
    return found | {
        code_name(name[2:]): n
        for n, name in enumerate(table.names)
        if name[:2].lower() == "p_" and name[2:].strip() and n not in found.values()
    }


def own_scores(collection: Collection, columns: Mapping[str, int]) -> Scores:
    posteriors = np.column_stack([collection.numbers(n, most=1) for n in columns.values()])
    return Scores(posteriors, ModelCard(labels=tuple(columns)))
