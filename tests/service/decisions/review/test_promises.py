"""What holds in every round, whatever the costs, budget, rules, relatives and reviewers."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from reviewrank.values.arrays import UNDECIDED
from reviewrank.values.models import BLANK, UNIQUE
from reviewrank.values.review import (
    LEFT_UNDECIDED,
    LOG,
    OVER_BUDGET,
    PENDING,
    PRIVILEGED,
    PRODUCE,
    WITHHOLD,
    Budget,
    Reviewer,
    Rules,
)
from reviewrank_service.decisions.review import Context
from reviewrank_service.errors import InvalidInput
from tests.service.decisions.review.helpers import (
    CS1,
    CS2,
    CS3,
    plan,
    random_costs,
    synthetic_matter,
    work_through,
)

DOCUMENTS = 30


def random_job(random):
    def maybe(value, otherwise=None):
        return value if random.random() < 0.45 else otherwise

    def reviewer():
        return maybe(Reviewer(*random.uniform(0.6, 1, 2)), Reviewer())

    free = replace(CS1, **dict.fromkeys(random.choice(list(vars(CS1)), 3), 0.0))
    return {
        "costs": maybe(random_costs(random), random.choice([CS1, CS1, CS2, CS3, free])),
        "method": maybe("minecore", "look_ahead"),
        "responsiveness_first": maybe(True, False),
        "conditional": maybe(True, False),
        "learning": maybe(True, False),
        "responsiveness_reviewer": reviewer(),
        "privilege_reviewer": reviewer(),
        "families": maybe(random.integers(-1, 12, DOCUMENTS)),
        "fingerprints": maybe(random.integers(0, 25, DOCUMENTS), np.full(DOCUMENTS, UNIQUE)),
        "review_cost_factors": maybe(random.uniform(0, 3, DOCUMENTS)),
        "budget": Budget(maybe(random.uniform(0, 60)), maybe(int(random.integers(0, 25)))),
        "rules": Rules(
            maybe(random.random(DOCUMENTS) < 0.1),
            maybe(True, False),
            maybe(maybe(random.choice([0.8, 0.97, 1.0]))),
            maybe(maybe(True, False), False),
            maybe(random.random(DOCUMENTS) < 0.2),
        ),
        "privilege": random.random() < 0.85,
        "context": Context(
            *maybe(random.integers(DOCUMENTS, size=(2, 4)), ()),
            parties=maybe(random.integers(2, size=DOCUMENTS)),
        ),
    }


def with_family(flags, families):
    return (
        flags if families is None else flags | np.isin(families, families[flags & (families >= 0)])
    )


def check_promises(job, current, answers, head_start, early):
    fingerprints, rules, budget = job["fingerprints"], job["rules"], job["budget"]
    twins = (fingerprints[:, None] == fingerprints) & (fingerprints > UNIQUE)
    twins |= np.eye(DOCUMENTS, dtype=bool)
    parties = job["context"].parties
    twins = np.stack(
        [twins, twins if parties is None else twins & (parties[:, None] == parties)], 2
    )
    answers = answers if job["privilege"] else np.where([True, False], answers, -1)
    known = np.where(twins, np.maximum(answers, -1), -1).max(axis=1)
    undecided = (twins & (answers == UNDECIDED)).any(axis=(1, 2))
    final, asked = current.decisions != PENDING, current.next_reviews > 0

    assert not (current.provisional[known[:, 0] == 1] == WITHHOLD).any()
    assert not (current.provisional[known[:, 1] == 1] == PRODUCE).any()
    assert (current.decisions[final] == current.provisional[final]).all()
    assert not (final & asked).any()
    assert sorted(current.queue) == np.flatnonzero(asked).tolist()
    assert not (final & undecided).any()
    asked &= current.reasons != LEFT_UNDECIDED
    assert asked[current.batch].all() and asked.any() == bool(len(current.batch))
    assert (known[asked, current.next_reviews[asked] - 1] == -1).all()
    assert (twins[:, asked, current.next_reviews[asked] - 1].sum(axis=1) <= 1).all()

    forced = (fingerprints == BLANK) | (
        False if rules.forced_review is None else rules.forced_review
    )
    assert (known[forced & final, 0] >= 0).all()
    families, goes_out = job["families"], final & (current.decisions != WITHHOLD)
    unread = (current.decisions == PRODUCE) & (known[:, 1] < 0)
    if job["privilege"]:
        assert (known[forced & goes_out, 1] >= 0).all()
        assert not (unread & rules.review_privilege_of_produced).any()
        assert rules.privilege_screen is None or not unread[rules.privilege_screen].any()
        assert not (unread & with_family(current.decisions == LOG, families)).any()
        assert current.totals.produced_unread == unread.sum()
    else:
        assert LOG not in current.provisional and PRIVILEGED not in current.next_reviews
    if rules.read_all_found:
        assert with_family(known[:, 0] == 1, families)[goes_out].all()
    else:
        assert current.totals.expected_recall >= (rules.minimum_recall or 0) - 1e-6

    if families is not None:
        going_out = families[(current.provisional != WITHHOLD) & (families >= 0)]
        assert not (current.provisional[np.isin(families, going_out)] == WITHHOLD).any()

    if budget.money is not None:
        assert current.totals.spent <= max(budget.money, head_start.totals.spent) + 1e-9
    if budget.reviews is not None:
        done = head_start.counts.responsiveness_done + head_start.counts.privilege_done
        asked_for = ((answers != -1) & (early == -1)).sum()
        # An early "not privileged" is no longer billed once its document is ruled out.
        refunded = ((early[:, 1] == 0) & (known[:, 0] == 0)).sum()
        assert current.totals.expected_reviews <= budget.reviews
        assert asked_for <= max(budget.reviews - done, 0) + refunded
    if not (asked.any() or final.all() or undecided.any()):
        assert (current.reasons[~final] == OVER_BUDGET).any() and budget != Budget()


@pytest.mark.parametrize("seed", [*range(299), 2297])
def test_promises_hold_in_every_round_and_the_review_ends(seed):
    random = np.random.default_rng(seed)
    posteriors, truth = synthetic_matter(DOCUMENTS, seed)
    posteriors = posteriors.round(random.choice([1, 8])).astype(random.choice(["f4", "f8"]))
    job = random_job(random)
    # Reviewers err, and some answers arrive that nobody asked for.
    said = truth ^ (random.random(truth.shape) < 0.1)
    said = np.where(random.random(truth.shape) < random.choice([0, 0, 0.1]), UNDECIDED, said)
    early = np.where(random.random(truth.shape) < random.choice([0, 0.1]), said, -1)
    rounds = list(work_through(partial(plan, posteriors, **job), said, seed % 2, early))
    for current, answers in rounds:
        check_promises(job, current, answers, *rounds[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": replace(CS1, log_producible=-1)}, "review.costs.log_producible: .* not -1"),
        ({"costs": replace(CS1, review_privileged=np.nan)}, "review.costs.review_privileged"),
        ({"costs": replace(CS1, produce_privileged=1e300)}, "review.costs.produce_privileged"),
        ({"responsive": [0, 257]}, "review.responsive: row 1 holds 257"),
        ({"privileged": [-3, 0]}, "review.privileged: row 0 holds -3"),
        ({"responsive": [0]}, "review.responsive: has 1 values for 2 rows"),
        ({"privileged": [[0, 0], [0, 0]]}, "review.privileged: must be one column"),
        ({"families": [0, -5]}, "review.families: row 1 holds -5"),
        ({"duplicates": [0, 0, 0]}, "review.duplicates: has 3 values"),
        ({"review_cost_factors": [1, -0.5]}, "review.review_cost_factors: row 1"),
        ({"budget": Budget(money=-1)}, "review.budget.money"),
        ({"budget": Budget(money=np.nan)}, "review.budget.money"),
        ({"budget": Budget(reviews=-1)}, "review.budget.reviews"),
        ({"rules": Rules(minimum_recall=80)}, "review.rules.minimum_recall: must be from 0 to 1"),
        ({"rules": Rules(np.ones(3, bool))}, "review.rules.forced_review: has 3 values"),
        ({"privilege_reviewer": Reviewer(1.2, 1)}, "review.privilege_reviewer.sensitivity"),
        ({"responsiveness_reviewer": Reviewer(0.5, 0.5)}, "review.responsiveness_reviewer: "),
    ],
)
def test_a_bad_job_is_refused_by_field_and_row(options, message):
    with pytest.raises(InvalidInput, match=message):
        plan([(0.5, 0.5)] * 2, **options)
