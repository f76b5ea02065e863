"""Exact duplicates, and the answers that they share.

The same text is responsive wherever it stands, but privilege lies in who wrote to whom. So that
answer is shared only by copies whose senders and recipients agree too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES, Flags, Integers
from reviewrank.values.models import BLANK, UNIQUE, Scores
from reviewrank.values.review import PRIVILEGED, RESPONSIVE, Conflicts, Copies, ReviewJob
from reviewrank_service.decisions.groups import Groups, first_of
from reviewrank_service.decisions.review.context import Context

_NONE = np.empty(0, np.int8)
_MIXER = 0x2545F4914F6CDD1D


@dataclass(frozen=True, eq=False)
class Answers:
    """One question's. `own` and `shared` are empty if nobody has answered it."""

    # The copies that share them.
    copies: Groups | None
    own: Integers
    # YES, NO or UNKNOWN for each document, its copies' and examples' included.
    shared: Integers
    # The rows that take another's answer, and whose. Where copies differ, yes wins: nothing
    # responsive is hidden, and nothing privileged is produced.
    taken: Copies

    @classmethod
    def of(
        cls, given: Integers | None, copies: Groups | None, lent: tuple[Copies, Integers]
    ) -> Self:
        """`lent` has the documents that repeat an example, and its answers."""
        own = _NONE if given is None else np.ascontiguousarray(given, np.int8)
        if not len(own):
            return cls(copies, own, own, Copies())
        shared, sources = np.maximum(own, UNKNOWN), np.full(len(own), -1, np.int32)
        for answer in (NO, YES) if copies else ():
            holders = first_of(own == answer, copies)
            takes = (holders >= 0) & (own != answer) & (own != YES)
            shared[takes], sources[takes] = answer, holders[takes]
        repeats, answers = lent
        is_open = shared[repeats.rows] == UNKNOWN
        rows = repeats.rows[is_open]
        shared[rows], sources[rows] = answers[is_open], repeats.sources[is_open]
        rows = np.flatnonzero(sources >= 0).astype(np.int32)
        return cls(copies, own, shared, Copies(rows, sources[rows]))

    def undecided(self) -> Flags:
        """Whether someone left the document, or a copy of it, open."""
        flags: Flags = self.own == UNDECIDED
        return self.copies.any(flags) if self.copies and flags.any() else flags


def shared_answers(scores: Scores, job: ReviewJob, context: Context) -> tuple[Answers, Answers]:
    """Of responsiveness and of privilege."""
    texts = mails = _duplicates(scores, job)
    if texts and context.parties is not None:
        mails = Groups.of(_keys(texts.first, context.parties), texts.sizes() == 1)
    found = []
    for label, (given, copies) in enumerate(((job.responsive, texts), (job.privileged, mails))):
        lent = _lent(scores, job, context, label)
        if given is None and len(lent[1]):
            given = np.full(len(scores.posteriors), UNKNOWN, np.int8)
        found.append(Answers.of(given if job.privilege or not label else None, copies, lent))
    return found[0], found[1]


def conflicts(*questions: Answers) -> Conflicts:
    """Each no that a copy's yes outweighs."""
    parts = []
    for question, answers in zip((RESPONSIVE, PRIVILEGED), questions, strict=True):
        rows, sources = answers.taken.rows, answers.taken.sources
        outweighed = answers.own[rows] == NO
        parts.append(
            [sources[outweighed], rows[outweighed], np.full(outweighed.sum(), question, np.int32)]
        )
    return Conflicts(*np.hstack(parts))


def _duplicates(scores: Scores, job: ReviewJob) -> Groups | None:
    if job.duplicates is not None:
        return Groups.of(job.duplicates, job.duplicates < 0)
    if (fingerprints := scores.fingerprints) is None:
        return None
    keys = fingerprints if job.file_hashes is None else _keys(fingerprints, job.file_hashes)
    return Groups.of(keys, (fingerprints == BLANK) | (fingerprints == UNIQUE))


def _keys(texts: Integers, others: Integers | None) -> Integers:
    """Equal where both are."""
    return texts.astype(np.int64) * _MIXER + (0 if others is None else others)


def _lent(scores: Scores, job: ReviewJob, context: Context, label: int) -> tuple[Copies, Integers]:
    """The documents that repeat an answered example, and its answer."""
    examples, texts = context.examples, scores.fingerprints
    if examples is None or texts is None or job.duplicates is not None:
        return Copies(), _NONE
    answers, theirs, ours = examples.answers[:, label], examples.fingerprints, texts
    usable = (theirs != BLANK) & (theirs != UNIQUE) & (answers >= NO)
    if label:
        # "Not privileged" may only mean that nobody looked, and is too dear to get wrong.
        usable &= answers == YES
        theirs, ours = _keys(theirs, examples.parties), _keys(ours, context.parties)
    lenders = np.flatnonzero(usable)
    if not len(lenders):
        return Copies(), _NONE
    lenders = lenders[np.lexsort((-answers[lenders], theirs[lenders]))]
    nearest = lenders[np.searchsorted(theirs[lenders], ours).clip(max=len(lenders) - 1)]
    rows = np.flatnonzero(theirs[nearest] == ours)
    return Copies(rows, nearest[rows] + len(texts)), answers[nearest[rows]]
