"""How true accuracy rises under each method of inspection, on one trial."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewrank import Client, InspectionJob
from reviewrank.values.arrays import YES, Flags, Floats
from reviewrank_cli.simulation.trial import Method, Trial
from reviewrank_service.decisions.coding.measure import Contingency
from reviewrank_service.decisions.coding.paper import validated_table
from reviewrank_service.replay.coding import published_curves

DYNAMIC = Method("utility, dynamic", "paper")
PUBLISHED = {
    "dynamic": DYNAMIC,
    "static": Method("utility, static", "paper"),
    "probabilistic": Method("probabilistic", "baseline"),
    "random": Method("random", "baseline"),
    "oracle1": Method("Oracle1", "oracle"),
    "oracle2": Method("Oracle2", "oracle"),
}
# Classifiers are compared by how soon they reach what the dynamic method has at this depth.
REFERENCE_DEPTH = 0.2


def default_curve(client: Client, trial: Trial, job: InspectionJob, **brief: Any) -> Floats:
    """`brief` holds further keywords of `start_coding`. F is interpolated within a batch."""
    truth, known = trial.truth, None if trial.examples is None else trial.known
    coding = client.start_coding(trial.examples, known, trial.collection, job=job, **brief)
    depths, accuracies = [0], []
    while True:
        accuracies.append(Contingency.of(coding.codes(), truth).accuracy(job.average, job.beta))
        # Batches start at 1% and grow, as the later ones teach less.
        rows = coding.next_batch(max(10, len(truth) // 100, depths[-1] // 4))
        if not len(rows):
            return np.interp(np.arange(len(truth) + 1), depths, accuracies)
        coding.record(rows, truth[rows])
        depths.append(depths[-1] + len(rows))


@dataclass(frozen=True, eq=False)
class PublishedCoder:
    """What the baseline SVMs made of a collection."""

    assigned: Flags
    posteriors: Floats
    validated: Contingency

    @classmethod
    def of(cls, client: Client, trial: Trial) -> Self:
        model = client.train(trial.examples, trial.known, method="paper")
        posteriors = client.score(trial.collection, model).posteriors
        assigned = posteriors > 0.5
        # The paper decides each code alone, which would handicap it on a single-code question.
        if len(model.card.labels) > 1 and (trial.known.sum(axis=1) == 1).all():
            assigned = np.arange(assigned.shape[1]) == posteriors.argmax(axis=1)[:, None]
        validated = validated_table(model.card, len(posteriors))
        assert validated is not None
        return cls(assigned, posteriors, validated)

    def curves(
        self, truth: Flags, job: InspectionJob, coded: Flags | None = None
    ) -> dict[Method, Floats]:
        found = published_curves(
            self.assigned, self.posteriors, self.validated, truth, job.average, job.beta, coded
        )
        return {method: found[key] for key, method in PUBLISHED.items()}


def with_best_sample(
    client: Client, trials: Iterable[Trial], job: InspectionJob
) -> tuple[int, dict[Method, Floats]]:
    """The size of sample that suits the dynamic method in hindsight, and the curves with it.

    They count the sample's labels too, and are NaN until it is coded.
    """
    runs = []
    for trial in trials:
        curves = PublishedCoder.of(client, trial).curves(trial.truth, job, trial.known == YES)
        sample = np.full(len(trial.known), np.nan)
        runs.append((len(sample), {name: np.append(sample, one) for name, one in curves.items()}))
    # They are compared where all have a classifier.
    largest = max(size for size, _ in runs)
    return max(runs, key=lambda run: run[1][DYNAMIC][largest:].mean())


def at_depth(curve: Floats, share: float) -> float:
    return float(curve[round(share * (len(curve) - 1))])


def depth_to_match(curve: Floats, dynamic: Floats, sample: int = 0) -> float:
    """The share labelled on reaching the dynamic F at REFERENCE_DEPTH past its sample, or NaN."""
    # Curves are rounded to single precision on the way.
    reached = curve >= at_depth(dynamic[sample:], REFERENCE_DEPTH) - 1e-6
    return float(reached.argmax() / (len(curve) - 1)) if reached.any() else np.nan
