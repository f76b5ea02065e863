"""Error reduction, and the rankings of Berardi, Esuli and Sebastiani (2012 and 2014).

A curve is the true F after inspecting 0, 1, ... N answers: N + 1 values.
"""

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers
from reviewrank.values.inspection import Average
from reviewrank_service.decisions.coding.measure import Contingency, accuracy_by_depth
from reviewrank_service.decisions.coding.paper import dynamic_ranking, static_utilities
from reviewrank_service.decisions.ordering import best_first

# The curve of a random ranking is the mean of this many.
SHUFFLES = 50


def error_reduction(curve: Floats, first_error: float | None = None) -> Floats:
    """ER at each depth. Against another curve's `first_error`, two classifiers can be compared."""
    first = 1 - float(curve[0]) if first_error is None else first_error
    # Where there was no error to reduce, ER is not defined.
    return (first - (1 - curve)) / (first or np.nan)


def normalised_error_reduction(curve: Floats) -> Floats:
    """NER: what ER has over the random ranker's diagonal."""
    return error_reduction(curve) - np.linspace(0, 1, len(curve))


def expected_normalised_error_reduction(curve: Floats, expected_depth: float) -> float:
    """ENER: NER where a coder stops, who on average inspects this share of the answers."""
    answers = len(curve) - 1
    goes_on = max(0.0, 1 - 1 / (expected_depth * answers))
    stops_at = goes_on ** np.arange(answers)
    stops_at[:-1] *= 1 - goes_on
    return float(stops_at @ normalised_error_reduction(curve)[1:])


def curve_of(
    ranking: Integers,
    assigned: Flags,
    truth: Flags,
    average: Average,
    beta: float,
    table: Contingency | None = None,
) -> Floats:
    """`table` counts these answers, and any others that belong to the result."""
    table = table or Contingency.of(assigned, truth)
    later = accuracy_by_depth(assigned, truth, ranking, average, beta, table=table)
    return np.append(np.float32(table.accuracy(average, beta)), later).astype(np.float64)


def published_curves(
    assigned: Flags,
    posteriors: Floats,
    validated: Contingency,
    truth: Flags,
    average: Average,
    beta: float,
    coded: Flags | None = None,
) -> dict[str, Floats]:
    """`validated` is the table that cross-validation leads one to expect of these answers.

    `coded` holds further answers' codes, which people gave and which count towards F.
    """
    errors = np.where(assigned, 1 - posteriors.astype(np.float64), posteriors)
    true_table, true_errors = (
        Contingency.of(assigned, truth),
        (assigned != truth).astype(np.float64),
    )
    if coded is not None:
        validated, true_table = (
            one + Contingency.of(coded, coded) for one in (validated, true_table)
        )

    def dynamic(errors: Floats, table: Contingency) -> Integers:
        return dynamic_ranking(assigned, errors, table, average, beta, truth)[0]

    def curve(ranking: Integers) -> Floats:
        return curve_of(ranking, assigned, truth, average, beta, true_table)

    chance = np.random.default_rng(0)
    shuffled = [curve(chance.permutation(len(truth))) for _ in range(SHUFFLES)]
    return {
        "random": np.mean(shuffled, axis=0),
        "probabilistic": curve(best_first(errors.sum(axis=1))),
        "static": curve(best_first(static_utilities(assigned, errors, validated, average, beta))),
        "dynamic": curve(dynamic(errors, validated)),
        "oracle1": curve(dynamic(errors, true_table)),
        "oracle2": curve(dynamic(true_errors, true_table)),
    }
