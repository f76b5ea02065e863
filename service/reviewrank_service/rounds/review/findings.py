"""What a round finds beside its plan: changes, clawback, relations, passages and explanations."""

import numpy as np

from reviewrank.values import review
from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Flags, Integers
from reviewrank.values.findings import CAUSES, Changes, Clawback, Findings
from reviewrank.values.review import LOG, PENDING, PRODUCE, WITHHOLD, Conflicts
from reviewrank.values.review_round import ExplainRequest
from reviewrank_service.decisions.groups import Groups, first_of
from reviewrank_service.decisions.ordering import best_first
from reviewrank_service.rounds.review.explanations import explain
from reviewrank_service.rounds.review.passages import queue_passages
from reviewrank_service.rounds.review.planned import PlannedMatter

_REASONS_BY_CAUSE = {
    "duplicate": (review.DUPLICATE,),
    "family": (review.FAMILY,),
    "rule": (
        review.NO_TEXT,
        review.FORCED_REVIEW,
        review.PRIVILEGE_RULE,
        review.MINIMUM_RECALL,
        review.READ_ALL_FOUND,
        review.PRIVILEGE_SCREEN,
        review.RELEASED,
    ),
    "privilege spread": (review.PRIVILEGED_FAMILY, review.PRIVILEGED_TEXT),
    "budget": (review.OVER_BUDGET,),
    "evidence": (review.RANDOM_DRAW, review.LEARNING),
}


def findings_of(planned: PlannedMatter) -> Findings:
    request, relations, size = planned.request, planned.matter.relations, planned.collection.size
    if isinstance(request, ExplainRequest):
        return Findings(explanations=explain(planned, request.rows))
    before, released = request.history.decisions, request.job.released
    threads = near = conflicts = None
    if relations and request.brief.relations:
        alone = np.full(size, -1, np.int32)
        threads = alone if relations.threads is None else relations.threads
        groups = relations.near_duplicates
        near = np.where(groups.sizes() > 1, groups.first, -1)[:size] if groups else alone
        conflicts = _coded_differently(planned, groups) if groups else Conflicts()
    return Findings(
        changes=None if before is None else _changes(planned, before),
        clawback=None if released is None else _clawback(planned, released == PRODUCE),
        threads=threads,
        near_duplicates=near,
        near_duplicate_conflicts=conflicts,
        passages=queue_passages(planned) if relations and request.brief.passages else None,
    )


def _changes(planned: PlannedMatter, decisions: Integers) -> Changes:
    plan, matter = planned.plan, planned.matter
    rows = np.flatnonzero(decisions != plan.decisions).astype(np.int32)
    before, now, reasons = decisions[rows], plan.decisions[rows], plan.reasons[rows]

    def follows(answers: Integers) -> Flags:
        """An answer is the cause if the document was waiting, or if the last decision defies it."""
        responsive, privileged = answers[rows].T
        found: Flags = (before == PENDING) & ((responsive != UNKNOWN) | (privileged != UNKNOWN))
        found |= (responsive == UNDECIDED) | (privileged == UNDECIDED)
        found |= (responsive == YES) & (before == WITHHOLD)
        found |= (responsive == NO) & (now == WITHHOLD) & (not planned.families)
        found |= (privileged == YES) & (before == PRODUCE)
        found |= (privileged == NO) & (before == LOG)
        return found

    def members_judged() -> Flags:
        judged = (matter.known != UNKNOWN).any(axis=1)
        return planned.families.any(judged)[rows] if planned.families else np.zeros(len(rows), bool)

    # The first that holds is the cause.
    causes = [
        ("new document", before == review.NO_DECISION),
        ("judgment", follows(matter.judged)),
        ("duplicate", follows(matter.known) | (reasons == review.LEFT_UNDECIDED)),
        *((cause, np.isin(reasons, those)) for cause, those in _REASONS_BY_CAUSE.items()),
        ("judgment", (matter.judged[rows, 0] == NO) & (now == WITHHOLD)),
        ("family", (now == WITHHOLD) & members_judged()),
    ]
    found = np.select([flags for _, flags in causes], [CAUSES.index(name) for name, _ in causes])
    return Changes(rows, before.astype(np.int8), found.astype(np.int8))


def _clawback(planned: PlannedMatter, produced: Flags) -> Clawback:
    """One that a person found not privileged is never listed."""
    matter, chances = planned.matter, planned.posteriors[:, 1].astype(np.float32)
    if not matter.job.privilege:
        return Clawback()
    answers, screened = matter.known[:, 1], matter.job.rules.privilege_screen
    undecided = matter.judged[: len(produced), 1] == UNDECIDED
    grounds = {
        review.REVIEWED: answers == YES,
        review.LEFT_UNDECIDED: undecided,
        review.PRIVILEGE_SCREEN: np.zeros_like(produced) if screened is None else screened != 0,
        review.PRIVILEGED_FAMILY: planned.privileged_relatives >= 0,
        review.PRIVILEGED_TEXT: planned.privileged_texts >= 0,
        review.CLASSIFIER: chances > 0.5,
    }
    reasons = np.select(list(grounds.values()), list(grounds), -1).astype(np.int8)
    rows = np.flatnonzero(produced & (reasons >= 0) & ((answers != NO) | undecided))
    chances[answers == YES] = 1
    rows = rows[best_first(chances[rows])].astype(np.int32)
    return Clawback(rows, reasons[rows], chances[rows])


def _coded_differently(planned: PlannedMatter, groups: Groups) -> Conflicts:
    """Each no beside a near-duplicate's yes. The plan lists those that exact copies outweigh."""
    judged, known, parts = planned.matter.judged, planned.matter.known, []
    for label, question in enumerate((review.RESPONSIVE, review.PRIVILEGED)):
        said_yes, said_no = first_of(judged[:, label] == YES, groups), judged[:, label] == NO
        said_no[: len(known)] &= known[:, label] == NO
        if question == review.PRIVILEGED:
            said_no &= judged[:, 0] != NO
        rows = np.flatnonzero(said_no & (said_yes >= 0))
        parts.append([said_yes[rows], rows, np.full(len(rows), question)])
    return Conflicts(*np.hstack(parts).astype(np.int32))
