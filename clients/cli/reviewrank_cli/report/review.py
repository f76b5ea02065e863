"""A review plan and its proof, for counsel."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from reviewrank import Costs, ReviewPlan
from reviewrank.values.arrays import UNKNOWN, YES
from reviewrank.values.review import REASONS, REVIEWS
from reviewrank.values.review_round import ReviewRound, ReviewRoundRequest
from reviewrank.values.rounds import Judgments
from reviewrank_cli.report import review_wording
from reviewrank_cli.report.charts import Axis, Chart, Line, Mark
from reviewrank_cli.report.findings import HEADINGS, Finding, standing_answers
from reviewrank_cli.report.page import LISTED, Part, part
from reviewrank_cli.wording import MEANINGS, PLAIN, amount, count, difference

_EVIDENCE = {
    "none": "Nothing yet shows how well the model holds for this collection.",
    "posteriors": "The probabilities came from your own classifier. If they are overconfident, "
    "so is every figure here.",
    "examples": "The figures rest on the examples, which a test could not tell from a random "
    "sample of the collection.",
    "judgments": "The figures rest on this collection's own reviews, some drawn at random. The "
    "model may still miss a kind of document that nobody has read.",
}


def review_part(
    request: ReviewRoundRequest,
    result: ReviewRound,
    ids: Sequence[str],
    findings: Mapping[str, Sequence[Finding]],
    currency: str = "",
) -> Part:
    """`result` has its scores."""
    return part(
        "review.html",
        "Review plan",
        "The model's estimates",
        request=request,
        result=result,
        plan=result.plan,
        ids=ids,
        findings=findings,
        currency=currency,
        costs=request.job.costs or Costs.preset(request.job.cost_preset or "cs1"),
        step=review_wording.next_step(result),
        unread=review_wording.unread(result.plan, request.brief.privilege),
        changes=review_wording.changes(result)[:LISTED],
        gain=_gain_chart(request.judgments, len(ids)),
        curve=_budget_chart(result.plan, currency),
        listed=LISTED,
        headings=HEADINGS,
        meanings=MEANINGS,
        plain=PLAIN,
        reasons=REASONS,
        reviews=REVIEWS,
        rules=review_wording.RULES,
        evidence=_EVIDENCE,
        no_evidence=review_wording.NO_EVIDENCE,
        difference=difference,
    )


def proof_parts(result: ReviewRound, documents_sha256: str = "") -> list[Part]:
    """None, or one that can go to the other side: it holds no text, id, cost or request."""
    figures = {"proof": result.proof, "documents_sha256": documents_sha256}
    basis = "Evidence from a random sample"
    return [part("proof.html", "Proof of recall", basis, **figures)] if result.proof else []


def _gain_chart(judgments: Judgments, documents: int) -> Chart | None:
    """Each document counts once, where it was first judged, with the answer that stands."""
    asked = (judgments.rows < documents) & (judgments.values.reshape(-1, 2)[:, 0] != UNKNOWN)
    rows = judgments.rows[asked]
    if not len(rows):
        return None
    if judgments.times is not None:
        rows = rows[np.argsort(judgments.times[asked], kind="stable")]
    rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
    found = np.cumsum([0, *(standing_answers(judgments, documents)[rows, 0] == YES)], dtype=float)
    return Chart(
        "Responsive documents that people have found, against their reviews for responsiveness",
        Axis.over("Documents reviewed for responsiveness", 0, max(len(rows), 5), count),
        Axis.over("Found responsive", 0, max(1.1 * found[-1], 5), count),
        [Line("Found", np.arange(len(found), dtype=float), found)],
        [Mark(f"{found[-1]:,.0f} in {len(rows):,}", len(rows), found[-1])],
    )


def _budget_chart(plan: ReviewPlan, currency: str) -> Chart | None:
    curve, totals = plan.budget_curve, plan.totals
    if curve is None or len(curve.money) < 2 or totals.evidence == "none":
        return None
    here = Mark("This plan", totals.expected_review_cost, totals.expected_cost)
    money = partial(amount, currency=currency)
    return Chart(
        "Expected total cost against the budget for review",
        Axis.over("Budget for review", 0, max(curve.money[-1], here.x), money),
        Axis.over("Expected total cost", 0, 1.1 * max(*curve.expected_costs, here.y), money),
        [Line("Expected total cost", curve.money, curve.expected_costs)],
        [here],
    )
