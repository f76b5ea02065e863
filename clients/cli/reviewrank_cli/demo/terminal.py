"""The four results, as the demo prints them."""

from collections.abc import Sequence
from textwrap import fill, shorten

import click
import numpy as np

from reviewrank import InspectionJob
from reviewrank.values.arrays import Floats
from reviewrank.values.coding_round import CodingRound
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank.values.review import DECISIONS, LOG, PRODUCE, REVIEWS, WITHHOLD
from reviewrank.values.review_round import ReviewRound
from reviewrank_cli.demo.matter import Document
from reviewrank_cli.demo.survey import FRAME, Answer
from reviewrank_cli.report.review_wording import standing
from reviewrank_cli.wording import amount, count, percent, text_table

_SHOWN = 5


def show_review(collection: Sequence[Document], result: ReviewRound, last: ReviewRound) -> None:
    plan, priors, scores = result.plan, result.priors, result.scores
    assert scores is not None
    _job(f"A synthetic matter: which of {len(collection):,} emails concern a faulty battery?")
    click.echo(f"It starts from a request and no labels. After {_reviews(result)}:")
    # The head of the queue, and a document of each class that needs no review.
    settled = [np.flatnonzero(plan.decisions == kind)[:1] for kind in (PRODUCE, LOG, WITHHOLD)]
    rows = np.concatenate([plan.queue[:3], *settled]).tolist()
    privileged = "privileged if so" if scores.card.privilege_given_responsive else "privileged"
    _result(
        "1. Posteriors: the chance that each document is responsive, and privileged",
        ("id", "responsive", privileged, "text"),
        [
            (collection[row].id, *map(percent, scores.posteriors[row]), _cut(collection[row].text))
            for row in rows
        ],
        "<>><",
    )
    _result(
        "2. Priors: their share of the whole collection",
        ("", "EMQ", "estimate", "95% interval"),
        [
            (
                name,
                *(percent(shares[n]) for shares in (priors.emq, priors.estimate)),
                f"{percent(priors.lower[n])} to {percent(priors.upper[n])}",
            )
            for n, name in enumerate(("responsive", privileged))
        ],
        "<>>>",
    )
    _result(
        "3. Review flags: where a person should save more than the review costs",
        ("id", "decision", "review for", "expected saving"),
        [
            (
                collection[row].id,
                DECISIONS[plan.decisions[row]],
                REVIEWS[plan.next_reviews[row]] or "-",
                amount(plan.expected_savings[row]),
            )
            for row in rows
        ],
        "<<<>",
    )
    click.secho(f"\nAt the end, after {_reviews(last)}:", bold=True)
    for line in standing(last, privilege=True, currency="$"):
        click.echo(fill(line, 100))


def _reviews(result: ReviewRound) -> str:
    counts = result.plan.counts
    return count(counts.responsiveness_done + counts.privilege_done, "review")


def show_coding(answers: Sequence[Answer], result: CodingRound, job: InspectionJob) -> None:
    inspection, scores = result.inspection, result.scores
    assert scores is not None
    _job(f"A synthetic survey: what do {len(answers):,} passengers want from their railway?")
    coded = (inspection.statuses == ANSWER_STATUSES.index("inspected")).sum()
    click.echo(f"It starts from a code frame and no labels. After {count(coded, 'answer')}:")

    def in_doubt(posteriors: Floats) -> str:
        code = int(np.abs(posteriors - 0.5).argmin())
        return f"{FRAME[code].code} {FRAME[code].label}, {percent(posteriors[code])}"

    _result(
        "4. Ranked inspection list: the answers whose checking raises accuracy most",
        ("rank", "answer", "times", "codes", "most in doubt"),
        [
            (
                str(rank),
                _cut(answers[row].text),
                str(np.count_nonzero(inspection.representatives == row)),
                ";".join(FRAME[n].code for n in inspection.codes[row].nonzero()[0]) or "none",
                in_doubt(scores.posteriors[row]),
            )
            for rank, row in enumerate(inspection.ranking[:_SHOWN].tolist(), 1)
        ],
        "><><<",
    )
    click.echo(
        f"\n  Estimated accuracy ({job.average} F1) is {inspection.estimated_accuracy:.2f}. "
        f"Inspecting {inspection.depth_for_target} answers should bring it to {job.target}."
    )


def _job(title: str) -> None:
    click.secho(f"\n== {title}", bold=True, fg="blue")


def _result(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], sides: str) -> None:
    click.secho(f"\n{title}", bold=True)
    click.echo(text_table(header, rows, sides))


def _cut(text: str) -> str:
    return shorten(text, 40, placeholder="...") or "(no text)"
