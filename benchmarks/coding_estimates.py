"""How far a coding's estimates, intervals and targets hold, however it starts, on the public sets.

    python -m benchmarks.coding_estimates [--encoder minilm]

A faultless coder judges 400 answers in growing batches, and every result that makes a claim is
checked. Exits with 1 unless intervals cover 93% to 98% of the time for every start, and nine in ten
of the targets called reached are.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from scipy.stats import binomtest

from benchmarks.coding_cost import AVERAGES, SHORTEST, Survey, f1, parser_of, served
from reviewrank import Client, InspectionJob
from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.inspection import Average, FrequencyTable

BATCHES = (30, 70, 100, 200)
TARGETS = {"macro": 0.6, "micro": 0.8}
FEW, MANY, FIRST_WAVE = 50, 700, 900
# A code is common from this share on.
COMMON = 0.1


@dataclass
class Findings:
    # For each average: estimated F1 less the true one.
    errors: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    # Whether each code's interval held its true count, and the widths for the common codes.
    covered: list[bool] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)
    # Whether the target was met after the inspections that a result said that it needed.
    met: list[bool] = field(default_factory=list)


def starts(client: Client, survey: Survey) -> Iterator[tuple[str, Integers, dict[str, Any]]]:
    """Each way to start: its name, the rows to be coded, and what `start_coding` is given."""
    rows, truth = np.arange(len(survey.texts)), survey.truth

    def examples(given: Integers) -> dict[str, Any]:
        return {"examples": survey.take(given), "codes": truth[given]}

    yield "A frame", rows, {"frame": survey.frame}
    yield f"{FEW} random examples", rows[FEW:], examples(rows[:FEW])
    yield f"{MANY} random examples", rows[MANY:], examples(rows[:MANY])
    short = survey.shortest(SHORTEST)
    yield f"The {SHORTEST} shortest answers", np.setdiff1d(rows, short), examples(short)
    # The second wave has a theme that the first lacks: that of the second commonest code.
    first, second = np.split(rows, [FIRST_WAVE])
    first = first[~truth[first, np.argsort(-truth.sum(axis=0))[1]]]
    yield "The last wave's answers", second, examples(first)
    yield "The last wave's model", second, {"model": client.train(survey.take(first), truth[first])}


def replay(
    client: Client, texts: list[str], truth: Flags, average: Average, found: Findings, **start: Any
) -> None:
    job = InspectionJob(average=average, target=TARGETS[average])
    coding = client.start_coding(answers=texts, job=job, **start)
    for size in (*BATCHES, 0):
        inspection = coding.result().inspection
        if inspection.evidence != "none":
            error = inspection.estimated_accuracy - f1(inspection.codes, truth, average)
            found.errors[average].append(error)
            found.covered += _covered(inspection.frequencies, truth.sum(axis=0))
            found.widths += list(_widths(inspection.frequencies)[truth.mean(axis=0) >= COMMON])
        if inspection.depth_for_target is not None:
            codes, asked = (
                inspection.codes.copy(),
                inspection.ranking[: inspection.depth_for_target],
            )
            mended = np.isin(inspection.representatives, asked)
            codes[mended] = truth[inspection.representatives[mended]]
            found.met.append(f1(codes, truth, average) >= TARGETS[average])
        rows = coding.next_batch(size)
        coding.record(rows, truth[rows])


def beside_wilson(client: Client, survey: Survey) -> list[tuple[float, float]]:
    """For each common code: our interval's width from a few random examples, and Wilson's."""
    coding = client.start_coding(survey.texts[:FEW], survey.truth[:FEW], survey.texts[FEW:])
    ours, common = _widths(coding.result().inspection.frequencies), survey.truth.mean(0) >= COMMON
    counts = survey.truth[:FEW].sum(axis=0)[common].tolist()
    plain = (binomtest(count, FEW).proportion_ci(method="wilson") for count in counts)
    return [(width, ci.high - ci.low) for width, ci in zip(ours[common], plain, strict=True)]


def _covered(table: FrequencyTable, counts: Integers) -> list[bool]:
    return list((table.lower.round() <= counts) & (counts <= table.upper.round()))


def _widths(table: FrequencyTable) -> Any:
    return (table.upper - table.lower) / table.base


def main() -> None:
    options, pairs = parser_of(__doc__).parse_args(), []
    by_start: dict[str, Findings] = defaultdict(Findings)
    with served(options.encoder) as client:
        for name, split in product(options.sets, options.splits):
            survey = Survey.of(name, split)
            pairs += beside_wilson(client, survey)
            for (title, rows, start), average in product(starts(client, survey), AVERAGES):
                given = survey.take(rows), survey.truth[rows], average, by_start[title]
                replay(client, *given, encoder=options.encoder, **start)
    print("| Start | Macro F1: error (bias) | Micro F1 | Covered | Width | Targets met |")
    print("|---|--:|--:|--:|--:|--:|")
    for title, found in by_start.items():
        errors = (np.array(found.errors[average]) for average in AVERAGES)
        cells = [f"{abs(error).mean():.3f} ({error.mean():+.3f})" for error in errors]
        cells += [f"{np.mean(found.covered):.1%}", f"{100 * np.mean(found.widths):.1f}"]
        print(f"| {title} | {' | '.join(cells)} | {sum(found.met)} of {len(found.met)} |")
    ours, plain = 100 * np.nanmean(pairs, axis=0)
    print(f"From {FEW} examples alone: {ours:.1f} points wide, where Wilson's is {plain:.1f}.")
    covers = all(0.93 <= np.mean(found.covered) <= 0.98 for found in by_start.values())
    sys.exit(not (covers and all(np.mean(found.met) >= 0.9 for found in by_start.values())))


if __name__ == "__main__":
    main()
