"""What a round found that somebody should look into, in words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reviewrank.values.arrays import Integers
from reviewrank.values.findings import Clawback
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.review import REASONS, REVIEWS, Conflicts
from reviewrank.values.review_round import ReviewRound
from reviewrank.values.rounds import Disagreements, Judgments
from reviewrank_cli.wording import percent
from reviewrank_service.rounds.judgments import resolve

# By NO, YES, UNDECIDED (-2) and UNKNOWN (-1).
ANSWERS = ("no", "yes", "undecided", "")
# The most pressing come first.
HEADINGS = {
    "clawback": "produced, and now looking privileged",
    "conflict": "answers that disagree, with no telling which is later",
    "copies": "exact copies that were coded differently",
    "near-duplicates": "near-duplicates that were coded differently",
    "overturn": "answers that a later one overturned",
}
_CLAWBACK = {
    "reviewed": "a reviewer has since found it privileged",
    "undecided": "a reviewer could not say whether it is privileged",
    "privilege screen": "it hits the privilege screen, and nobody has read it for privilege",
    "privileged family": "a member of its family is privileged",
    "privileged text": "it shares text with a privileged document",
}


class Finding(NamedTuple):
    id: str
    # The document that it is compared with, if any.
    other_id: str
    detail: str


def standing_answers(judgments: Judgments, documents: int) -> Integers:
    """Documents by (responsive, privileged), as positions in ANSWERS."""
    rows = max(documents, judgments.rows.max(initial=0) + 1)
    return resolve(judgments, rows, len(REVIEW_LABELS)).table(documents)


def findings_of(
    result: ReviewRound, judgments: Judgments, ids: Sequence[str], origin: Callable[[int], str]
) -> dict[str, list[Finding]]:
    """By the keys of HEADINGS. `ids` go on through the examples; `origin` places a judgment."""

    def disagreements(pairs: Disagreements, link: str) -> list[Finding]:
        def said(position: int, label: int) -> str:
            return f"{ANSWERS[judgments.values[position, label]]} ({origin(position)})"

        return [
            Finding(ids[row], "", f"{REVIEW_LABELS[n]}: {said(first, n)}, {link} {said(second, n)}")
            for row, n, first, second in zip(
                *(c.tolist() for c in vars(pairs).values()), strict=True
            )
        ]

    def unlike(pairs: Conflicts, outcome: str) -> list[Finding]:
        return [
            Finding(ids[yes], ids[no], f"{REVIEWS[question]}, and {ids[no]} is not; {outcome}")
            for yes, no, question in zip(
                pairs.said_yes, pairs.said_no, pairs.questions, strict=True
            )
        ]

    clawback = result.findings.clawback or Clawback()
    near = result.findings.near_duplicate_conflicts or Conflicts()
    return {
        "clawback": [
            Finding(ids[row], "", _CLAWBACK.get(REASONS[why], f"the model gives it {percent(p)}"))
            for row, why, p in zip(
                clawback.rows, clawback.reasons, clawback.probabilities, strict=True
            )
        ],
        "conflict": disagreements(result.conflicts, "against"),
        "copies": unlike(result.plan.copy_conflicts, "the yes stands for both"),
        "near-duplicates": unlike(near, "each keeps its answer"),
        "overturn": disagreements(result.overturns, "then"),
    }
