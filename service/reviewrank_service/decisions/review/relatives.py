"""Deciding documents together: a family goes out whole, and duplicates are reviewed once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reviewrank.values.arrays import YES, Flags, Integers
from reviewrank.values.review import (
    DUPLICATE,
    FAMILY,
    FORCED_REVIEW,
    NO_REVIEW,
    NO_TEXT,
    PENDING,
    PRIVILEGE_RULE,
    PRIVILEGED,
    RESPONSIVE,
    WITHHOLD,
)
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.matter import Matter, Verdicts, decide_each
from reviewrank_service.decisions.review.policy import Outcome, Terms


def decide_together(
    matter: Matter, terms: Terms, fixed_steps: Integers | None = None, prospects: bool = False
) -> Verdicts:
    if families := matter.families:
        pull = _pull_in(matter, families, terms)
        verdicts = decide_each(pull.matter, terms, fixed_steps, prospects)
        _wait_for_families(verdicts, families, pull)
        _keep_provisional_families_whole(verdicts, families, terms)
    else:
        verdicts = decide_each(matter, terms, fixed_steps, prospects)
    if matter.duplicates:
        _ask_first_copies(verdicts, matter.duplicates)
    return verdicts


def expect_together(matter: Matter, terms: Terms, fixed_steps: Integers | None = None) -> Outcome:
    """The outcome of `decide_together`, without working out who waits for whom."""
    if matter.families:
        matter = _pull_in(matter, matter.families, terms).matter
    return decide_each(matter, terms, fixed_steps).outcome


def is_required(reasons: Integers) -> Flags:
    required: Flags = (
        (reasons == NO_TEXT) | (reasons == FORCED_REVIEW) | (reasons == PRIVILEGE_RULE)
    )
    return required


class _Pull(NamedTuple):
    # With the members that are pulled in marked.
    matter: Matter
    own_classes: Integers
    pulled_in: Flags
    # Pulled in by a member that a review may yet withhold: costed, but not reviewed for now.
    tentative: Flags


def _pull_in(matter: Matter, families: Groups, terms: Terms) -> _Pull:
    """A member that is produced or logged pulls in the others, which then count as responsive."""
    own = decide_each(matter, terms)
    likely = own.classes != WITHHOLD
    certain = likely & (own.decisions != PENDING)
    if len(matter.responsive):
        certain |= matter.responsive == YES
    settled = families.any(certain)
    tentative = ~settled & (own.decisions == WITHHOLD) & families.any(likely)
    pulled_in = (settled & ~certain) | tentative

    marks, shares = pulled_in.astype(np.int8) * policy.PULLED_IN, matter.shares
    if len(matter.marks):
        marks |= matter.marks
    if matter.duplicates:
        # Copies that are pulled in pay for a review that the other copies may have no use for.
        rows = np.flatnonzero(pulled_in)
        groups, shares = matter.duplicates.first[rows], shares.copy()
        shares[rows] = 1 / np.bincount(groups)[groups]
    return _Pull(replace(matter, marks=marks, shares=shares), own.classes, pulled_in, tentative)


def _wait_for_families(verdicts: Verdicts, families: Groups, pull: _Pull) -> None:
    """No member is withheld for good while another may still go out."""
    withheld = verdicts.decisions == WITHHOLD
    waiting = pull.tentative | (withheld & families.any(~withheld))
    verdicts.reasons[waiting | (pull.pulled_in & ~is_required(verdicts.reasons))] = FAMILY
    verdicts.decisions[waiting] = PENDING
    verdicts.next_reviews = verdicts.steps * ~waiting
    verdicts.savings[waiting] = 0
    verdicts.own_classes = np.where(pull.pulled_in | waiting, pull.own_classes, np.int8(-1))


def _keep_provisional_families_whole(verdicts: Verdicts, families: Groups, terms: Terms) -> None:
    withheld = verdicts.classes == WITHHOLD
    left_behind = withheld & families.any(~withheld)
    if left_behind.any():
        marks = left_behind.astype(np.int8) * policy.PULLED_IN
        pulled_in = decide_each(replace(verdicts.matter, marks=marks), terms)
        verdicts.classes[left_behind] = pulled_in.classes[left_behind]


def _ask_first_copies(verdicts: Verdicts, duplicates: Groups) -> None:
    """Each group's first row is reviewed for all, and is credited with all that this saves."""
    wanted = verdicts.next_reviews
    questions = np.zeros_like(wanted)
    for question in (PRIVILEGED, RESPONSIVE):
        questions[duplicates.any(wanted == question)] = question
    asked = questions != NO_REVIEW
    verdicts.savings = duplicates.combine(np.add, verdicts.savings * (wanted == questions))
    verdicts.savings[duplicates.later] = 0
    # The first row takes on the reason of a copy whose review is required.
    required = np.flatnonzero(is_required(verdicts.reasons) & asked)
    verdicts.reasons[asked & (wanted == NO_REVIEW)] = DUPLICATE
    verdicts.reasons[duplicates.first[required]] = verdicts.reasons[required]
    verdicts.reasons[duplicates.later[asked[duplicates.later]]] = DUPLICATE
    verdicts.decisions[asked] = PENDING
    questions[duplicates.later] = NO_REVIEW
    verdicts.next_reviews = questions
