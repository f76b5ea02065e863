"""Checks of a model card, whether it came in a model file or from a caller."""

from collections import Counter
from dataclasses import replace

from reviewrank.values.models import ModelCard
from reviewrank_service.errors import InvalidInput


def checked_labels(labels: tuple[str, ...], columns: int, field: str) -> tuple[str, ...]:
    """One name for each column. Columns without names are numbered from 0."""
    if not labels:
        return tuple(map(str, range(columns)))
    if len(labels) != columns:
        raise InvalidInput(field, f"there are {len(labels)} names for {columns} columns")
    if len(set(labels)) < columns:
        raise InvalidInput(field, f"{Counter(labels).most_common(1)[0][0][:100]!r} is repeated")
    return labels


def checked_card(card: ModelCard, columns: int, field: str) -> ModelCard:
    for name in ("training_priors", "examples", "positives"):
        if (given := len(getattr(card, name))) not in (0, columns):
            raise InvalidInput(f"{field}.{name}", f"there are {given} values for {columns} labels")
    if not all(0 <= prior <= 1 for prior in card.training_priors):
        raise InvalidInput(f"{field}.training_priors", "each must be from 0 to 1")
    return replace(card, labels=checked_labels(card.labels, columns, f"{field}.labels"))
