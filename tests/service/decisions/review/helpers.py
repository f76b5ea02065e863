"""Synthetic matters, and a reviewer who works through them."""

import numpy as np

from reviewrank.values.costs import Costs
from reviewrank.values.models import ModelCard, Scores
from reviewrank.values.review import LEFT_UNDECIDED, RESPONSIVE, WITHHOLD, ReviewJob
from reviewrank_service.decisions.review import plan_review

CS1, CS2, CS3 = map(Costs.preset, ("cs1", "cs2", "cs3"))


def plan(posteriors, costs=CS1, fingerprints=None, conditional=False, context=None, **options):
    """Lists among the options become arrays."""
    card = ModelCard(privilege_given_responsive=conditional)
    fingerprints = None if fingerprints is None else np.array(fingerprints)
    options = {name: np.array(x) if isinstance(x, list) else x for name, x in options.items()}
    return plan_review(
        Scores(np.asarray(posteriors), card, fingerprints), ReviewJob(costs, **options), context
    )


def synthetic_matter(documents, seed=0):
    """Calibrated posteriors, and labels drawn from them."""
    random = np.random.default_rng(seed)
    posteriors = random.beta((0.3, 0.3), (1.0, 2.0), (documents, 2))
    return posteriors, random.random(posteriors.shape) < posteriors


def random_costs(random):
    reviews, errors = 10 ** random.uniform(-1.5, 1, 2), 10 ** random.uniform(-1, 2.5, 6)
    return Costs(**dict(zip(vars(CS1), [*reviews, *errors], strict=True)))


def error_table(costs):
    """The class assigned by the true class."""
    return np.array(
        [
            [0, costs.produce_privileged, costs.produce_nonresponsive],
            [costs.log_producible, 0, costs.log_nonresponsive],
            [costs.withhold_producible, costs.withhold_privileged, 0],
        ]
    )


def work_through(make_plan, truth, by_batch=False, answers=None):
    """Yields each plan with the answers behind it, until nothing more is asked."""
    answers = np.full(truth.shape, -1, np.int8) if answers is None else answers.copy()
    while True:
        current = make_plan(responsive=answers[:, 0].copy(), privileged=answers[:, 1].copy())
        yield current, answers.copy()
        rows = current.batch if by_batch else current.queue
        rows = rows[current.reasons[rows] != LEFT_UNDECIDED]
        if not len(rows):
            return
        columns = current.next_reviews[rows] - RESPONSIVE
        if by_batch:
            assert (columns == (current.batch_question == "privileged")).all()
        assert (answers[rows, columns] == -1).all(), "asked again"
        answers[rows, columns] = truth[rows, columns]


def finish(make_plan, truth, by_batch=False):
    *_, last = work_through(make_plan, truth, by_batch)
    return last


def realised_cost(final, truth, costs):
    true_classes = np.where(truth[:, 0], truth[:, 1], WITHHOLD).astype(int)
    return final.totals.spent + error_table(costs)[final.provisional, true_classes].sum()
