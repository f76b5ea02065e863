"""Checks of a model card, whether it came in a model file or from a caller."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.models import REVIEW_LABELS, ModelCard
from reviewrank_service.errors import InvalidInput

# A model file's JSON can hold what no reply can: larger numbers, and halves of UTF-16 pairs.
_LARGEST_COUNT = 2**32 - 1
_QUANTILES = 19
_SURROGATE = re.compile("[\ud800-\udfff]")


def checked_labels(labels: tuple[str, ...], columns: int, field: str) -> tuple[str, ...]:
    """One name for each column. Columns without names are numbered from 0."""
    if not labels:
        return tuple(map(str, range(columns)))
    if len(labels) != columns:
        raise InvalidInput(field, f"there are {len(labels)} names for {columns} columns")
    if len(set(labels)) < columns:
        raise InvalidInput(field, f"{Counter(labels).most_common(1)[0][0][:100]!r} is repeated")
    if _SURROGATE.search("".join(labels)):
        raise InvalidInput(field, "a name is not valid Unicode")
    return labels


def quantiles_of(posteriors: Floats) -> tuple[float, ...]:
    """For `PriorEvidence`, from the random examples' held-out posteriors of responsiveness."""
    if not len(posteriors):
        return ()
    levels = np.arange(1, _QUANTILES + 1) / (_QUANTILES + 1)
    return tuple(np.quantile(posteriors, levels, method="inverted_cdf").tolist())


def with_task(card: ModelCard) -> ModelCard:
    """A card of format 1, or a caller's, may not state its task. Only then do its labels tell."""
    if card.task:
        return card
    return replace(card, task="review" if set(card.labels) == set(REVIEW_LABELS) else "coding")


def checked_card(card: ModelCard, columns: int, field: str) -> ModelCard:
    coding = card.coding_evidence or CodingEvidence()
    by_label = {
        "training_priors": card.training_priors,
        "examples": card.examples,
        "positives": card.positives,
        "prior_evidence.examples": card.prior_evidence.examples if card.prior_evidence else (),
        "coding_evidence.true_positives": coding.true_positives,
        "coding_evidence.false_positives": coding.false_positives,
        "coding_evidence.false_negatives": coding.false_negatives,
    }
    for name, values in by_label.items():
        if len(values) not in (0, columns):
            cause = f"there are {len(values)} values for {columns} labels"
            raise InvalidInput(f"{field}.{name}", cause)
        most = 1 if name == "training_priors" else _LARGEST_COUNT
        if not all(0 <= value <= most for value in values):
            raise InvalidInput(f"{field}.{name}", f"each must be from 0 to {most:,}")
    if card.prior_evidence and not all(0 <= value <= 1 for value in card.prior_evidence.quantiles):
        raise InvalidInput(f"{field}.prior_evidence.quantiles", "each must be from 0 to 1")
    return with_task(replace(card, labels=checked_labels(card.labels, columns, f"{field}.labels")))
