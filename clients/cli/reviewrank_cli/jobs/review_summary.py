"""The few lines that `review` prints: where things stand, and what to do next."""

from collections.abc import Mapping, Sequence

from reviewrank.values.review_round import ReviewRound, ReviewRoundRequest
from reviewrank_cli.arguments import ReviewFiles
from reviewrank_cli.files.errors import listed
from reviewrank_cli.report.findings import HEADINGS, Finding
from reviewrank_cli.report.review_wording import changes, next_step, standing
from reviewrank_cli.wording import count

_LISTED = 5


def review_summary(
    request: ReviewRoundRequest,
    result: ReviewRound,
    findings: Mapping[str, Sequence[Finding]],
    wrote: ReviewFiles,
    handed_out: int,
) -> str:
    plan = result.plan
    lines = [f"Wrote {wrote.out}: {count(len(plan.decisions), 'document')}."]
    lines += standing(result, request.brief.privilege, wrote.currency)
    if changed := changes(result):
        lines += ["", "Since the last plan (`changed_from` and `changed_by` have each document):"]
        lines += (f"  {n:>9,}  {was} to {now}: {why}" for (was, now, why), n in changed[:_LISTED])
    if any(findings.values()):
        lines += ["", f"To look into ({wrote.findings or '--findings FILE'} has the details):"]
        lines += (
            f"  {HEADINGS[kind]}: {listed([one.id for one in found], _LISTED)}"
            for kind, found in findings.items()
            if found
        )
    what, why = next_step(result)
    if len(plan.queue):
        step = "answer the rows that have a `review`, by rank (--queue writes them as a list)"
        if wrote.queue:
            some = f" (the first {handed_out:,})" if handed_out < len(plan.queue) else ""
            step = f"fill in {wrote.queue}{some}"
        again = f"Next: {step}, and run this again with all answers so far as --reviewed."
        why = again if len(plan.batch) else f"{why}\n{again}"
    return "\n".join([*lines, "", what, why])
