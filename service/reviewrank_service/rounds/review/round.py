"""From a collection, a brief and the judgments to the next batch and the plan."""

from dataclasses import replace

import numpy as np

from reviewrank.values.analysis import Jobs
from reviewrank.values.arrays import UNKNOWN, Floats, Integers
from reviewrank.values.evidence import Evidence
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.review import LEFT_UNDECIDED, RANDOM_DRAW, RESPONSIVE, ReviewJob, ReviewPlan
from reviewrank.values.review_round import ReviewRound, ReviewRoundRequest
from reviewrank.values.rounds import RANDOM, RANKED
from reviewrank_service.decisions.analysis import with_costs
from reviewrank_service.decisions.manifest import round_manifest
from reviewrank_service.decisions.review import plan_review, with_claims
from reviewrank_service.decisions.review.checks import check_job
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rounds.inputs import RoundInputs, model_file
from reviewrank_service.rounds.judgments import resolve
from reviewrank_service.rounds.review import claims, hidden
from reviewrank_service.rounds.review.basis import Basis
from reviewrank_service.rounds.review.belief import Belief, belief_of
from reviewrank_service.rounds.review.demands import (
    Demands,
    demands_of,
    gain_of,
    top_up,
)
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rounds.review.findings import findings_of
from reviewrank_service.rounds.review.matter import PreparedMatter
from reviewrank_service.rounds.review.planned import PlannedMatter
from reviewrank_service.rounds.review.proving import next_for_proof


def review_round(request: ReviewRoundRequest, inputs: RoundInputs) -> ReviewRound:
    """The same request gives the same result, whatever the cache holds."""
    _check(request)
    collection, options = inputs.collection, request.options
    standing = resolve(request.judgments, collection.rows, len(REVIEW_LABELS))
    matter = PreparedMatter.of(request, inputs, standing)
    job, features = _job(request, matter), None
    if not inputs.scores and (options.learn or not inputs.model):
        features = ReviewFeatures.of(collection, request.brief.request, latent=options.learn)
    basis = Basis.of(request, collection, matter, features)
    belief = belief_of(request, inputs, matter, basis, features)

    learns = not (inputs.scores or inputs.model) and options.training == "best"
    gain, demands = gain_of(job), Demands()
    if learns and not basis.found:
        belief = replace(belief, posteriors=_unknowing(belief.posteriors, basis, gain))
    if belief.calibrated_here:
        unlike = hidden.unlike_earlier(collection, features, basis.volumes)
        foreign = basis.foreign_examples or inputs.model is not None
        doubts = hidden.doubts_of(basis, belief.posteriors[:, 0], unlike, foreign, gain)
        demands = demands_of(basis, belief, doubts, gain, learns)
        posteriors = hidden.allowing_for(doubts, basis.volumes, belief.posteriors)
        belief = replace(belief, posteriors=posteriors)
    # Whole queues go out only where no answer can change the posteriors much.
    in_rounds = belief.calibrated_here and (options.learn or not basis.random_examples)
    job = replace(job, learning=in_rounds or request.job.learning)
    evidence = _evidence(inputs, basis, belief, demands)
    plan = _plan(job, matter, basis, belief, demands)
    if demands.searching and len(plan.batch):
        plan = claims.while_searching(plan)

    priors = replace(belief.priors, evidence=evidence)
    if belief.calibrated_here:
        confidence = request.priors.confidence
        priors = claims.counted_priors(
            priors, belief.posteriors, matter.known, evidence, confidence
        )
        if evidence == "none" and not belief.scores.card.training_priors:
            # It would only be the mean of posteriors that rest on nothing.
            priors = replace(priors, emq=np.full_like(priors.emq, np.nan))
    plan = with_claims(plan, evidence)
    scores = replace(belief.scores, posteriors=belief.posteriors)
    more = request.history, matter.judged[collection.size :], matter.context.parties
    planned = PlannedMatter(request, collection, matter, belief.posteriors, plan, belief.rescore)
    return ReviewRound(
        plan,
        priors,
        round_manifest(scores, Jobs(request.priors, job, None), request, *more),
        scores=scores if options.return_scores else None,
        model=model_file(belief.model) if belief.model and options.return_model else None,
        overturns=standing.overturns,
        conflicts=standing.conflicts,
        batch_selections=_selections(plan),
        proof=basis.proof.result if basis.proof else None,
        findings=findings_of(planned),
    )


def _check(request: ReviewRoundRequest) -> None:
    if request.job.responsive is not None or request.job.privileged is not None:
        raise InvalidInput("job.responsive", "in a round, answers go in the judgments")
    if request.judgments.labels not in ((), REVIEW_LABELS):
        raise InvalidInput("judgments.labels", "a review has two: responsive, then privileged")
    if request.options.encoder:
        raise InvalidInput("options.encoder", "an encoder serves only for coding")


def _job(request: ReviewRoundRequest, matter: PreparedMatter) -> ReviewJob:
    job = with_costs(matter.job)
    assert job.costs
    check_job(job, job.costs, len(matter.known))
    if request.brief.prove_recall is None:
        return job
    # A proof counts only what people found.
    return replace(job, rules=replace(job.rules, read_all_found=True))


def _unknowing(posteriors: Floats, basis: Basis, gain: float) -> Floats:
    """With no positive known, each document is as likely as any, and too unlikely to read."""
    flat = posteriors.copy()
    flat[:, 0] = 0.5 / max(len(basis.judged.rows) + 1, 2 * (gain + 6))
    return flat


def _evidence(inputs: RoundInputs, basis: Basis, belief: Belief, demands: Demands) -> Evidence:
    if not belief.calibrated_here:
        return "posteriors" if inputs.scores else "examples"
    if UNKNOWN not in basis.responsive:
        return "judgments"
    if demands.searching or not demands.sampled:
        return "none"
    if basis.is_only_sample:
        return "examples"
    return "judgments" if (basis.responsive > UNKNOWN).any() else "none"


def _plan(
    job: ReviewJob, matter: PreparedMatter, basis: Basis, belief: Belief, demands: Demands
) -> ReviewPlan:
    scores = replace(belief.scores, posteriors=belief.posteriors)
    if belief.calibrated_here:
        job = claims.with_margin(job, demands.searching)

    def asking(random_draws: Integers, learning: Integers) -> ReviewPlan:
        context = replace(matter.context, random_draws=random_draws, learning=learning)
        return plan_review(scores, job, context)

    plan, proof = asking(demands.random_draws, demands.learning), basis.proof
    if RESPONSIVE in plan.next_reviews[_open(plan)]:
        if len(more := top_up(plan, basis, belief) if job.learning else ()):
            return asking(demands.random_draws, np.append(demands.learning, more))
        return plan
    if proof is None:
        return asking(demands.last_draws, demands.learning) if len(demands.last_draws) else plan
    if proof.result.passed:
        return plan
    # The proof's sample is smallest once all that pays has been read.
    return asking(*next_for_proof(proof, belief.posteriors[:, 0], gain_of(job)))


def _open(plan: ReviewPlan) -> Integers:
    """The queue without what people have left undecided."""
    return np.extract(plan.reasons[plan.queue] != LEFT_UNDECIDED, plan.queue)


def _selections(plan: ReviewPlan) -> Integers:
    return np.where(plan.reasons[plan.batch] == RANDOM_DRAW, RANDOM, RANKED).astype(np.int8)
