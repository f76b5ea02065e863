"""The few lines that `review` prints: where things stand, and what to do next."""

import numpy as np

from reviewrank import ReviewPlan
from reviewrank.values.review import OVER_BUDGET
from reviewrank_cli.arguments import ReviewFiles
from reviewrank_cli.wording import MEANINGS, count


def review_summary(plan: ReviewPlan, wrote: ReviewFiles, handed_out: int) -> str:
    counts, totals = plan.counts, plan.totals
    # A model that has learnt from reviews makes having none look better than it would have been.
    unreviewed = "" if totals.spent else f", and nothing {totals.fully_automatic_cost:,.2f}"
    lines = [f"Wrote {wrote.out}: {count(len(plan.decisions), 'document')}."]
    lines += (f"  {name:9}{getattr(counts, name):>10,}  {what}" for name, what in MEANINGS.items())
    lines += [
        "",
        f"The model expects a cost of {totals.expected_cost:,.2f} in reviews and mistakes "
        f"({totals.spent:,.2f} is spent), and a recall of {totals.expected_recall:.1%}.",
        f"Reviewing everything would cost {totals.fully_manual_cost:,.2f}{unreviewed}.",
    ]
    for rule in plan.rule_costs:
        unmet = "" if rule.met else " It CANNOT BE MET within the budget and reviewers' accuracy."
        lines.append(
            f"The rule '{rule.rule.replace('_', ' ')}' adds {rule.extra_cost:,.2f} "
            f"and {rule.extra_reviews:,.0f} reviews.{unmet}"
        )
    lines.append("")
    if len(plan.queue):
        lines.append(
            f"Due: {count(counts.responsiveness_due, 'review')} for responsiveness "
            f"and {counts.privilege_due:,} for privilege."
        )
        if wrote.queue is None:
            step = "review the rows that have a `review`, by rank (--queue writes them as a list)"
        elif handed_out < len(plan.queue):
            step = f"fill in {wrote.queue} (the first {handed_out:,} of them)"
        else:
            step = f"fill in {wrote.queue}"
        lines.append(f"Next: {step}, and run this again with all answers so far as --reviewed.")
    elif counts.pending:
        lines.append("Next: raise the budget. What is pending needs a review that it cannot pay.")
    elif unpaid := int(np.count_nonzero(plan.reasons == OVER_BUDGET)):
        lines.append(
            f"The budget is used up, with {count(unpaid, 'document')} still worth a review. "
            "It covers every answer so far, those of examples in the collection too.\n"
            "Next: raise the budget, or validate the result with `reviewrank sample draw`."
        )
    elif not counts.produce + counts.log:
        lines.append("Nothing looks responsive. Next: if something should, label more examples.")
    else:
        lines.append("The review is over. Next: validate it, with `reviewrank sample draw`.")
    return "\n".join(lines)
