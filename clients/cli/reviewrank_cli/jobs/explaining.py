"""Asks why documents stand as they do, and says it."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

import click
import numpy as np

from reviewrank.values.findings import Explanation
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.review import DECISIONS
from reviewrank.values.review_round import ExplainRequest
from reviewrank_cli.arguments import Brief, Classifier, Policy
from reviewrank_cli.connection import Server
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.jobs.review import read_review, review_request
from reviewrank_cli.report.findings import ANSWERS
from reviewrank_cli.wording import MEANINGS, percent


def run_explanation(
    asked: Sequence[str],
    paths: Sequence[Path],
    classifier: Classifier,
    brief: Brief,
    policy: Policy,
    reading: Reading,
    server: Server,
) -> None:
    matter = read_review(paths, classifier, reading)
    ids = matter.collection.ids
    rows = {key: row for row, key in enumerate(ids) if key in asked}
    if unknown := [key for key in asked if key not in rows]:
        raise click.ClickException(f"not in the collection: {listed(unknown)}")
    with server.connect() as client:
        request = review_request(client, matter, classifier, brief, policy)
        wanted = np.array([rows[key] for key in asked])
        reply = client.explain(ExplainRequest(**vars(request), rows=wanted))
    every_id, labels = [*ids, *matter.example_ids], REVIEW_LABELS[: 1 + brief.privilege]
    click.echo("\n\n".join(_said(one, every_id, labels) for one in reply.explanations))


def _said(why: Explanation, ids: Sequence[str], labels: Sequence[str]) -> str:
    related = "" if why.related_row is None else f" See {quoted(ids[why.related_row])}."
    lines = [why.summary + related]
    for label, chance in zip(labels, (why.p_responsive, why.p_privileged), strict=False):
        lines.append(f"{label.capitalize()}: {percent(chance)}.")
        for side, sign in (("For", 1), ("Against", -1)):
            if terms := [
                f"{term.term} ({term.field}) {term.weight:+.2f}".replace(" (text)", "")
                for term in why.terms
                if term.label == label and sign * term.weight > 0
            ]:
                lines[-1] += f" {side}: {', '.join(terms)}."
    for like in why.neighbours:
        answers = zip(labels, (like.responsive, like.privileged), strict=False)
        said = ", ".join(f"{label} {ANSWERS[n]}" for label, n in answers if ANSWERS[n])
        lines.append(f"Like {quoted(ids[like.row])} ({like.similarity:.2f}): {said}.")
    if why.passage:
        lines.append(f"Passage: {quoted(why.passage, 1000)}")
    decision = DECISIONS[why.decision]
    # Terms come from documents, and a terminal would obey a control character among them.
    lines = ["".join(filter(str.isprintable, line)) for line in lines]
    body = (fill(line, 100, initial_indent="  ", subsequent_indent="    ") for line in lines)
    return "\n".join([f"{quoted(ids[why.row])}: {decision}, {MEANINGS[decision]}", *body])
