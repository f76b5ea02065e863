"""Counsel's rules: what each adds to a plan, and whether the plan meets it."""

from dataclasses import replace

from reviewrank.values.review import (
    FAMILY,
    MINIMUM_RECALL,
    OVER_BUDGET,
    PENDING,
    PRODUCE,
    WITHHOLD,
    WORTH_REVIEW,
    Rule,
    Rules,
)
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.matter import Choices, Matter
from reviewrank_service.decisions.review.policy import Settings

# So that three reviews at 0.1 fit a budget of 0.3.
ROUNDING = 1e-12


def rules_in_force(rules: Rules) -> list[Rule]:
    is_set: dict[Rule, bool] = {
        "forced_review": rules.forced_review is not None,
        "review_privilege_of_produced": rules.review_privilege_of_produced,
        "minimum_recall": rules.minimum_recall is not None,
        "read_all_found": rules.read_all_found,
        "privilege_screen": rules.privilege_screen is not None,
    }
    return [rule for rule, holds in is_set.items() if holds]


def lifted(rule: Rule, matter: Matter, settings: Settings) -> tuple[Matter, Settings]:
    """The same review without `rule`. A minimum recall is in neither."""
    if bit := {"forced_review": policy.FORCED, "privilege_screen": policy.SCREENED}.get(rule):
        return replace(matter, marks=matter.marks & ~bit), settings
    return matter, settings if rule == "minimum_recall" else settings._replace(**{rule: 0.0})


def is_met(rule: Rule, rules: Rules, choices: Choices, recall: float) -> bool:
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


def credit_minimum_recall(choices: Choices, without: Choices) -> None:
    changed = (choices.classes != without.classes) | (choices.steps != without.steps)
    no_other_cause = (choices.decisions != PENDING) | (choices.reasons == WORTH_REVIEW)
    choices.reasons[changed & no_other_cause & (choices.reasons != FAMILY)] = MINIMUM_RECALL
