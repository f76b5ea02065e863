"""Utility-theoretic ranking, after Berardi, Esuli and Sebastiani.

Their 2014 paper has the dynamic ranking, for one code at a time. The static ranking, the smoothing
and the averages over codes follow their earlier work.

`assigned` and `errors` are answers by codes: each decision, and the probability that it is wrong.
"""

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.inspection import Average
from reviewrank.values.models import ModelCard
from reviewrank_service.decisions.coding.measure import Contingency, expected_gains
from reviewrank_service.errors import InvalidInput, LimitExceeded

# A replay weighs every decision again after every fix. This many take about a minute.
MOST_REPLAYED_DECISIONS = 40_000_000_000


def validated_table(card: ModelCard, answers: int) -> Contingency | None:
    """The cross-validated table of the examples, scaled to a collection, if the card has one."""
    evidence = card.coding_evidence
    if evidence is None or not evidence.true_positives or not card.examples:
        return None
    cells = evidence.true_positives, evidence.false_positives, evidence.false_negatives
    if any(len(cell) != len(card.labels) for cell in cells):
        raise InvalidInput("scores.card.coding_evidence", "needs three counts for each label")
    return Contingency(*(np.array(cells) * answers / np.maximum(card.examples, 1)))


def average_gains(table: Contingency, average: Average, beta: float) -> tuple[Floats, Floats]:
    """The mean gain in F over fixing all false positives, and over fixing all false negatives."""
    tp, fp, fn = _smoothed(table, average)
    now = Contingency(tp, fp, fn).f(beta)
    return (
        (Contingency(tp, 0 * fp, fn).f(beta) - now) / fp,
        (Contingency(tp + fn, fp, 0 * fn).f(beta) - now) / fn,
    )


def pointwise_gains(table: Contingency, average: Average, beta: float) -> tuple[Floats, Floats]:
    """The gain in F of fixing the next false positive, and the next false negative."""
    tp, fp, fn = _smoothed(table, average)
    now = Contingency(tp, fp, fn).f(beta)
    return (
        Contingency(tp, fp - 1, fn).f(beta) - now,
        Contingency(tp + 1, fp, fn - 1).f(beta) - now,
    )


def corrected(table: Contingency, assigned: Flags, truth: Flags) -> Contingency:
    """The table after a coder has put these answers right."""
    _, removed, added = Contingency.of(assigned, truth).cells
    return Contingency(*(table.cells + np.array([added, -removed, -added])).clip(0))


def static_utilities(
    assigned: Flags, errors: Floats, table: Contingency, average: Average, beta: float
) -> Floats:
    """Each answer's utility under the static method, which sorts once."""
    chances, once = np.where(assigned, 1 - errors, errors), np.ones(len(assigned), np.int32)
    gains = average_gains(table, average, beta)
    return expected_gains(
        np.ascontiguousarray(assigned), np.ascontiguousarray(chances), *gains, once
    )


def dynamic_ranking(
    assigned: Flags,
    errors: Floats,
    table: Contingency,
    average: Average,
    beta: float,
    truth: Flags,
    depth: int | None = None,
) -> tuple[Integers, Floats]:
    """Replay the dynamic method with a coder who knows `truth`. Returns rows and utilities."""
    depth = len(assigned) if depth is None else min(depth, len(assigned))
    wrong = (assigned != truth).any(axis=1)
    if min(depth, int(wrong.sum())) * assigned.size > MOST_REPLAYED_DECISIONS:
        limit = f"{MOST_REPLAYED_DECISIONS:,}"
        raise LimitExceeded("depth", f"fixes x answers x codes is past the limit of {limit}")
    assigned = np.ascontiguousarray(assigned)
    chances = np.ascontiguousarray(np.where(assigned, 1 - errors, errors), np.float64)
    once = np.ones(len(assigned), np.int32)
    rows, utilities = np.empty(depth, np.int32), np.empty(depth)
    for place in range(depth):
        if place == 0 or wrong[rows[place - 1]]:
            merits = expected_gains(assigned, chances, *pointwise_gains(table, average, beta), once)
            merits[rows[:place]] = -np.inf
        row = rows[place] = merits.argmax()
        utilities[place], merits[row] = merits[row], -np.inf
        if wrong[row]:
            table = corrected(table, assigned[[row]], truth[[row]])
    return rows, utilities


def _smoothed(table: Contingency, average: Average) -> Floats:
    cells = table.averaged(average).cells
    smoothed: Floats = cells + (cells.min(axis=0) < 1)
    return smoothed
