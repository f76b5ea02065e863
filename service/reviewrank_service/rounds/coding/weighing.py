"""Opinions and each question's own rates, weighed by the collection's judgments."""

import numpy as np

from reviewrank.values.arrays import NO, YES, Floats, Integers
from reviewrank.values.rounds import Opinions
from reviewrank_service.models.learners.coding.blend import Blend, as_posteriors, log_odds
from reviewrank_service.models.learners.coding.pooling import Predictor, fit_departures
from reviewrank_service.rounds.coding.frame import JudgedFrame
from reviewrank_service.rounds.inputs import RoundInputs, checked_opinions
from reviewrank_service.rounds.study.frame_changes import successors

# No opinion is taken to be surer than this.
_SUREST_OPINION = 0.98
# Before any judgment: the weight of all sources' log odds together, and how unsure each one's is.
_OPINION_WEIGHT, _OPINION_SPREAD = 0.4, 0.4
# How far a code's log odds are expected to differ between questions.
_QUESTION_SPREAD = 0.8


def opinion_sources(
    opinions: Opinions | None, frame: JudgedFrame, inputs: RoundInputs, wary: bool
) -> list[Predictor]:
    """For each source, answers by codes: its centred log odds, 0 where it says nothing.

    Be `wary` where claims are made before any judgment: a source then starts with no weight.
    """
    if opinions is None or not opinions.sources:
        return []
    size, names = inputs.collection.size, sorted(set(opinions.sources))
    values = checked_opinions(opinions, size, tuple(successors(frame.codes)))
    inputs.limits.check("max_cells", len(names) * size * len(frame.codes), "opinions.sources")
    tables = {name: np.full((size, len(frame.codes)), np.nan, np.float32) for name in names}
    for column, code in np.argwhere(frame.successors_of(opinions.labels)):
        table = tables[opinions.sources[column]]
        table[:, code] = np.fmax(table[:, code], values[:, column])
    sources: list[Predictor] = []
    for table in tables.values():
        if (given := ~np.isnan(table)).any():
            odds = log_odds(table.clip(1 - _SUREST_OPINION, _SUREST_OPINION))
            centred = np.where(given, odds - odds[given].mean(), 0)
            sources.append((centred, 0 if wary else _OPINION_WEIGHT / len(names), _OPINION_SPREAD))
            if not given.all():
                sources.append((~given * np.float32(1), 0, 1))
    return sources


def weighed(
    posteriors: Floats, sources: list[Predictor], rows: Integers, labels: Integers, exclusive: bool
) -> Floats:
    """Calibrated again on the judged `rows`, whose posteriors must not have seen their labels."""
    judged = [(values[rows], mean, spread) for values, mean, spread in sources]
    blend = Blend.fit(posteriors[rows], judged, labels)
    return blend.posteriors(posteriors, [values for values, _, _ in sources], exclusive)


def by_question(
    posteriors: Floats, questions: Integers, rows: Integers, labels: Integers, exclusive: bool
) -> Floats:
    """With an offset for each question and code, from the judged `rows`."""
    odds, offset = log_odds(posteriors), [(np.ones(1), _QUESTION_SPREAD)]
    for question in np.unique(questions[rows]):
        asked = questions[rows] == question
        holds, used = labels[asked] == YES, labels[asked] >= NO
        odds[questions == question] += fit_departures(odds[rows[asked]], offset, holds, used)[0]
    return as_posteriors(odds, exclusive)
