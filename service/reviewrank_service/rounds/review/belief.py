"""A round's posteriors, from our own learner or from elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reviewrank.values.arrays import YES, Flags, Floats
from reviewrank.values.documents import Documents
from reviewrank.values.models import Scores
from reviewrank.values.priors import Priors
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import Fields
from reviewrank.values.training import TrainingJob
from reviewrank_service.decisions.analysis import checked_scores
from reviewrank_service.decisions.priors import estimate_priors
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.learners.review.calibration import Origin
from reviewrank_service.models.learners.review.learner import review_card
from reviewrank_service.models.learners.review.scorer import calibrated_pair, evidence
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.model import Model
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.review.basis import Basis
from reviewrank_service.rounds.review.covariates import lead, opinion_covariates, volume_covariates
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rounds.review.learning import Judged, Ranking, corrected
from reviewrank_service.rounds.review.matter import PreparedMatter
from reviewrank_service.rounds.review.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class Belief:
    # As the model gives them, and the posteriors that decisions follow.
    scores: Scores
    posteriors: Floats
    priors: Priors
    # Whether the collection's judgments calibrate them, or they are taken as they are.
    calibrated_here: bool
    # Scores other documents, for explanations.
    rescore: Callable[[Documents, Fields], Floats] | None = None
    # The model that this round trained.
    model: Model | None = None
    # The order in which to search for responsive documents, if anything suggests one.
    merits: Floats | None = None


def belief_of(
    request: ReviewRoundRequest,
    inputs: RoundInputs,
    matter: PreparedMatter,
    basis: Basis,
    features: ReviewFeatures | None,
) -> Belief:
    """`features` is None only where the posteriors come from elsewhere and nothing is learnt."""
    judged, options, size = basis.judged, request.options, inputs.collection.size
    covariates = opinion_covariates(request.opinions, size)
    # Examples that teach nothing cannot be all that is learnt from.
    enough = basis.examples.sum() >= SETTINGS.fewest_examples or inputs.collection.rows > size
    fixed = not options.learn and enough and YES in judged.labels[basis.examples, 0]
    taught = basis.examples if fixed else np.ones(len(judged.rows), bool)
    volumes = volume_covariates([volume.order for volume in basis.volumes], size)
    ranking = model = None
    if features and options.training == "best":
        ranking = Ranking.of(features, judged, taught, matter.job.privilege)
    if ranking and not inputs.model:
        merits = ranking.evidence[:, 0] + lead(covariates[0])
        posteriors = ranking.posteriors(judged, [more + volumes for more in covariates])
        belief = _own(request, inputs, matter, basis, ranking, posteriors)
        return replace(belief, merits=merits if merits.any() else None)

    served = inputs.model
    if not (served or inputs.scores):
        model = _by_the_paper(inputs, judged, taught)
        served = ServedModel(model.card, model.scorer, None)
    scores = inputs.scored_by(served) if served else inputs.scores
    assert scores
    scores = checked_scores(replace(scores, fingerprints=matter.fingerprints), for_review=True)
    priors = estimate_priors(scores, request.priors, known=matter.known)
    adjusted = priors.adjusted_posteriors
    posteriors = scores.posteriors if adjusted is None else adjusted
    trusted = bool(inputs.scores or (model and basis.random_examples)) and not any(covariates)
    if not trusted:
        held_out = judged.where(~taught) if model else judged
        posteriors = corrected(posteriors, held_out, [c + volumes for c in covariates], ranking)
    rescore = (lambda documents, _: served.score(documents, "").posteriors) if served else None
    return Belief(scores, posteriors, priors, not trusted, rescore, model)


def _own(
    request: ReviewRoundRequest,
    inputs: RoundInputs,
    matter: PreparedMatter,
    basis: Basis,
    ranking: Ranking,
    posteriors: Floats,
) -> Belief:
    judged = basis.judged
    space, linear, heads = ranking.features.space, ranking.ranker.linear, ranking.heads(judged)
    held_out = calibrated_pair(heads, ranking.judged_evidence[ranking.taught])
    taught = judged.where(ranking.taught)
    card = review_card(taught.labels, held_out, taught.origins)
    card = replace(card, input=inputs.collection.kind, width=ranking.features.width)
    scores = Scores(posteriors, card, matter.fingerprints)
    if not basis.is_only_sample:
        # They are calibrated on this very collection. The priors of a few draws would mislead EMQ.
        scores = replace(scores, card=replace(card, training_priors=(), prior_evidence=None))
    # The judgments have moved the posteriors already.
    adjustment = "emq" if request.priors.adjustment == "emq" else "none"
    options = replace(request.priors, adjustment=adjustment)  # type: ignore[arg-type]
    priors = estimate_priors(scores, options, known=matter.known)
    adjusted = priors.adjusted_posteriors

    def rescore(documents: Documents, fields: Fields) -> Floats:
        return calibrated_pair(heads, evidence(linear.scores(space.rows(documents, fields))))

    model = Model(card, space.scorer(linear, heads))
    return Belief(
        scores, posteriors if adjusted is None else adjusted, priors, True, rescore, model
    )


def _by_the_paper(inputs: RoundInputs, judged: Judged, taught: Flags) -> Model:
    if not taught.any():
        raise InvalidInput("options.training", "the paper's learner needs judgments to start from")
    judged = judged.where(taught)
    examples, picked = inputs.collection.take(judged.rows), judged.origins == Origin.RANKED
    job = TrainingJob(examples, judged.labels, "review", picked=picked, method="paper")
    return train(job, inputs.encoders, inputs.limits)
