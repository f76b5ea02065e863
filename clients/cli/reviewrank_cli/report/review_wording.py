"""What the terminal and the report both say of a round."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from reviewrank import ReviewPlan
from reviewrank.values.findings import CAUSES
from reviewrank.values.review import DECISIONS, OVER_BUDGET
from reviewrank.values.review_round import ReviewRound
from reviewrank_cli.files.writing.cells import words
from reviewrank_cli.wording import MEANINGS, amount, at_least, count, percent

NO_EVIDENCE = (
    "There is no evidence yet for a figure of cost or recall. "
    "The queue asks for the reviews that will give it."
)
RULES = {
    "forced_review": "a person reviews the marked documents",
    "review_privilege_of_produced": "nothing is produced without a privilege review",
    "minimum_recall": "an expected recall",
    "read_all_found": "a person reads all that counts as found",
    "privilege_screen": "no hit of the privilege screen is produced unread",
}


class Step(NamedTuple):
    what: str
    why: str


def next_step(result: ReviewRound) -> Step:
    plan, counts = result.plan, result.plan.counts
    if len(plan.batch):
        due = {"responsiveness": counts.responsiveness_due, "privilege": counts.privilege_due}
        asked = " and ".join(f"{n:,} for {name}" for name, n in due.items() if n)
        noun = "document" if next(filter(None, due.values()), 0) == 1 else "documents"
        asked = asked.replace(" for", f" {noun} for", 1)
        return Step(f"Review {asked}.", "Start at the top, and plan again as answers come in.")
    if len(plan.queue):
        return Step(
            f"Settle {count(len(plan.queue), 'undecided document')}.",
            "A reviewer could not say, or two answers disagree. Only an answer that is known to be "
            "later settles it: give it in a new queue, date both, or delete the earlier one.",
        )
    if counts.pending:
        return Step("Raise the budget.", "What is pending needs a review that it cannot pay.")
    if unpaid := int(np.count_nonzero(plan.reasons == OVER_BUDGET)):
        return Step(
            f"The budget is used up, with {count(unpaid, 'document')} still worth a review.",
            "Raise it, or validate the result with `reviewrank sample draw`.",
        )
    if result.proof and not result.proof.passed:
        return Step("Recall is NOT proved.", "No more can be asked within the limits that are set.")
    if not counts.produce + counts.log:
        return Step("Nothing looks responsive.", "If something should, give a request or examples.")
    if result.proof:
        return Step("The review is over.", "Recall is proved, and --proof writes the page for it.")
    return Step("The review is over.", "Validate it, with `reviewrank sample draw`.")


def unread(plan: ReviewPlan, privilege: bool) -> str:
    totals, produced = plan.totals, plan.counts.produce
    check = "privilege review" if privilege else "review"
    if not totals.produced_unread:
        return f"Nothing goes out without a {check}."
    said = f"{totals.produced_unread:,} of the {produced:,} to produce go out unread (no {check})."
    if not privilege:
        return said
    if np.isnan(expected := totals.expected_privileged_unread):
        return f"{said} There is no evidence yet of how many are privileged."
    about = f"{expected:,.1f}" if expected >= 0.05 else "less than 0.1"
    return f"{said} The model expects {about} of those to be privileged."


def changes(result: ReviewRound) -> list[tuple[tuple[str, str, str], int]]:
    """How many documents went from one decision to another, for each cause. The most come first."""
    if (changed := result.findings.changes) is None:
        return []
    before, now = words((*DECISIONS, "new"), changed.before), result.plan.decisions[changed.rows]
    kinds = zip(before, words(DECISIONS, now), words(CAUSES, changed.causes), strict=True)
    return Counter(kinds).most_common()


def standing(result: ReviewRound, privilege: bool, currency: str = "") -> list[str]:
    """The counts and figures, as lines for a terminal."""
    plan, totals = result.plan, result.plan.totals

    def money(value: float) -> str:
        return amount(value, currency)

    lines = [
        f"  {name:9}{getattr(plan.counts, name):>10,}  {meaning}"
        for name, meaning in MEANINGS.items()
        if privilege or name != "log"
    ]
    lines += ["", unread(plan, privilege)] if plan.counts.produce else [""]
    if totals.evidence == "none":
        lines.append(NO_EVIDENCE)
    else:
        # A model that has learnt from reviews would flatter doing without them.
        unreviewed = "" if totals.spent else f", and nothing {money(totals.fully_automatic_cost)}"
        lines += [
            f"The model expects a cost of {money(totals.expected_cost)} in reviews and mistakes "
            f"({money(totals.spent)} is spent), and a recall of {percent(totals.expected_recall)}.",
            f"Reviewing everything would cost {money(totals.fully_manual_cost)}{unreviewed}.",
        ]
        for rule in (one for one in plan.rule_costs if one.extra_reviews or not one.met):
            unmet = (
                "" if rule.met else " It CANNOT BE MET within the budget and reviewers' accuracy."
            )
            lines.append(
                f"The rule '{rule.rule.replace('_', ' ')}' adds {money(rule.extra_cost)} "
                f"and {count(rule.extra_reviews, 'review')} from here on.{unmet}"
            )
    if proof := result.proof:
        verdict = "PASSED" if proof.passed else "not passed"
        shown = (
            f"people found {proof.found:,} and missed at most {proof.missed_at_most:,}, "
            f"so recall is at least {at_least(proof.recall_at_least)}"
        )
        lines.append(
            f"Proof of {100 * proof.target:g}% recall {verdict}: "
            f"{shown if proof.attempt or proof.passed else 'its random sample has not begun'}."
        )
    return lines
