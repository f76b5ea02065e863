"""The four results, as the demo prints them."""

from collections.abc import Sequence
from textwrap import shorten

import click
import numpy as np

from reviewrank import Analysis, InspectionJob, PlannedReview, Scores
from reviewrank.values.arrays import Floats
from reviewrank.values.review import DECISIONS, LOG, PRODUCE, REVIEWS, WITHHOLD
from reviewrank_cli.demo.matter import Document
from reviewrank_cli.demo.survey import FRAME, Answer
from reviewrank_cli.wording import MEANINGS, amount, percent, text_table

_SHOWN = 5


def show_review(collection: Sequence[Document], scores: Scores, result: PlannedReview) -> None:
    plan, priors, totals = result.plan, result.priors, result.plan.totals
    _job(f"A synthetic matter: which of {len(collection):,} emails concern a faulty battery?")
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
        ("", "examples", "EMQ", "estimate", "95% interval"),
        [
            (
                name,
                *(percent(shares[n]) for shares in (priors.training, priors.emq, priors.estimate)),
                f"{percent(priors.lower[n])} to {percent(priors.upper[n])}",
            )
            for n, name in enumerate(("responsive", privileged))
        ],
        "<>>>>",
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
    click.echo()
    for decision, meaning in MEANINGS.items():
        click.echo(f"  {getattr(plan.counts, decision):>5,} {decision:9} {meaning}")
    click.echo(
        f"  Expected cost {amount(totals.expected_cost)}, against "
        f"{amount(totals.fully_manual_cost)} to review everything "
        f"and {amount(totals.fully_automatic_cost)} to review nothing."
    )


def show_coding(answers: Sequence[Answer], analysis: Analysis, job: InspectionJob) -> None:
    inspection = analysis.inspection
    _job(f"A synthetic survey: what do {len(answers):,} passengers want from their railway?")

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
                in_doubt(analysis.scores.posteriors[row]),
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
