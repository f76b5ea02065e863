"""Privilege spreads: what is close to a privileged document is not produced unread."""

from dataclasses import replace

import numpy as np

from reviewrank.values.arrays import UNKNOWN, YES, Flags
from reviewrank.values.review import LOG, OVER_BUDGET, PRODUCE
from reviewrank_service.decisions.review import policy
from reviewrank_service.decisions.review.context import Context
from reviewrank_service.decisions.review.matter import Choices, Matter


def judged_privileged(matter: Matter) -> Flags:
    """Found so, left in doubt by a reviewer, or on a log that has gone out."""
    flags = matter.marked(policy.UNDECIDED_PRIVILEGED | policy.LOGGED)
    return flags | (matter.privileged == YES) if len(matter.privileged) else flags


def logged(choices: Choices) -> Flags:
    """Where a budget binds, a provisional class may be the last word, and so counts."""
    binds = (choices.reasons == OVER_BUDGET).any()
    flags: Flags = (choices.classes if binds else choices.decisions) == LOG
    return flags


def can_spread(matter: Matter, context: Context) -> bool:
    return bool(matter.families or context.repeating or matter.duplicates is not matter.mails)


def spread(matter: Matter, privileged: Flags, context: Context) -> Matter:
    """`matter` with the relatives of `privileged` marked."""
    marks = matter.all_marks()
    # A source is not its own relative: the classifier has weighed it already.
    if matter.families:
        marks |= (matter.families.any(privileged) & ~privileged) * np.int16(policy.LOGGED_FAMILY)
    repeats = context.repeating(privileged) if context.repeating else np.zeros(len(matter), bool)
    if matter.duplicates and matter.duplicates is not matter.mails:
        repeats = repeats | matter.duplicates.any(privileged)
    marks |= (repeats & ~privileged) * np.int16(policy.LOGGED_TEXT)
    return replace(matter, marks=marks)


def holds_back(before: Matter, after: Matter, choices: Choices) -> bool:
    """Whether the new marks fall on a document that `choices` might produce unread."""
    exposed = after.marked(policy.SUSPECT) & ~before.marked(policy.SUSPECT)
    if len(before.privileged):
        exposed &= before.privileged == UNKNOWN
    return bool((exposed & (choices.classes == PRODUCE)).any())
