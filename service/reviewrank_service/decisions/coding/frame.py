"""The code frame: its nets and exclusive codes, and the table of frequencies."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.inspection import CodeFrame, FrequencyTable, InspectionJob
from reviewrank.values.models import ModelCard, Scores
from reviewrank.values.priors import Priors
from reviewrank_service.compiled import Read, Read2, Write, kernel
from reviewrank_service.decisions.coding.answers import AUTOMATIC, NO_ANSWER, Answers
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.errors import InvalidInput, LimitExceeded
from reviewrank_service.parallel import map_blocks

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


def frequency_table(
    scores: Scores, codes: Flags, answers: Answers, job: InspectionJob, priors: Priors
) -> FrequencyTable:
    labels, nets = scores.card.labels, job.frame.nets
    if job.weights is not None:
        check_column("inspection.weights", job.weights, len(codes), 0, _HEAVIEST)

    def weights(rows: slice) -> NDArray[np.float64]:
        answered = answers.statuses[rows] != NO_ANSWER
        return np.asarray(answered if job.weights is None else answered * job.weights[rows], float)

    def sum_codes(rows: slice) -> Floats:
        sums, counted = np.zeros(len(labels) + 1), weights(rows)
        _sum_codes(codes[rows], counted, sums)
        sums[-1] = counted.sum()
        return sums

    *assigned, base = np.sum(map_blocks(sum_codes, len(codes)), axis=0)
    by_code = np.array([assigned, base * priors.estimate, base * priors.lower, base * priors.upper])

    def count_net(members: Integers) -> list[float]:
        def sum_block(rows: slice) -> Floats:
            given, still_open = codes[rows, members], answers.statuses[rows, None] == AUTOMATIC
            chances = np.where(still_open, scores.posteriors[rows, members], given)
            mentions = chances.sum(axis=1, dtype=float)
            any_one = mentions if scores.card.exclusive else 1 - (1 - chances).prod(axis=1)
            return np.array([given.any(axis=1), any_one, mentions]) @ weights(rows)

        given, respondents, mentions = np.sum(map_blocks(sum_block, len(codes)), axis=0)
        # The members' estimates, less their overlap, which the posteriors show.
        _, estimates, lower, upper = by_code[:, members]
        share = respondents / mentions if mentions else 1
        estimate = np.clip(share * estimates.sum(), estimates.max(), base)
        below, above = np.linalg.norm([estimates - lower, upper - estimates], axis=1)
        return [given, estimate, max(estimate - below, lower.max()), min(estimate + above, base)]

    field = "inspection.frame.nets"
    if len(nets) > MOST_NETS:
        raise LimitExceeded(field, f"there are {len(nets):,} nets, and the limit is {MOST_NETS:,}")
    if empty := [net.name for net in nets if not net.codes]:
        raise InvalidInput(field, f"the net {empty[0][:100]!r} has no codes")
    by_net = [count_net(_columns(net.codes, labels, field)) for net in nets]
    names = labels + tuple(net.name for net in nets)
    return FrequencyTable(names, float(base), *np.column_stack([by_code, *by_net]))


def _columns(codes: Sequence[str], labels: tuple[str, ...], field: str) -> Integers:
    if unknown := [code for code in codes if code not in labels]:
        raise InvalidInput(field, f"{unknown[0][:100]!r} is not one of the codes")
    return np.array(sorted({labels.index(code) for code in codes}), np.int64)


@kernel
def _sum_codes(codes: Read2[np.bool_], weights: Read[np.float64], sums: Write[np.float64]) -> None:
    for row in range(len(codes)):
        for code in range(codes.shape[1]):
            sums[code] += weights[row] * codes[row, code]
