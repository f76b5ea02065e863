"""From a collection, a frame and the judgments to the ranking and the codes."""

from dataclasses import replace

import numpy as np

from reviewrank.values.analysis import Jobs, Manifest
from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.coding_round import CodingRound, CodingRoundRequest
from reviewrank.values.rounds import RANDOM, RANKED
from reviewrank_service.decisions.coding.answers import INSPECTED
from reviewrank_service.decisions.coding.frame import net_columns
from reviewrank_service.decisions.coding.shares import estimate_shares
from reviewrank_service.decisions.manifest import round_manifest
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rounds.coding.believing import Believed, from_learning, from_scores
from reviewrank_service.rounds.coding.frame import JudgedFrame
from reviewrank_service.rounds.inputs import RoundInputs, model_file
from reviewrank_service.rounds.study.round import StudyRound


def coding_round(request: CodingRoundRequest, inputs: RoundInputs) -> CodingRound:
    """Columns of codes are in the frame's order. The result depends on nothing but the request."""
    if request.job.inspected_rows is not None or request.job.inspected_codes is not None:
        raise InvalidInput("job.inspected_rows", "in a round, give these as judgments")
    study = StudyRound.begin(request, inputs)
    request, options = study.request, request.options
    frame = JudgedFrame.of(request, inputs)
    believed = (from_scores if inputs.scores else from_learning)(request, inputs, frame)
    belief, confidence = believed.belief, request.priors.confidence
    ranking, is_draw = _ranking(
        believed, np.append(frame.standing.conflicts.rows, study.split_rows)
    )
    inspection = believed.coded.inspection(ranking, belief, believed.priors.evidence, confidence)
    nets = net_columns(request.job.frame, frame.names)
    return CodingRound(
        inspection,
        believed.priors,
        _manifest(believed, request, frame),
        scores=believed.scores if options.return_scores else None,
        model=model_file(believed.model) if believed.model and options.return_model else None,
        overturns=frame.standing.overturns,
        conflicts=frame.standing.conflicts,
        ranking_selections=np.where(is_draw, RANDOM, RANKED).astype(np.int8),
        study=study.finish(
            inspection,
            belief.chances,
            lambda weights: estimate_shares(belief, weights, confidence, nets),
        ),
    )


def _ranking(believed: Believed, reopened: Integers) -> tuple[Integers, Flags]:
    """Conflicts and split codes, then the rest by utility, with the random draws among them."""
    coded, sample = believed.coded, believed.sample
    ranking, answers = coded.ranking(), coded.answers
    disputed = np.intersect1d(reopened, answers.partial_rows).astype(ranking.dtype)
    for first in (believed.instructive, disputed):
        ranking = np.append(first, ranking[~np.isin(ranking, first)])[: len(ranking)]
    # The papers' methods give their own order and nothing else.
    if sample is None or coded.job.method != "best":
        return ranking, np.zeros(len(ranking), bool)
    return sample.interleaved(ranking, int(np.count_nonzero(answers.statuses == INSPECTED)))


def _manifest(believed: Believed, request: CodingRoundRequest, frame: JudgedFrame) -> Manifest:
    coded = believed.coded
    inspected = np.flatnonzero(coded.answers.statuses == INSPECTED)
    job = replace(request.job, inspected_rows=inspected, inspected_codes=coded.codes[inspected])
    judged = frame.standing.rows, frame.standing.values
    return round_manifest(believed.scores, Jobs(request.priors, None, job), request, *judged)
