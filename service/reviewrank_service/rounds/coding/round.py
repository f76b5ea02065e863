"""From a collection, a frame and the judgments to the ranking and the codes."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from reviewrank.values.analysis import Jobs
from reviewrank.values.arrays import UNKNOWN, YES
from reviewrank.values.coding_round import CodingRound, CodingRoundRequest
from reviewrank.values.rounds import RANKED
from reviewrank.values.training import TrainingJob
from reviewrank_service.decisions.analysis import decide
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.inputs import RoundInputs, model_file
from reviewrank_service.rounds.judgments import resolve
from reviewrank_service.rounds.study.round import StudyRound


def coding_round(request: CodingRoundRequest, inputs: RoundInputs) -> CodingRound:
    study = StudyRound.begin(request, inputs)
    request = study.request
    collection, options, model = inputs.collection, request.options, None
    given = inputs.scores or inputs.model
    labels = request.judgments.labels or tuple(code.name for code in request.brief.codes)
    labels = labels or (given.card.labels if given else ())
    width = len(labels) or request.judgments.values.shape[-1]
    standing = resolve(request.judgments, collection.rows, width)
    if inputs.scores:
        scores = inputs.scores
    elif inputs.model:
        scores = inputs.scored_by(inputs.model)
    else:
        used = (standing.rows >= collection.size) | options.learn | (not len(collection.examples))
        rows, values = standing.rows[used], np.maximum(standing.values[used], UNKNOWN)
        training = TrainingJob(
            collection.take(rows),
            values,
            labels=labels,
            picked=(rows < collection.size) & bool(len(collection.examples)),
            exclusive=request.brief.exclusive,
            encoder=options.encoder,
            method=options.training,
        )
        model = train(training, inputs.encoders, inputs.limits)
        scores = inputs.scored_by(ServedModel.tried(model, inputs.encoders, inputs.limits))
    settled = (standing.rows < collection.size) & (standing.values > UNKNOWN).all(axis=1)
    job = replace(
        request.job,
        inspected_rows=standing.rows[settled],
        inspected_codes=standing.values[settled] == YES,
    )
    decided = decide(scores, Jobs(request.priors, None, job), plan=False, inspect=True)
    assert decided.inspection
    inspection = decided.inspection
    chances = np.where(inspection.statuses[:, None] == 0, scores.posteriors, inspection.codes)

    def shares_of(weights: Any) -> Any:
        nets = (np.isin(scores.card.labels, net.codes) for net in job.frame.nets)
        every = np.column_stack([chances, *(1 - (1 - chances[:, net]).prod(1) for net in nets)])
        share = (weights @ every / weights.sum()).clip(0, 1)
        reach = 1.96 * np.sqrt(weights**2 @ (every * (1 - every))) / weights.sum()
        ends = (share - reach).clip(0), (share + reach).clip(0, 1)
        return SimpleNamespace(estimate=share, lower=ends[0], upper=ends[1])

    return CodingRound(
        decided.inspection,
        decided.priors,
        decided.manifest,
        scores=decided.scores if options.return_scores else None,
        model=model_file(model) if model and options.return_model else None,
        overturns=standing.overturns,
        conflicts=standing.conflicts,
        ranking_selections=np.full(len(decided.inspection.ranking), RANKED, np.int8),
        study=study.finish(inspection, chances, shares_of),
    )
