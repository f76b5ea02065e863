"""Deciding documents together: a family goes out whole, and duplicates are reviewed once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reviewrank.values.arrays import YES, Flags, Integers
from reviewrank.values.review import (
    DUPLICATE,
    FAMILY,
    FORCED_REVIEW,
    LEARNING,
    LEFT_UNDECIDED,
    NO_REVIEW,
    NO_TEXT,
    PENDING,
    PRIVILEGE_RULE,
    PRIVILEGE_SCREEN,
    PRIVILEGED,
    PRIVILEGED_FAMILY,
    PRIVILEGED_TEXT,
    RANDOM_DRAW,
    READ_ALL_FOUND,
    RELEASED,
    RESPONSIVE,
    WITHHOLD,
)
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.matter import Choices, Matter, decide_each
from reviewrank_service.decisions.review.policy import Expectation, Settings

# Reviews that are made whatever they save: counsel's, then those that a round demands.
_RULED = (NO_TEXT, FORCED_REVIEW, PRIVILEGE_RULE, READ_ALL_FOUND)
_SUSPECT = (PRIVILEGE_SCREEN, PRIVILEGED_FAMILY, PRIVILEGED_TEXT)
_DEMANDED = (RANDOM_DRAW, LEARNING)


def decide_together(
    matter: Matter, settings: Settings, fixed_steps: Integers | None = None, prospects: bool = False
) -> Choices:
    if families := matter.families:
        pull = _pull_in(matter, families, settings)
        choices = decide_each(pull.matter, settings, fixed_steps, prospects)
        _wait_for_families(choices, families, pull)
        _keep_provisional_families_whole(choices, families, settings)
    else:
        choices = decide_each(matter, settings, fixed_steps, prospects)
    if matter.duplicates:
        _ask_first_copies(choices)
    if len(matter.marks):
        # One that has gone out may still be read, for a copy or as evidence.
        released = np.flatnonzero(matter.marked(policy.PRODUCED | policy.LOGGED))
        choices.decisions[released] = choices.classes[released]
    return choices


def expect_together(
    matter: Matter, settings: Settings, fixed_steps: Integers | None = None
) -> Expectation:
    """The outcome of `decide_together`, without working out who waits for whom."""
    if matter.families:
        matter = _pull_in(matter, matter.families, settings).matter
    return decide_each(matter, settings, fixed_steps).outcome


def is_required(reasons: Integers) -> Flags:
    return _among(reasons, *_RULED, *_SUSPECT, *_DEMANDED)


def is_demanded(reasons: Integers) -> Flags:
    return _among(reasons, *_DEMANDED)


def _among(reasons: Integers, *wanted: int) -> Flags:
    """Several times faster than `np.isin`."""
    found: Flags = (np.int32(sum(1 << reason for reason in wanted)) >> reasons) & 1 != 0
    return found


def _has_own_reason(reasons: Integers) -> Flags:
    return _among(reasons, *_RULED, *_SUSPECT, *_DEMANDED, LEFT_UNDECIDED, RELEASED)


class _Pull(NamedTuple):
    # With the members that are pulled in marked.
    matter: Matter
    own_classes: Integers
    pulled_in: Flags
    # Pulled in by a member that a review may yet withhold: costed, but not reviewed for now.
    tentative: Flags


def _pull_in(matter: Matter, families: Groups, settings: Settings) -> _Pull:
    """A member that is produced or logged pulls in the others, which then count as responsive."""
    own = decide_each(matter, settings)
    likely = own.classes != WITHHOLD
    certain = likely & (own.decisions != PENDING)
    if len(matter.responsive):
        certain |= matter.responsive == YES
    if len(matter.marks):
        certain |= matter.marked(policy.PRODUCED | policy.LOGGED)
    settled = families.any(certain)
    tentative = ~settled & (own.decisions == WITHHOLD) & families.any(likely)
    pulled_in = (settled & ~certain) | tentative

    marks, shares = pulled_in * np.int16(policy.PULLED_IN), matter.shares
    if len(matter.marks):
        marks |= matter.marks
    if matter.mails:
        # Copies that are pulled in pay for a review that the other copies may have no use for.
        rows = np.flatnonzero(pulled_in)
        groups, shares = matter.mails.first[rows], shares.copy()
        shares[rows, 1] = 1 / np.bincount(groups)[groups]
    return _Pull(replace(matter, marks=marks, shares=shares), own.classes, pulled_in, tentative)


def _wait_for_families(choices: Choices, families: Groups, pull: _Pull) -> None:
    """No member is withheld for good while another may still go out."""
    withheld = choices.decisions == WITHHOLD
    waiting = pull.tentative | (withheld & families.any(~withheld))
    choices.reasons[waiting | (pull.pulled_in & ~_has_own_reason(choices.reasons))] = FAMILY
    choices.decisions[waiting] = PENDING
    choices.next_reviews = choices.steps * ~waiting
    choices.savings[waiting] = 0
    choices.own_classes = np.where(pull.pulled_in | waiting, pull.own_classes, np.int8(-1))


def _keep_provisional_families_whole(
    choices: Choices, families: Groups, settings: Settings
) -> None:
    withheld = choices.classes == WITHHOLD
    left_behind = withheld & families.any(~withheld)
    if left_behind.any():
        marks = choices.matter.all_marks() | left_behind * np.int16(policy.PULLED_IN)
        pulled_in = decide_each(replace(choices.matter, marks=marks), settings)
        choices.classes[left_behind] = pulled_in.classes[left_behind]


def _ask_first_copies(choices: Choices) -> None:
    """Each group's first row is reviewed for all, and is credited with all that this saves."""
    matter, wanted, reasons = choices.matter, choices.next_reviews, choices.reasons
    questions, stand_ins = wanted.copy(), np.arange(len(matter), dtype=np.int32)
    for question, copies in ((PRIVILEGED, matter.mails), (RESPONSIVE, matter.duplicates)):
        if copies:
            rows = np.flatnonzero(copies.any(wanted == question))
            questions[rows], stand_ins[rows] = question, copies.first[rows]
    waiting = np.flatnonzero(stand_ins != np.arange(len(matter), dtype=np.int32))
    firsts = stand_ins[waiting]
    choices.savings[wanted != questions] = 0
    np.add.at(choices.savings, firsts, choices.savings[waiting])
    choices.savings[waiting] = 0

    # The first row takes on the reason of a copy whose review is required.
    inherited = reasons[waiting]
    required = is_required(inherited) & ~is_required(reasons[firsts])
    reasons[firsts[wanted[firsts] == NO_REVIEW]] = DUPLICATE
    reasons[firsts[required]] = inherited[required]
    reasons[waiting[~_among(inherited, LEFT_UNDECIDED, RELEASED)]] = DUPLICATE
    choices.decisions[waiting] = choices.decisions[firsts] = PENDING
    questions[waiting] = NO_REVIEW
    choices.next_reviews, choices.stand_ins = questions, stand_ins
