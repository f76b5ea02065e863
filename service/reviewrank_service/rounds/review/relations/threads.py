"""Threads: messages that quote one another's opening, or share a subject and a person."""

import re

import numpy as np

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.documents import Strings, offsets_of
from reviewrank.values.rounds import Fields
from reviewrank_service.compiled import Read, Write2, kernel
from reviewrank_service.decisions.groups import Groups
from reviewrank_service.models.features.tokenizer import Tokenizer

_REPLY_WORDS = "re fw fwd aw wg sv tr rv antw ext external"
_SUBJECT = re.compile(rb"(?:[A-Z][\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*){0,12}?Subject:([^\n]*)")
_HEADER_BYTES = 1 << 12
_WORDS_ALONE = Tokenizer(words=(1, 1))
# Of a message's recipients, only the first few can tie it to a thread.
_RECIPIENTS = 3
_QUOTE, _COMMA, _SEMICOLON, _OPENING, _CLOSING, _SPACE = b'",;<> '
# More texts than this that open alike do so with a stock phrase.
_MOST_ALIKE = 5


def subject_keys(texts: Strings, subjects: Strings | None) -> Integers:
    """A hash of each subject less its "Re:", and odd if it had one; or 0.

    Without `subjects`, they are read from the headers with which the texts open.
    """
    if subjects is None:
        starts, ends = (
            texts.offsets[:-1],
            np.minimum(texts.offsets[1:], texts.offsets[:-1] + _HEADER_BYTES),
        )
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        found = (_SUBJECT.match(texts.utf8, start, end) for start, end in spans)
        subjects = Strings.of(
            header[1].decode(errors="ignore") if header else "" for header in found
        )
    words, offsets = _WORDS_ALONE.hashes(subjects)
    replies = np.isin(words, _WORDS_ALONE.hashes(Strings.of([_REPLY_WORDS]))[0])
    mixed = (words ^ words >> 29).view(np.int64) * ~replies
    keys, is_reply = (np.diff(offsets_of(column)[offsets]) for column in (mixed, replies * 1))
    return np.where(keys == 0, 0, keys << 1 | (is_reply > 0))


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
    people = np.hstack(
        [_people(fields.senders, members, 1), _people(fields.recipients, members, _RECIPIENTS)]
    )
    # Messages that name nobody go by their subject alone.
    people[:, 0] += ~people.any(axis=1)
    keys = people + subjects[members, None] // 2
    return _links(members.repeat(people.shape[1]), keys.ravel(), people.ravel() == 0)


def _people(field: Strings | None, rows: Integers, most: int) -> Integers:
    """`rows` by the first few people in their field: a hash of the address or the name, or 0."""
    hashes = np.zeros((len(rows), most), np.int64)
    if field is not None:
        _hash_people(
            np.frombuffer(field.utf8, np.uint8), field.offsets, rows.astype(np.int64), hashes
        )
    return hashes


@kernel
def _hash_people(
    utf8: Read[np.uint8], offsets: Read[np.int64], rows: Read[np.int64], hashes: Write2[np.int64]
) -> None:
    for place, row in enumerate(rows):
        person, quoted = 0, False
        for byte in utf8[offsets[row] : offsets[row + 1]]:
            quoted ^= byte == _QUOTE
            if byte in (_COMMA, _SEMICOLON) and not quoted:
                person += 1
                if person == hashes.shape[1]:
                    break
            elif byte == _OPENING:
                hashes[place, person] = 0
            elif byte > _QUOTE and byte != _CLOSING:
                hashes[place, person] = (hashes[place, person] + (byte | _SPACE)) * 0x100000001B3


def _by_quotation(openings: Integers) -> Integers:
    count, keys = len(openings), openings.T.ravel()
    alone, is_own = keys == 0, np.arange(2 * count) < count
    if groups := Groups.of(keys, alone):
        alone |= ~groups.any(~is_own) | (groups.combine(np.add, is_own * 1) > _MOST_ALIKE)
    return _links(np.tile(np.arange(count), 2), keys, alone)


def _links(rows: Integers, keys: Integers, alone: Flags) -> Integers:
    """Pairs of rows that share a key."""
    groups = Groups.of(keys, alone)
    if groups is None:
        return np.zeros((2, 0), np.int64)
    return np.stack([rows[groups.first[groups.later]], rows[groups.later]])
