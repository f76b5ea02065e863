"""The code frame: its nets and exclusive codes, and the table of frequencies."""

from collections.abc import Sequence

import numpy as np

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.inspection import CodeFrame, FrequencyTable, InspectionJob
from reviewrank.values.models import ModelCard
from reviewrank_service.decisions.coding.shares import Belief, estimate_shares
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.errors import InvalidInput, LimitExceeded

# A code with fewer examples than this is marked as having low support.
ENOUGH_EXAMPLES = 5
MOST_NETS = 1000
_HEAVIEST = 1e12


def exclusive_codes(frame: CodeFrame, labels: tuple[str, ...]) -> Flags:
    marks = np.zeros(len(labels), bool)
    marks[_columns(frame.exclusive_codes, labels, "inspection.frame.exclusive_codes")] = True
    return marks


def low_support(card: ModelCard) -> Flags:
    return np.array(card.positives or [ENOUGH_EXAMPLES] * len(card.labels)) < ENOUGH_EXAMPLES


def net_columns(frame: CodeFrame, labels: tuple[str, ...]) -> list[Integers]:
    field, nets = "inspection.frame.nets", frame.nets
    if len(nets) > MOST_NETS:
        raise LimitExceeded(field, f"there are {len(nets):,} nets, and the limit is {MOST_NETS:,}")
    if empty := [net.name for net in nets if not net.codes]:
        raise InvalidInput(field, f"the net {empty[0][:100]!r} has no codes")
    return [_columns(net.codes, labels, field) for net in nets]


def frequency_table(
    labels: tuple[str, ...], codes: Flags, belief: Belief, job: InspectionJob, confidence: float
) -> FrequencyTable:
    """`codes` is answers by codes, with none for a blank."""
    weights = np.ones(len(codes))
    if job.weights is not None:
        check_column("inspection.weights", job.weights, len(codes), 0, _HEAVIEST)
        weights = job.weights.astype(float)
    nets = net_columns(job.frame, labels)
    by_net = [weights @ codes[:, members].any(axis=1) for members in nets]
    assigned = np.append(np.einsum("i,ij->j", weights, codes), by_net)
    shares = estimate_shares(belief, weights, confidence, nets)
    counts = (shares.base * share for share in (shares.estimate, shares.lower, shares.upper))
    names = labels + tuple(net.name for net in job.frame.nets)
    return FrequencyTable(names, shares.base, assigned, *counts)


def _columns(codes: Sequence[str], labels: tuple[str, ...], field: str) -> Integers:
    if unknown := [code for code in codes if code not in labels]:
        raise InvalidInput(field, f"{unknown[0][:100]!r} is not one of the codes")
    return np.array(sorted({labels.index(code) for code in codes}), np.int64)
