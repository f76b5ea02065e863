"""What a plan may claim, given what its posteriors rest on."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from reviewrank.values.evidence import Evidence
from reviewrank.values.review import ReviewPlan


def with_claims(plan: ReviewPlan, evidence: Evidence) -> ReviewPlan:
    """With no evidence the decisions stand, but no figure that rests on the posteriors does."""
    if evidence != "none":
        return replace(plan, totals=replace(plan.totals, evidence=evidence))
    unknown = ["expected_cost", "expected_error_cost", "expected_recall"]
    unknown += ["fully_manual_cost", "fully_automatic_cost"]
    if len(plan.batch):
        unknown += ["expected_review_cost", "expected_reviews"]
    if plan.totals.expected_privileged_unread:
        unknown += ["expected_privileged_unread"]
    rule_costs = tuple(
        replace(
            cost,
            extra_cost=math.nan,
            extra_reviews=math.nan,
            met=cost.met and cost.rule != "minimum_recall",
        )
        for cost in plan.rule_costs
    )
    if curve := plan.budget_curve:
        curve = replace(curve, expected_costs=np.full(len(curve.money), math.nan))
    figures: dict[str, Any] = dict.fromkeys(unknown, math.nan)
    totals = replace(plan.totals, evidence=evidence, **figures)
    return replace(plan, totals=totals, rule_costs=rule_costs, budget_curve=curve)
