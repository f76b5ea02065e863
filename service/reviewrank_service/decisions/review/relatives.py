"""Deciding documents together: a family goes out whole, and duplicates are reviewed once."""

from dataclasses import replace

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
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.groups import Groups
from reviewrank_service.decisions.review.matter import Matter, Verdicts, decide_each
from reviewrank_service.decisions.review.policy import Terms


def decide_together(
    matter: Matter, terms: Terms, fixed_steps: Integers | None = None, prospects: bool = False
) -> Verdicts:
    if matter.families:
        verdicts = _decide_families(matter, matter.families, terms, fixed_steps, prospects)
    else:
        verdicts = decide_each(matter, terms, fixed_steps, prospects)
    if matter.duplicates:
        _ask_first_copies(verdicts, matter.duplicates)
    return verdicts


def is_required(reasons: Integers) -> Flags:
    return (reasons == NO_TEXT) | (reasons == FORCED_REVIEW) | (reasons == PRIVILEGE_RULE)


def _decide_families(
    matter: Matter, families: Groups, terms: Terms, fixed_steps: Integers | None, prospects: bool
) -> Verdicts:
    """A member that is produced or logged pulls in the others, which then count as responsive."""
    own = decide_each(matter, terms)
    likely = own.classes != WITHHOLD
    certain = likely & (own.decisions != PENDING)
    if len(matter.responsive):
        certain |= matter.responsive == YES
    settled = families.any(certain)
    # Until the family is settled, its withheld members are costed as pulled in, but not reviewed.
    waiting = ~settled & (own.decisions == WITHHOLD) & families.any(likely)
    pulled_in = (settled & ~certain) | waiting

    verdicts = decide_each(_pulling_in(matter, pulled_in), terms, fixed_steps, prospects)
    withheld = verdicts.decisions == WITHHOLD
    waiting |= withheld & families.any(~withheld)
    # A rule that applies only if the family goes out is not yet in force.
    by_family = waiting | (pulled_in & ~is_required(verdicts.reasons))
    verdicts.reasons[by_family] = FAMILY
    verdicts.decisions[waiting] = PENDING
    verdicts.next_reviews = verdicts.steps * ~waiting
    verdicts.savings[waiting] = 0
    verdicts.own_classes = np.where(pulled_in | waiting, own.classes, np.int8(-1))
    return verdicts


def _pulling_in(matter: Matter, pulled_in: Flags) -> Matter:
    marks = pulled_in.astype(np.int8) * policy.PULLED_IN
    if len(matter.marks):
        marks |= matter.marks
    shares = matter.shares
    if matter.duplicates:
        # Copies that are pulled in gain from a review that the other copies may have no use for.
        pulled_copies = matter.duplicates.combine(np.add, pulled_in.astype(np.float64))
        shares = 1 / np.where(pulled_in, pulled_copies, matter.duplicates.sizes() - pulled_copies)
    return replace(matter, marks=marks, shares=shares)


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
