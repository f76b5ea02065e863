"""From a collection, a brief and the judgments to the next batch and the plan."""

from dataclasses import replace

import numpy as np

from reviewrank.values.analysis import Jobs
from reviewrank.values.arrays import UNKNOWN
from reviewrank.values.review_round import ReviewRound, ReviewRoundRequest
from reviewrank.values.rounds import RANKED
from reviewrank.values.training import TrainingJob
from reviewrank_service.decisions.analysis import decide
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.inputs import RoundInputs, model_file
from reviewrank_service.rounds.judgments import resolve
from reviewrank_service.rounds.review.findings import findings_of
from reviewrank_service.rounds.review.matter import PreparedMatter
from reviewrank_service.rounds.review.planned import PlannedMatter


def review_round(request: ReviewRoundRequest, inputs: RoundInputs) -> ReviewRound:
    collection, options, model = inputs.collection, request.options, None
    standing = resolve(request.judgments, collection.rows, 2)
    matter, served = PreparedMatter.of(request, inputs, standing), inputs.model
    if not (inputs.scores or served):
        used = (standing.rows >= collection.size) | options.learn | (not len(collection.examples))
        rows, values = standing.rows[used], np.maximum(standing.values[used], UNKNOWN)
        picked = (rows < collection.size) & bool(len(collection.examples))
        training = TrainingJob(
            collection.take(rows), values, "review", picked=picked, method=options.training
        )
        model = train(training, inputs.encoders, inputs.limits)
        served = ServedModel(model.card, model.scorer, None)
    scores = inputs.scored_by(served) if served else inputs.scores
    assert scores
    scores = replace(scores, fingerprints=matter.fingerprints)
    job = replace(matter.job, learning=options.learn)
    decided = decide(scores, Jobs(request.priors, job), True, False, matter.context)
    assert decided.plan
    adjusted = decided.priors.adjusted_posteriors
    posteriors = decided.scores.posteriors if adjusted is None else adjusted
    rescore = (lambda documents, _: served.score(documents, "").posteriors) if served else None
    planned = PlannedMatter(request, collection, matter, posteriors, decided.plan, rescore)
    return ReviewRound(
        decided.plan,
        decided.priors,
        decided.manifest,
        scores=decided.scores if options.return_scores else None,
        model=model_file(model) if model and options.return_model else None,
        overturns=standing.overturns,
        conflicts=standing.conflicts,
        batch_selections=np.full(len(decided.plan.batch), RANKED, np.int8),
        findings=findings_of(planned),
    )
