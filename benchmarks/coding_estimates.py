"""How far the estimates of coding accuracy are from the truth, on the public sets.

    python -m benchmarks.coding_estimates [--encoder minilm]

A faultless coder inspects 2% of the answers at a time, up to 40%. Exits with 1 if micro F1 is out
by more than 0.03 on average, or if fewer than 9 in 10 of the targets called reached are.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from benchmarks.datasets import CODING_SETS, load
from reviewrank import Client
from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.inspection import Average, FrequencyTable, InspectionJob
from reviewrank_service.decisions.coding.measure import Contingency
from reviewrank_service.rpc.server import local_server

EXAMPLES, ANSWERS = 700, 2000
BATCH, ROUNDS = 0.02, 20
TARGETS = (0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98)
AVERAGES: tuple[Average, ...] = ("micro", "macro")


@dataclass
class Findings:
    # Estimated F1 less the true one.
    at_start: list[float] = field(default_factory=list)
    later: list[float] = field(default_factory=list)
    # Whether a target was reached after the inspections that it was said to need: by the first
    # result, and by the first result to put it within one batch.
    planned: list[bool] = field(default_factory=list)
    reached: list[bool] = field(default_factory=list)
    # Whether each code's interval held its true count.
    covered: list[bool] = field(default_factory=list)


def replay(
    client: Client, name: str, split: int, average: Average, learn: bool, encoder: str | None
) -> Findings:
    data = load(name, split)
    size = min(EXAMPLES, len(data.labels) // 2)
    labels = data.labels[:, data.labels[:size].any(axis=0) & (data.labels.mean(axis=0) < 0.99)]
    examples, answers = np.split(np.arange(min(len(labels), size + ANSWERS)), [size])
    truth, batch = labels[answers], round(BATCH * len(answers))
    given = data.take(examples), labels[examples], data.take(answers)
    coding = client.start_coding(*given, average=average, learn=learn, encoder=encoder)

    def true_f1(codes: Flags) -> float:
        return Contingency.of(codes, truth).accuracy(average, beta=1)

    def job(rows: Integers, target: float | None = None) -> InspectionJob:
        inspected = {"inspected_rows": rows, "inspected_codes": truth[rows]}
        return InspectionJob(average=average, target=target, **inspected)

    def outcome(rows: Integers, target: float, within: int) -> bool | None:
        plan = client.rank_inspection(coding.scores, job(rows, target)).inspection
        if plan.depth_for_target is None or plan.depth_for_target > within:
            return None
        rows = np.append(rows, plan.ranking[: plan.depth_for_target])
        return true_f1(client.rank_inspection(coding.scores, job(rows)).inspection.codes) >= target

    found, rows = Findings(), np.zeros(0, np.int32)
    # Targets that are passed by far at the start would flatter the figures.
    targets = [t for t in TARGETS if t > coding.result().inspection.estimated_accuracy - 0.05]
    outcomes = (outcome(rows, target, len(answers)) for target in targets)
    found.planned = [reached for reached in outcomes if reached is not None]
    for _ in range(ROUNDS + 1):
        inspection = coding.result().inspection
        error = inspection.estimated_accuracy - true_f1(inspection.codes)
        (found.later if len(rows) else found.at_start).append(error)
        found.covered += _covered(inspection.frequencies, truth.sum(axis=0))
        while targets and (reached := outcome(rows, targets[0], batch)) is not None:
            found.reached.append(reached)
            del targets[0]
        picked = coding.next_batch(batch)
        coding.record(picked, truth[picked])
        rows = np.append(rows, picked)
    return found


def _covered(table: FrequencyTable, counts: Integers) -> list[bool]:
    return list((table.lower.round() <= counts) & (counts <= table.upper.round()))


def summary(title: str, runs: list[Findings]) -> tuple[float, float]:
    """Prints a row. Returns its larger mean error, and its smaller share of targets reached."""
    pooled = {name: np.concatenate([vars(run)[name] for run in runs]) for name in vars(runs[0])}
    errors = pooled["at_start"], pooled["later"]
    targets = pooled["planned"], pooled["reached"]
    cells = [f"{abs(error).mean():.3f} ({error.mean():+.3f})" for error in errors]
    cells += [f"{int(reached.sum())} of {len(reached)}" for reached in targets]
    print(f"| {title} | {' | '.join(cells)} | {pooled['covered'].mean():.1%} |", flush=True)
    return max(abs(error).mean() for error in errors), min(reached.mean() for reached in targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sets", nargs="+", default=CODING_SETS)
    parser.add_argument("--splits", nargs="+", type=int, default=(0, 1, 2))
    parser.add_argument("--encoder")
    options = parser.parse_args()
    print("| Run | Error at the start (bias) | Later | Planned targets met | Reached | Covered |")
    print("|---|---|---|---|---|---|")
    honest, by_set = True, defaultdict(list)
    encoders = (options.encoder,) if options.encoder else ()
    with local_server(encoders=encoders) as address, Client(address) as client:
        for average, learn in product(AVERAGES, (False, True)):
            cases = list(product(options.sets, options.splits))
            runs = [replay(client, *case, average, learn, options.encoder) for case in cases]
            error, reached = summary(f"{average}, {'learning' if learn else 'trained once'}", runs)
            honest &= reached >= 0.9 and (average == "macro" or error <= 0.03)
            for (name, _), run in zip(cases, runs, strict=True):
                by_set[f"{average}, {name}"].append(run)
    for title, runs in by_set.items():
        summary(title, runs)
    sys.exit(not honest)


if __name__ == "__main__":
    main()
