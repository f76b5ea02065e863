"""What each method of review costs on one trial."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from reviewrank import Client, Costs, PriorOptions, Priors, Scores
from reviewrank.values.arrays import YES, Flags
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.simulation.trial import Method, Trial
from reviewrank_service.replay import review as evaluation
from reviewrank_service.replay.review import Outcome

MINECORE = Method("MINECORE", "paper")
MINECORE_EMQ = Method("MINECORE with EMQ", "paper")


def default_outcome(client: Client, trial: Trial, costs: Costs, **brief: Any) -> Outcome:
    """`brief` holds further keywords of `start_review`."""
    labels = (None, None) if trial.examples is None else trial.known.T
    review = client.start_review(
        trial.examples, labels[0], labels[1], trial.collection, costs=costs, **brief
    )
    # Copies of the examples come with their answers, and are not paid for again.
    asked = [0, 0]
    while (batch := review.next_batch()) is not None:
        question = REVIEW_LABELS.index(batch.question)
        review.record(batch, trial.truth[batch.rows, question])
        asked[question] += len(batch.rows)
    return Outcome.of(review.result().plan.provisional, (asked[0], asked[1]), trial.truth, costs)


def published_scores(client: Client, trial: Trial, privilege: bool = True) -> tuple[Scores, Priors]:
    """MINECORE's classifier, and what EMQ makes of it. Neither knows of duplicates."""
    model = client.train(trial.examples, trial.known, task="review", method="paper")
    scores = Scores(client.score(trial.collection, model).posteriors, model.card)
    if not privilege:
        scores = replace(scores, posteriors=scores.posteriors * np.array([1, 0], np.float32))
    return scores, client.estimate_priors(scores, PriorOptions("emq"))


def published_outcomes(
    scores: Scores, priors: Priors, truth: Flags, costs: Costs
) -> dict[Method, Outcome]:
    plain, moved = scores.posteriors, priors.adjusted_posteriors
    minecore = evaluation.minecore(plain, truth, costs)
    baselines = {
        "uncertainty ranking": evaluation.uncertainty_ranking(plain, truth, costs, minecore),
        "relevance ranking": evaluation.relevance_ranking(plain, truth, costs, minecore),
        "fully automatic": evaluation.fully_automatic(plain, truth, costs),
        "fully manual": evaluation.fully_manual(truth, costs),
    }
    return {
        MINECORE: minecore,
        MINECORE_EMQ: minecore if moved is None else evaluation.minecore(moved, truth, costs),
    } | {Method(name, "baseline"): outcome for name, outcome in baselines.items()}


def with_best_sample(
    client: Client, trials: Iterable[Trial], costs: Costs, privilege: bool = True
) -> dict[Method, tuple[int, Outcome]]:
    """Each published method pays for its examples, and has the trial that suits it in hindsight."""
    best: dict[Method, tuple[int, Outcome]] = {}
    for trial in trials:
        sample = evaluation.fully_manual(trial.known == YES, costs)
        rest = published_outcomes(*published_scores(client, trial, privilege), trial.truth, costs)
        for method, outcome in rest.items():
            whole = (
                sample + outcome if privilege else replace(sample + outcome, privilege_reviews=0)
            )
            if method not in best or whole.cost < best[method][1].cost:
                best[method] = len(trial.known), whole
    return best
