"""Counsel's rules: what each adds to a plan, and whether the plan meets it."""

import math
from dataclasses import replace

import numpy as np

from reviewrank.values.review import (
    FAMILY,
    MINIMUM_RECALL,
    OVER_BUDGET,
    PENDING,
    PRODUCE,
    WITHHOLD,
    WORTH_REVIEW,
    Rule,
    RuleCost,
    Rules,
)
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.limits import Solution, solve
from reviewrank_service.decisions.review.matter import Choices, Matter, decide_each
from reviewrank_service.decisions.review.policy import Settings
from reviewrank_service.decisions.review.sample import Sample

# So that three reviews at 0.1 fit a budget of 0.3.
ROUNDING = 1e-12
# In a large matter a rule is priced on a sample, if it moves enough of the sample's documents.
_SAMPLE_SIZE, _FEWEST_MOVED = 1 << 16, 300


def rule_costs(
    rules: Rules,
    matter: Matter,
    settings: Settings,
    most_missed: float,
    choices: Choices,
    recall: float,
) -> tuple[RuleCost, ...]:
    """`choices` is the plan under all of them. Each is priced against a plan under the others."""
    in_force = _in_force(rules)
    sample = Sample.of(matter, _SAMPLE_SIZE) if in_force else None

    def planned(rule: Rule | None, part: Matter, scale: float) -> Choices:
        part, lifted = _lifted(rule, part, settings)
        money, reviews = settings.money_left / scale, settings.reviews_left / scale
        lifted = lifted._replace(money_left=money, reviews_left=reviews)
        return solve(
            part, lifted, math.inf if rule == "minimum_recall" else most_missed / scale
        ).choices

    ruled = planned(None, sample.matter, sample.scale) if sample else choices

    def extra(rule: Rule) -> tuple[float, float]:
        if sample:
            without = planned(rule, sample.matter, sample.scale)
            moved = (without.steps != ruled.steps) | (without.classes != ruled.classes)
            if np.count_nonzero(moved) >= _FEWEST_MOVED:
                return _difference(ruled, without, sample.scale)
        return _difference(choices, planned(rule, matter, 1), 1)

    return tuple(
        RuleCost(rule, *extra(rule), _is_met(rule, rules, choices, recall)) for rule in in_force
    )


def credit_minimum_recall(solution: Solution) -> None:
    """Give that reason to what the penalty on missed documents changes."""
    choices, settings = solution.choices, solution.settings
    if not settings.miss_penalty:
        return
    without = decide_each(choices.matter, settings._replace(miss_penalty=0.0))
    changed = (choices.steps != without.steps) & (choices.reasons == WORTH_REVIEW)
    no_other_cause = (choices.decisions != PENDING) | (choices.reasons == WORTH_REVIEW)
    changed |= (choices.classes != without.classes) & no_other_cause & (choices.reasons != FAMILY)
    choices.reasons[changed] = MINIMUM_RECALL


def _difference(ruled: Choices, without: Choices, scale: float) -> tuple[float, float]:
    one, other = ruled.outcome, without.outcome
    return scale * (one.cost - other.cost), scale * (one.reviews - other.reviews)


def _in_force(rules: Rules) -> list[Rule]:
    is_set: dict[Rule, bool] = {
        "forced_review": rules.forced_review is not None,
        "review_privilege_of_produced": rules.review_privilege_of_produced,
        "minimum_recall": rules.minimum_recall is not None,
        "read_all_found": rules.read_all_found,
        "privilege_screen": rules.privilege_screen is not None,
    }
    return [rule for rule, holds in is_set.items() if holds]


def _lifted(rule: Rule | None, matter: Matter, settings: Settings) -> tuple[Matter, Settings]:
    """The same review without `rule`. A minimum recall is in neither."""
    if rule is None or rule == "minimum_recall":
        return matter, settings
    if bit := {"forced_review": policy.FORCED, "privilege_screen": policy.SCREENED}.get(rule):
        return replace(matter, marks=matter.marks & ~bit), settings
    return matter, settings._replace(**{rule: 0.0})


def _is_met(rule: Rule, rules: Rules, choices: Choices, recall: float) -> bool:
    if rule == "minimum_recall":
        return recall >= (rules.minimum_recall or 0) - ROUNDING
    unpaid = (choices.decisions == PENDING) & (choices.reasons == OVER_BUDGET)
    if rule == "forced_review":
        unpaid &= choices.matter.marked(policy.FORCED)
    elif rule == "read_all_found":
        unpaid &= choices.classes != WITHHOLD
    else:
        unpaid &= choices.classes == PRODUCE
    if rule == "privilege_screen":
        unpaid &= choices.matter.marked(policy.SCREENED)
    return not unpaid.any()
