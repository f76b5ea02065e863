"""The few sentences of a document that bear most on a question."""

import re

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents, Strings, offsets_of, spans
from reviewrank.values.findings import Passages
from reviewrank.values.review import PRIVILEGE_SCREEN, PRIVILEGED, PRIVILEGED_TEXT
from reviewrank.values.rounds import Fields
from reviewrank_service.parallel import stop_if_abandoned
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.planned import PlannedMatter
from reviewrank_service.rounds.review.relations.shingles import Sketches

_SHORTEST, _LONGEST = 150, 450
# Up to the last end of a sentence that fits; failing that, of a word.
_WINDOW = re.compile(
    rf"\S.{{0,{_LONGEST + _SHORTEST}}}$|\S.{{{_SHORTEST},{_LONGEST}}}[.!?](?= )"
    rf"|\S.{{{_SHORTEST},{_LONGEST}}}(?= )|\S.{{{_LONGEST}}}"
)
_WORD = re.compile(r"\w{3,}")
_BYTES_AT_ONCE = 1 << 22


def queue_passages(planned: PlannedMatter) -> Passages:
    plan = planned.plan
    rows = np.append(plan.batch, plan.queue[~np.isin(plan.queue, plan.batch)])
    rows = rows[: planned.request.brief.passages]
    texts = texts_at(planned.collection, rows)
    found = passages(planned, rows, texts, plan.next_reviews[rows] == PRIVILEGED)
    return Passages(rows, Strings.of(found))


def texts_at(collection: Collection, rows: Integers) -> Strings:
    """In the order of `rows`, which may repeat."""
    rising, places = np.unique(rows, return_inverse=True)
    return (collection.take(rising).texts or Strings.of(())).take(places)


def passages(planned: PlannedMatter, rows: Integers, texts: Strings, labels: Integers) -> list[str]:
    """For each of `rows`: the passage that set off its rule, or else scores highest."""
    found: list[str] = []
    for start, end in spans(texts.offsets, _BYTES_AT_ONCE):
        stop_if_abandoned()
        windows = [
            _WINDOW.findall(" ".join(text.split())) or [""] for text in texts.slice(start, end)
        ]
        every = Strings.of(window for some in windows for window in some)
        merits, offsets = (
            _merits(planned, every),
            offsets_of(np.array(list(map(len, windows)), int)),
        )
        for place, some in enumerate(windows):
            own = slice(offsets[place], offsets[place + 1])
            merit = merits[own, int(labels[start + place])]
            if len(some) > 1:
                merit = merit + _ruled(
                    planned, rows[start + place], every.slice(own.start, own.stop)
                )
            found.append(some[merit.argmax()])
    return found


def _merits(planned: PlannedMatter, windows: Strings) -> Floats:
    """Windows by labels, from 0 to 1. With no model, by the share of the request's words."""
    if planned.rescore and len(windows):
        return planned.rescore(Documents(texts=windows), Fields())
    wanted = set(_WORD.findall(planned.request.brief.request.casefold()))
    shared = [len(wanted.intersection(_WORD.findall(window.casefold()))) for window in windows]
    return np.outer(shared, (1.0, 1.0)) / (len(wanted) + 1)


def _ruled(planned: PlannedMatter, row: int, windows: Strings) -> Integers | int:
    """Above 1 for the windows that a rule points at."""
    reason, relations = planned.plan.reasons[row], planned.matter.relations
    if reason == PRIVILEGE_SCREEN and planned.screen:
        return np.where(planned.screen.search(windows), 2, 0)
    if reason == PRIVILEGED_TEXT and relations and (source := planned.privileged_texts[row]) >= 0:
        sketches = Sketches.of(windows)
        shared = np.isin(sketches.hashes, relations.rare_shingles(source))
        return 2 * np.diff(offsets_of(shared.astype(int))[sketches.offsets])
    return 0
