"""Which columns hold review coding: "Privilege Designation", "Work Product", "Tags"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import UNKNOWN
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.review.wording import (
    BASES,
    HELD_BACK,
    HOLDS,
    PRIVILEGED,
    RESPONSIVE,
    SUBJECTS,
    UNREVIEWED,
    Wording,
    mentions_a_question,
    spoken,
)
from reviewrank_cli.files.tables.table import Table

Kind = Literal[
    "answer",  # It answers its question.
    "opposite",  # "Not Privileged": a yes in it is a no.
    "part",  # "Work Product": a no in it rules out only one kind of privilege.
    "ground",  # "Privilege Basis": it may hold any words, beside an answer.
    "tags",  # Each value says which question it answers, and most answer none.
    "hold",  # "Technical Issue": a yes in it keeps the document open.
    "warning",  # "Potentially Privileged", "Privilege Notes": no answer, but cause for a review.
    "remark",  # "Reviewer Notes": a warning where it speaks of privilege.
    "description",  # A warning too, and its words are meant for the privilege log.
]
WARNINGS = "warning", "remark", "description"


@dataclass(frozen=True)
class CodingColumn:
    column: int
    kind: Kind
    question: int | None = None


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The words that stand beside a question in a column's name, and what they make of the column.
_MACHINE = _set(
    "p rr score scores probability prob rank predicted prediction confidence likelihood model ai "
    "llm gpt air tar risk suggested suggestion"
)
_RECORD = _set("date time timestamp id number count batch complete completed done")
# "Privilege Reviewer" is a record too, where "Reviewer Privilege Call" is an answer.
_RECORD_IF_LAST = _set("by on at reviewer reviewed coder")
_REMARK = _set("note notes comment comments remark remarks rationale explanation")
_WARNING = _REMARK | _set(
    "potential potentially possible possibly screen screened screening hit hits term terms search "
    "needs need requires required"
)
_DESCRIPTION = _set("description desc narrative summary entry")
_GROUND = _set(
    "basis bases type types kind reason reasons category categories ground grounds claim claims "
    "claimed asserted assertion to issue issues request requests rfp topic topics"
)
_PART = _set(
    "redact redacted redaction redactions withhold withheld partial partially full part "
    "ac acp c wp awp litigation advice confidential"
)
_NEUTRAL = _set(
    "is a the for and or of doc document designation call coding code codes status decision "
    "determination assessment classification tag tags flag field value label final first second "
    "st nd pass level tier l lr fl sl qc review human manual attorney counsel legal y n yn yes no "
    "log in treatment result reviewer reviewed coder coded by on has contains content material "
    "communication communications information answer outcome indicator confirmed"
)
_TAGS = _set(
    "designation call coding status decision determination tag tags classification treatment"
)
_INITIALS = "^(?:acp?|a?wp|lpp)(?: (?:acp?|a?wp))?$"
_SUBJECT = re.compile(
    rf"\b(?:is)?(not ?|non ?|ir)?(?:({SUBJECTS[0]}|^resp)|({SUBJECTS[1]})|({BASES}|{_INITIALS}))"
    rf"(?:{'|'.join(sorted(_NEUTRAL | _GROUND | _DESCRIPTION, key=len)[::-1])})??\b"
)
_HOLD = re.compile(f"(?:is )?(?:{HOLDS}|{UNREVIEWED})")
_NOT_CODING = names.LOG_DETAILS.union(*names.TEXT, *names.EARLIER_ANSWERS, ("reason", "excerpt"))
_LISTS = frozenset({"review"}).union(*names.CODES)


def find_coding_columns(
    table: Table, wording: Wording, taken: Iterable[int | None] = ()
) -> list[CodingColumn]:
    """Columns that the user names for a question replace those whose names answer it."""
    reading = table.reading
    named = [
        CodingColumn(column, "answer", question)
        for question, wanted, option in (
            (RESPONSIVE, reading.responsive_column, "--responsive-column"),
            (PRIVILEGED, reading.privileged_column, "--privileged-column"),
        )
        for column in table.each_named(wanted, option)
    ]
    settled = {one.question for one in named}
    skipped = {*taken, *table.ignored, *(one.column for one in named)}
    # Our own results say which review is due, in words that would pass for its answer.
    if "review" in table.plain_names and {"responsive", "decision"} & set(table.plain_names):
        skipped.update(table.among(frozenset({"review", "decision"})))
    found = [
        one
        for column, name in enumerate(table.plain_names)
        if column not in skipped and name not in _NOT_CODING
        if (one := _by_name(table, column, wording)) is not None
        if one.question not in settled or one.kind in ("ground", *WARNINGS)
    ]
    return named + found


def _by_name(table: Table, column: int, wording: Wording) -> CodingColumn | None:
    name = spoken(table.names[column])
    subjects = list(_SUBJECT.finditer(name))
    rest = {word for word in _SUBJECT.sub(" ", name).split() if not word.isdecimal()}
    if rest & _MACHINE:
        return None
    is_record = rest & _RECORD and not (subjects and rest & (_WARNING - _REMARK))
    if is_record or name.rpartition(" ")[2] in _RECORD_IF_LAST:
        if subjects:
            _refuse_coding_values(table, column, wording)
        return None
    if not subjects:
        if _HOLD.fullmatch(name):
            return CodingColumn(column, "hold")
        if name == "basis":
            return CodingColumn(column, "ground", PRIVILEGED)
        if (rest & _TAGS and rest <= _NEUTRAL) or table.plain_names[column] in _LISTS:
            return CodingColumn(column, "tags")
        if rest & _REMARK or HELD_BACK.search(name):
            return CodingColumn(column, "remark" if rest & _REMARK else "warning", PRIVILEGED)
        if not rest & (_WARNING | _DESCRIPTION) and table.plain_names[column] not in names.KNOWN:
            _refuse_coding_values(table, column, wording)
        return None

    questions = {RESPONSIVE if match[2] else PRIVILEGED for match in subjects}
    question = max(questions)
    # Names in capitals run their words together: PRIVTYPE.
    rest |= {
        end for match in subjects if (end := name[match.end(match.lastindex or 0) : match.end()])
    }
    if rest & (_WARNING | _DESCRIPTION):
        kind: Kind = "description" if rest & _DESCRIPTION else "warning"
        return CodingColumn(column, kind, question) if question == PRIVILEGED else None
    unclear = len(questions) > 1 or rest == {"review"} or rest - _NEUTRAL - _GROUND - _PART
    if unclear:
        kind = "tags"
    elif rest & _GROUND:
        kind = "ground"
    elif any(match[1] for match in subjects):
        kind = "opposite"
    else:
        kind = "part" if rest & _PART or any(match[4] for match in subjects) else "answer"
    return CodingColumn(column, kind, question)


def _refuse_coding_values(table: Table, column: int, wording: Wording) -> None:
    """Under a name that says nothing, "Privileged" may be a lawyer's word or a machine's."""

    def check(cell: str) -> str | None:
        meaning = wording.meaning(cell, None) if mentions_a_question(cell) else None
        option = "responsive" if meaning and meaning[PRIVILEGED] == UNKNOWN else "privileged"
        return meaning and (
            f"{table.describe([column])} holds {quoted(cell)}. If that is a reviewer's coding, "
            f"name the column with --{option}-column; if a machine's, with --opinion-column; "
            "if neither, with --ignore-column"
        )

    table.watch(column, check)
