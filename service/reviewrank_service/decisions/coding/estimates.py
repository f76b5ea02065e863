"""How accurate the coding is thought to be, and when a target may be called reached."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.inspection import InspectionJob
from reviewrank.values.models import Scores
from reviewrank_service.decisions.coding.answers import COPIED, Answers
from reviewrank_service.decisions.coding.measure import Contingency, accuracy_by_depth
from reviewrank_service.decisions.coding.shares import Belief
from reviewrank_service.errors import InvalidInput

# Standard errors by which the estimate must pass a target.
_MARGIN = 2
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Estimates:
    by_code: Floats
    now: float
    by_depth: Floats
    depth_for_target: int | None

    @classmethod
    def of(
        cls,
        scores: Scores,
        job: InspectionJob,
        answers: Answers,
        codes: Flags,
        table: Contingency,
        ranking: Integers,
        belief: Belief,
    ) -> Self:
        """`table` is the one that the posteriors expect of `codes`. NaN: no evidence."""
        expected = _with_expected_f(table, np.nan_to_num(belief.shift_errors), job.beta)
        by_code = np.array(expected.f(job.beta))
        unproven = np.isnan(belief.shift_errors)
        if answers.copies.any():
            # Of a code that nobody has been seen to have, the model can only guess.
            seen = np.add(scores.card.positives or 1, answers.settled_codes.sum(axis=0)) > 0
            by_code[unproven | ~seen] = np.nan
            if unproven.any():
                return cls(by_code, np.nan, np.full(len(ranking), np.nan, np.float32), None)
        pooled = table.averaged(job.average)
        start = expected if job.average == "macro" else _with_expected_f(pooled, 0.0, job.beta)
        curve = np.empty(len(ranking) + 1, np.float32)
        curve[0] = start.f(job.beta).mean()
        curve[1:] = accuracy_by_depth(
            codes,
            scores.posteriors,
            ranking,
            job.average,
            job.beta,
            copies=answers.copies,
            table=start,
        )
        losses: Floats | float = 0.0
        last_loss = 0.0
        if loss := loss_for_a_copy(scores, table):
            copied = np.append(np.sum(answers.statuses == COPIED), answers.copies[ranking] - 1)
            losses = np.minimum(loss * copied.cumsum(), 1)
            last_loss = loss * (copied[0] + answers.copies.sum() - np.count_nonzero(answers.copies))
            curve *= 1 - losses

        # One slip on a much repeated answer can double the loss, so a target allows for it twice.
        depth, highest = None, max(1 - 2 * last_loss, 0)
        if job.target is not None and job.target <= highest:
            examples = table.positives if belief.positives is None else belief.positives
            needed = job.target + _margin(job.target, examples, table.positives, job)
            reached = (curve - losses).clip(0) >= min(needed, highest) - _ROUNDING
            depth = int(reached.argmax()) if reached.any() else None
        return cls(by_code, float(curve[0]), curve[1:], depth)


def _with_expected_f(table: Contingency, errors: Floats | float, beta: float) -> Contingency:
    """The table with as many more true positives as make its F the mean over what may be missed.

    A rare code is likely to have fewer misses than expected, and has a small chance of many more.
    `errors` is how far the log of their number may be out.
    """
    tp, fp, fn = table.cells
    deviates, weights = np.polynomial.hermite_e.hermegauss(5)
    factors = np.exp(np.multiply.outer(deviates, np.atleast_1d(errors)) - np.square(errors) / 2)
    mean = weights @ Contingency(tp, fp, fn * factors).f(beta) / weights.sum()
    # A code that nobody is given has an F of 1 if nobody has it, and otherwise of 0.
    mean = np.where(tp + fp > 0, mean, np.exp(-fn))
    needed = mean / np.maximum(1 - mean, 1e-9) * (fp + beta**2 * fn) / (1 + beta**2)
    return replace(table, tp=np.maximum(needed, tp))


def loss_for_a_copy(scores: Scores, table: Contingency) -> float:
    """The F that copying codes to one answer costs: people do not always code repeats alike."""
    errors = scores.card.coding_evidence.repeat_errors if scores.card.coding_evidence else 0
    if not 0 <= errors <= len(scores.card.labels):
        field = "scores.card.coding_evidence.repeat_errors"
        raise InvalidInput(field, "must be from 0 to the number of codes")
    return errors / max(2 * float(table.positives.sum()), 1)


def _margin(target: float, examples: Floats, positives: Floats, job: InspectionJob) -> float:
    """F errs like a share of the positives: the examples' for calibration, then the answers'."""
    counts = np.array([examples, positives])
    if job.average == "micro":
        counts = counts.sum(axis=1, keepdims=True)
    variance = target * (1 - target) * (1 / (counts + 1)).sum() / counts.shape[1] ** 2
    return float(_MARGIN * np.sqrt(variance))
