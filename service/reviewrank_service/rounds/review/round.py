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


def review_round(request: ReviewRoundRequest, inputs: RoundInputs) -> ReviewRound:
    collection, options, model = inputs.collection, request.options, None
    standing = resolve(request.judgments, collection.rows, 2)
    if inputs.scores:
        scores = inputs.scores
    elif inputs.model:
        scores = inputs.scored_by(inputs.model)
    else:
        used = (standing.rows >= collection.size) | options.learn | (not len(collection.examples))
        rows, values = standing.rows[used], np.maximum(standing.values[used], UNKNOWN)
        picked = (rows < collection.size) & bool(len(collection.examples))
        training = TrainingJob(
            collection.take(rows), values, "review", picked=picked, method=options.training
        )
        model = train(training, inputs.encoders, inputs.limits)
        scores = inputs.scored_by(ServedModel(model.card, model.scorer, None))
    responsive, privileged = np.maximum(standing.table(collection.size), UNKNOWN).T
    job = replace(request.job, responsive=responsive, privileged=privileged, learning=options.learn)
    decided = decide(scores, Jobs(request.priors, job), plan=True, inspect=False)
    assert decided.plan
    return ReviewRound(
        decided.plan,
        decided.priors,
        decided.manifest,
        scores=decided.scores if options.return_scores else None,
        model=model_file(model) if model and options.return_model else None,
        overturns=standing.overturns,
        conflicts=standing.conflicts,
        batch_selections=np.full(len(decided.plan.batch), RANKED, np.int8),
    )
