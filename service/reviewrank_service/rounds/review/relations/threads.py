"""Threads: messages that quote one another's opening, or share a subject and a person."""

import re

import numpy as np
import xxhash
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.documents import Strings
from reviewrank.values.rounds import Fields
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.rounds.review.relations.parties import value

_REPLY = re.compile(rb"(?:\s*(?:re|fwd?|aw|wg|sv|vs|tr|rv|antw)\s*(?:\[\d+\])?\s*:|\s*\[ext\w*\])+")
_SUBJECT = re.compile(rb"(?:[A-Z][\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*){0,12}?Subject:([^\n]*)")
_HEADER_BYTES = 1 << 12
_PERSON = re.compile(r"[^;,]+")
_PEOPLE = 3
# More texts than this that open alike do so with a stock phrase.
_MOST_ALIKE = 5


def subject_keys(texts: Strings, subjects: Strings | None) -> NDArray[np.int64]:
    """A hash of each subject less its "Re:", and odd if it had one; or 0.

    Without `subjects`, they are read from the headers with which the texts open.
    """

    def header(start: int, end: int) -> bytes:
        found = _SUBJECT.match(texts.utf8, start, min(end, start + _HEADER_BYTES))
        return found[1] if found else b""

    def key(subject: bytes) -> int:
        reply = _REPLY.match(subject := subject.lower())
        words = subject[reply.end() if reply else 0 :].split()
        return xxhash.xxh3_64_intdigest(b" ".join(words)) >> 2 << 1 | bool(reply) if words else 0

    offsets = texts.offsets.tolist()
    written = map(header, offsets, offsets[1:]) if subjects is None else subjects.encoded()
    return np.fromiter(map(key, written), np.int64, len(texts))


def threads(subjects: Integers, openings: Integers, fields: Fields) -> Integers | None:
    """For each document: its thread's first row, or -1. None if all are alone."""
    from scipy.sparse import coo_matrix  # Slow to import.
    from scipy.sparse.csgraph import connected_components

    links = np.hstack([_by_subject(subjects, fields), _by_quotation(openings)])
    if not links.size:
        return None
    graph = coo_matrix((np.ones(links.shape[1], bool), tuple(links)), shape=(len(subjects),) * 2)
    groups = Groups.of(
        connected_components(graph, directed=False)[1], np.zeros(len(subjects), bool)
    )
    return np.where(groups.sizes() > 1, groups.first, -1) if groups else None


def _by_subject(subjects: Integers, fields: Fields) -> Integers:
    """A subject that nobody has replied to makes no thread, however often it recurs."""
    groups = Groups.of(subjects >> 1, subjects == 0)
    if groups is None:
        return np.zeros((2, 0), np.int64)
    members = np.flatnonzero(groups.any(subjects & 1 == 1) & (groups.sizes() > 1))
    rows, keys = [], []
    for row, first in zip(members.tolist(), groups.first[members].tolist(), strict=True):
        written = f"{value(fields.senders, row)};{value(fields.recipients, row)[:300]}".lower()
        for person in _PERSON.findall(written)[:_PEOPLE] or [""]:
            rows.append(row)
            address = person.rpartition("<")[2].strip(' >"')
            keys.append(xxhash.xxh3_64_intdigest(address.encode(), first) >> 1)
    return _links(np.array(rows, np.int64), np.array(keys, np.int64), np.zeros(len(keys), bool))


def _by_quotation(openings: Integers) -> Integers:
    count, keys = len(openings), openings.T.ravel()
    alone, is_own = keys == 0, np.arange(2 * count) < count
    if groups := Groups.of(keys, alone):
        alone |= ~groups.any(~is_own) | (groups.combine(np.add, is_own * 1) > _MOST_ALIKE)
    return _links(np.tile(np.arange(count), 2), keys, alone)


def _links(rows: Integers, keys: Integers, alone: Flags) -> Integers:
    """Pairs of rows that share a key."""
    groups = Groups.of(keys, alone)
    return rows[
        np.stack([groups.first[groups.later], groups.later]) if groups else np.zeros((2, 0), int)
    ]
