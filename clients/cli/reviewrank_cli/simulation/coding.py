"""How true accuracy rises under each method of inspection, on one trial."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank import Client, InspectionJob
from reviewrank.values.arrays import Flags, Floats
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


def default_curve(
    client: Client, trial: Trial, job: InspectionJob, learn: bool, encoder: str | None = None
) -> Floats:
    """True F is taken after each batch, and interpolated within it."""
    truth = trial.truth
    coding = client.start_coding(
        trial.examples, trial.known, trial.collection, job=job, learn=learn, encoder=encoder
    )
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
    """What the paper's classifier made of a collection."""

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

    def curves(self, truth: Flags, job: InspectionJob) -> dict[Method, Floats]:
        found = published_curves(
            self.assigned, self.posteriors, self.validated, truth, job.average, job.beta
        )
        return {method: found[key] for key, method in PUBLISHED.items()}


def at_depth(curve: Floats, share: float) -> float:
    return float(curve[round(share * (len(curve) - 1))])


def depth_to_match(curve: Floats, dynamic: Floats) -> float:
    """The share inspected on reaching the dynamic method's F at REFERENCE_DEPTH; NaN for never."""
    # Curves are rounded to single precision on the way.
    reached = curve >= at_depth(dynamic, REFERENCE_DEPTH) - 1e-6
    return float(reached.argmax() / (len(curve) - 1)) if reached.any() else np.nan
