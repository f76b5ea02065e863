"""A review plan, for counsel."""

from collections.abc import Sequence

from reviewrank import Costs, ModelCard, PlannedReview, ReviewJob, ReviewPlan
from reviewrank.values.review import REASONS, REVIEWS
from reviewrank_cli.report.charts import Axis, Chart, Line, Mark
from reviewrank_cli.report.page import LISTED, Part, page, part
from reviewrank_cli.wording import MEANINGS, amount, difference


def review_page(
    title: str, result: PlannedReview, job: ReviewJob, card: ModelCard, ids: Sequence[str]
) -> str:
    return page(title, [review_part(result, job, card, ids)])


def review_part(result: PlannedReview, job: ReviewJob, card: ModelCard, ids: Sequence[str]) -> Part:
    plan, totals = result.plan, result.plan.totals
    first = [
        {
            "id": ids[row],
            "question": REVIEWS[plan.next_reviews[row]],
            "reason": REASONS[plan.reasons[row]],
            "saving": plan.expected_savings[row],
        }
        for row in plan.queue[:LISTED].tolist()
    ]
    return part(
        "review.html",
        "Review plan",
        "The model's estimates",
        documents=len(plan.decisions),
        counts=plan.counts,
        waiting=plan.counts.pending - len(plan.queue),
        totals=totals,
        mistakes=difference(totals.expected_cost, totals.expected_review_cost),
        saving=difference(totals.fully_manual_cost, totals.expected_cost),
        rule_costs=plan.rule_costs,
        first=first,
        round_size=len(plan.batch) if job.learning else 0,
        curve=_budget_chart(plan),
        priors=result.priors,
        manifest=result.manifest,
        job=job,
        costs=job.costs or Costs.preset(job.cost_preset or "cs1"),
        card=card,
        meanings=MEANINGS,
    )


def _budget_chart(plan: ReviewPlan) -> Chart | None:
    curve, totals = plan.budget_curve, plan.totals
    if curve is None or len(curve.money) < 2:
        return None
    here = Mark("This plan", totals.expected_review_cost, totals.expected_cost)
    return Chart(
        "Expected total cost against the budget for review",
        Axis.over("Budget for review", 0, max(curve.money[-1], here.x), amount),
        Axis.over("Expected total cost", 0, 1.1 * max(*curve.expected_costs, here.y), amount),
        [Line("Expected total cost", curve.money, curve.expected_costs)],
        [here],
    )
