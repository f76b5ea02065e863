"""What a round's documents and brief add to its job: copies, the screen and spreading privilege."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewrank.values.arrays import UNDECIDED, UNKNOWN, YES, Flags, Integers
from reviewrank.values.models import BLANK, UNIQUE, Scores
from reviewrank.values.review import NO_DECISION, PENDING, ReviewJob
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import Judgments
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.review.checks import check_columns
from reviewrank_service.decisions.review.context import Context, Examples
from reviewrank_service.decisions.review.copies import shared_answers
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.judgments import Standing
from reviewrank_service.rounds.lottery import mix
from reviewrank_service.rounds.review.relations.index import Relations
from reviewrank_service.rounds.review.relations.parties import party_keys
from reviewrank_service.rounds.review.screen import Screen


@dataclass(frozen=True, eq=False)
class PreparedMatter:
    """`job` and `context` are for `plan_review`, with scores that have these `fingerprints`."""

    job: ReviewJob
    context: Context
    fingerprints: Integers | None
    # Documents and examples by (responsive, privileged), as people judged each one itself.
    judged: Integers
    # Documents by the same: YES, NO or UNKNOWN, with the answers of copies and like examples.
    known: Integers
    # Documents whose responsiveness was left undecided, and their copies that have no answer.
    undecided: Flags
    relations: Relations | None

    @classmethod
    def of(cls, request: ReviewRoundRequest, inputs: RoundInputs, standing: Standing) -> Self:
        collection, brief, size = inputs.collection, request.brief, inputs.collection.size
        judged = standing.table(collection.rows)
        job = replace(
            request.job,
            responsive=judged[:size, 0],
            privileged=judged[:size, 1],
            privilege=brief.privilege and request.job.privilege,
        )
        check_columns(job, size)
        _check_history(request, size)
        job = _screened(job, request, collection)

        fingerprints, relations = inputs.scores.fingerprints if inputs.scores else None, None
        if collection.kind:
            fingerprints = collection.fingerprints(exact=True)
        elif fingerprints is not None:
            check_column("collection.scores.fingerprints", fingerprints, size, -np.inf)
        if collection.kind == "text":
            relations = collection.prepared("relations", lambda: Relations.of(collection))
        parties, examples = _parties(collection, job, fingerprints), None
        if fingerprints is not None and collection.rows > size:
            theirs = None if parties is None else parties[size:]
            examples = Examples(fingerprints[size:], judged[size:], theirs)
            fingerprints = fingerprints[:size]
        context = Context(parties=None if parties is None else parties[:size], examples=examples)
        if relations:
            context = replace(context, threads=relations.threads)
        if relations and brief.spread_privilege and job.privilege:
            context = _spreading(context, relations, judged[size:, 1], size)

        known = np.full((size, 2), UNKNOWN, np.int8)
        unscored = Scores(np.empty((size, 0)), fingerprints=fingerprints)
        shared = shared_answers(unscored, job, context)
        for label, answers in enumerate(shared):
            known[:, label] = answers.shared if len(answers.shared) else UNKNOWN
        undecided = shared[0].undecided() & (known[:, 0] == UNKNOWN)
        undecided |= judged[:size, 0] == UNDECIDED
        context = replace(context, privilege_reviews=_privilege_reviews(request.judgments))
        return cls(job, context, fingerprints, judged, known, undecided, relations)


def _privilege_reviews(judgments: Judgments) -> Integers:
    """Rows whose privilege was answered at another time than their responsiveness."""
    if judgments.times is None:
        return judgments.rows[:0]
    responsive, privileged = (judgments.values.reshape(-1, 2) != UNKNOWN).T
    sittings = mix(judgments.rows, judgments.times)
    alone = np.flatnonzero(privileged & ~responsive)
    return judgments.rows[alone[~np.isin(sittings[alone], sittings[responsive])]]


def _check_history(request: ReviewRoundRequest, size: int) -> None:
    if request.history.volumes is not None:
        check_column("history.volumes", request.history.volumes, size, 0)
    if request.history.decisions is not None:
        check_column("history.decisions", request.history.decisions, size, NO_DECISION, PENDING)


def _screened(job: ReviewJob, request: ReviewRoundRequest, collection: Collection) -> ReviewJob:
    def search() -> Flags | None:
        screen = Screen.of(request.brief.screen)
        return screen.hits(collection) if screen else None

    if (hits := collection.prepared(request.brief.screen, search)) is None:
        return job
    if job.rules.privilege_screen is not None:
        hits = hits | job.rules.privilege_screen.astype(bool)
    return replace(job, rules=replace(job.rules, privilege_screen=hits))


def _parties(
    collection: Collection, job: ReviewJob, fingerprints: Integers | None
) -> Integers | None:
    """Only a copy's parties matter, so no others are read."""
    fields = collection.fields
    if fields.senders is None and fields.recipients is None:
        return None

    def of_copies(keys: Integers, alone: Flags) -> Integers:
        copies = Groups.of(keys, alone)
        rows = np.flatnonzero(copies.sizes() > 1) if copies else np.zeros(0, int)
        return party_keys(fields, rows, collection.rows)

    if job.duplicates is not None:
        return of_copies(job.duplicates, job.duplicates < 0)
    if fingerprints is None:
        return None
    alone = np.isin(fingerprints, (BLANK, UNIQUE))
    if not collection.kind:
        return of_copies(fingerprints, alone)
    return collection.prepared("parties", lambda: of_copies(fingerprints, alone))


def _spreading(context: Context, relations: Relations, examples: Integers, size: int) -> Context:
    """`examples` has their answers on privilege."""

    def repeating(documents: Flags) -> Flags:
        sources = np.append(documents, (examples == YES) | (examples == UNDECIDED))
        return relations.repeated(sources)[:size] >= 0 if sources.any() else documents

    return replace(context, repeating=repeating)
