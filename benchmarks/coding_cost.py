"""How many answers people must code to be as accurate as the paper's pipeline, on the public sets.

    python -m benchmarks.coding_cost [--start frame] [--encoder minilm] [--opinions gpt-4]

The pipeline has 30% of the answers coded by people, split between its random sample and its
inspections in whichever of three ways turns out best. A faultless coder then works for reviewrank,
1% at a time, until its true F1 over all the answers is as high. Every label counts, on both sides.

With `--start examples`, both get 700 random examples free; the pipeline inspects 20% of the rest.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from benchmarks import datasets
from reviewrank import Client
from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.inspection import Average
from reviewrank_service.decisions.coding.measure import Contingency
from reviewrank_service.decisions.coding.paper import dynamic_ranking, validated_table
from reviewrank_service.rpc.server import local_server

ANSWERS, EFFORT, SHORTEST = 2700, 0.3, 300
FREE_EXAMPLES, INSPECTED = 700, 0.2
AVERAGES: tuple[Average, ...] = ("macro", "micro")


@dataclass(frozen=True, eq=False)
class Survey:
    """The first answers of a shuffled set, with the codes that some have and some lack."""

    texts: list[str]
    truth: Flags
    frame: dict[str, str]
    data: datasets.Dataset
    used: Flags

    @classmethod
    def of(cls, name: str, split: int) -> Self:
        data = datasets.load(name, split)
        labels = data.labels[:ANSWERS]
        used = labels.any(axis=0) & (labels.mean(axis=0) < 0.99)
        frame = dict(item for item, kept in zip(data.frame().items(), used, strict=True) if kept)
        return cls(data.documents[:ANSWERS], labels[:, used], frame, data, used)

    def take(self, rows: Integers) -> list[str]:
        return [self.texts[row] for row in rows]

    def shortest(self, count: int) -> Integers:
        """Examples as a coder in a hurry picks them."""
        return np.argsort([len(text) for text in self.texts], kind="stable")[:count]

    def opinion(self, source: str) -> Floats:
        """One that the set holds, or a synthetic one: "random", "inverted" or "good"."""
        random = np.random.default_rng(0)
        # It finds nine codes in ten, and adds one wrong code to a tenth of the answers.
        wrong = np.where(self.truth, 0.1, 0.1 / self.truth.shape[1])
        good = self.truth ^ (random.random(self.truth.shape) < wrong)
        synthetic = {"good": good, "inverted": ~good, "random": random.permutation(good)}
        if source in synthetic:
            return synthetic[source].astype(float)
        return self.data.opinions(source)[:ANSWERS, self.used]


def f1(codes: Flags, truth: Flags, average: Average) -> float:
    return Contingency.of(codes, truth).accuracy(average, beta=1)


def pipeline(client: Client, survey: Survey, sample: int, inspections: int) -> dict[str, Flags]:
    """For each average: all the answers' codes, after a sample and some dynamic inspections."""
    model = client.train(survey.texts[:sample], survey.truth[:sample], method="paper")
    posteriors, truth = client.score(survey.texts[sample:], model).posteriors, survey.truth[sample:]
    errors, table = np.minimum(posteriors, 1 - posteriors), validated_table(model.card, len(truth))
    assert table
    coded = {}
    for average in AVERAGES:
        codes = posteriors > 0.5
        rows, _ = dynamic_ranking(codes, errors, table, average, 1, truth, inspections)
        codes[rows] = truth[rows]
        coded[average] = np.vstack([survey.truth[:sample], codes])
    return coded


def compare(client: Client, survey: Survey, options: argparse.Namespace) -> list[list[float]]:
    """For each average: our labels over the pipeline's, and our estimate of F1 less the truth."""
    size, truth, given, free = len(survey.texts), survey.truth, np.arange(0), 0
    effort = round(EFFORT * size)
    samples = [effort * quarters // 4 for quarters in (1, 2, 3)]
    if options.start == "examples":
        free = min(FREE_EXAMPLES, size // 2)
        given, effort, samples = np.arange(free), round(INSPECTED * (size - free)), [free]
    elif options.start == "shortest":
        given = survey.shortest(SHORTEST)
    rivals = [pipeline(client, survey, sample, effort + free - sample) for sample in samples]
    rest = np.setdiff1d(np.arange(size), given)
    start: dict[str, Any] = {"frame": survey.frame}
    if len(given):
        start = {"examples": survey.take(given), "codes": truth[given]}
    if options.opinions:
        start["opinions"] = {options.opinions: survey.opinion(options.opinions)[rest]}
    start |= {"answers": survey.take(rest), "encoder": options.encoder, "learn": options.learn}

    found = []
    for average in AVERAGES:
        target = max(f1(rival[average][free:], truth[free:], average) for rival in rivals)
        coding, codes, paid = (
            client.start_coding(**start, average=average),
            truth.copy(),
            len(given),
        )
        codes[rest] = coding.codes()
        while f1(codes[free:], truth[free:], average) < target:
            if not len(rows := coding.next_batch(max(20, len(rest) // 100))):
                break
            coding.record(rows, truth[rest[rows]])
            codes[rest], paid = coding.codes(), paid + len(rows)
        claimed = coding.result().inspection.estimated_accuracy
        found.append([(paid - free) / effort, claimed - f1(codes[rest], truth[rest], average)])
    return found


def parser_of(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--sets", nargs="+", default=datasets.CODING_SETS)
    parser.add_argument("--splits", nargs="+", type=int, default=(0, 1))
    parser.add_argument("--encoder")
    return parser


@contextmanager
def served(encoder: str | None) -> Iterator[Client]:
    with local_server(encoders=(encoder,) if encoder else ()) as address, Client(address) as client:
        yield client


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--start", choices=("frame", "shortest", "examples"), default="frame")
    parser.add_argument("--no-learn", dest="learn", action="store_false")
    parser.add_argument("--opinions", help='a source in the set, "good", "inverted" or "random"')
    options = parser.parse_args()
    print("| Set | Labels, over the pipeline's | Macro | Micro | Estimated F1 less true |")
    print("|---|--:|--:|--:|--:|")
    runs: dict[str, list[list[list[float]]]] = {}
    with served(options.encoder) as client:
        for name, split in product(options.sets, options.splits):
            runs.setdefault(name, []).append(compare(client, Survey.of(name, split), options))
    for title, some in [*runs.items(), ("Mean", [run for each in runs.values() for run in each])]:
        ratios, errors = np.array(some).T
        cells = [f"{ratio:.2f}" for ratio in (ratios.mean(), *ratios.mean(axis=1))]
        print(f"| {title} | {' | '.join(cells)} | {errors.mean():+.3f} |")
    print(f"Estimates are out by {abs(errors).mean():.3f} on average.")


if __name__ == "__main__":
    main()
