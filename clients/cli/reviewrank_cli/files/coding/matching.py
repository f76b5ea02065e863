"""Matches a coded file's rows to respondents, and tells "no code" from "not coded yet"."""

from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codings import Coding
from reviewrank_cli.files.coding.layout import Part, unclear_question
from reviewrank_cli.files.coding.survey import Survey, answer_of
from reviewrank_cli.files.inputs.matching import (
    are_twins,
    content_hash,
    positions_of,
    refuse_other_texts,
    refuse_remarks,
)
from reviewrank_cli.files.tables.collection import Collection

_FEW_EMPTY = 20
_EMPTY_FIX = (
    "pass --empty-codes uncoded if these are yet to be coded, or --empty-codes none if no code "
    "applies to them"
)


def _contents(rows: Collection) -> list[str]:
    about = rows.table.columns[rows.text_column or 0]
    return [answer_of(cell, about) for cell in rows.contents()]


def match_reviewed(codings: list[Coding], rows: Collection, part: Part, survey: Survey) -> None:
    if len(part.questions) > 1:
        raise unclear_question(rows.table, [question.name for question in survey.questions])
    positions = positions_of(rows, survey.ids).tolist()
    question = survey.questions[part.questions[0]]
    for coding in codings:
        coding.question, coding.row = part.questions[0], positions[coding.place]
        coding.content = question.contents[coding.row]
    if rows.text_column is not None and question.column is not None:
        texts = _contents(rows)
        pairs = ((survey.ids[one.row], texts[one.place], one.content) for one in codings)
        refuse_other_texts(rows.table, rows.text_column, pairs, survey.table)


def match_examples(
    codings: list[Coding], rows: Collection, part: Part, survey: Survey | None
) -> list[Coding]:
    """An example is a respondent's answer only if both its id and its content agree."""
    if survey and not rows.has_content:
        match_reviewed(codings, rows, part, survey)
    else:
        contents = _contents(rows)
        for coding in codings:
            coding.question = part.questions[0]
            coding.id, coding.content = (rows.ids[coding.place], contents[coding.place])
        if survey:
            if (rows.features_column is None) != (survey.rows.features_column is None):
                raise rows.table.problem(f"of it and {survey.table.path}, only one has features")
            _find_twins(codings, rows, part, survey)
    return _without_uncoded(
        [c for c in codings if c.codes or c.content.strip()], rows, part, survey
    )


def _find_twins(codings: list[Coding], rows: Collection, part: Part, survey: Survey) -> None:
    position = {key: row for row, key in enumerate(survey.ids)}
    shared = {one: content_hash(one.content) for one in codings if one.id in position}
    twins = {
        one: question
        for question in reversed(part.questions)
        for one, content in shared.items()
        if content == content_hash(survey.questions[question].contents[position[one.id]])
    }
    if are_twins([shared[one] for one in twins], len(shared)):
        for one, question in twins.items():
            one.question, one.row = question, position[one.id]
    elif part.text is None:
        refuse_remarks(rows, survey.rows)


def _without_uncoded(
    codings: list[Coding], rows: Collection, part: Part, survey: Survey | None
) -> list[Coding]:
    """Empty cells say that no code applies, unless the file is the answers', partly coded."""
    choice, empty = rows.table.reading.empty_codes, [c for c in codings if c.codes is None]
    if empty and choice is None:
        inside = sum(coding.row >= 0 for coding in codings)
        asked = survey.questions[part.questions[0]].contents if survey else ()
        is_copy = 0 < sum(map(bool, map(str.strip, asked))) <= inside
        is_same = survey is not None and inside > 0 and rows.table.path.samefile(survey.table.path)
        # Where a row can say "no code" in zeros, an empty one says nothing.
        zeros = part.shape.flagged and any(0 in _said(rows, n) for n in part.shape.columns)
        last = max((n for n, one in enumerate(codings) if one.codes is not None), default=-1)
        mostly = len(empty) > len(codings) / 2
        if is_same or zeros or (is_copy and mostly):
            choice = "uncoded"
        elif last < 0 or len(codings) - last > max(_FEW_EMPTY, len(codings) / 2):
            cause = f"no row has codes from here on; {_EMPTY_FIX}"
            raise rows.problem(cause, codings[last + 1].place)
        elif is_copy or (inside and mostly and len(empty) > _FEW_EMPTY):
            cause = f"{len(empty):,} of the answers have no codes, from here on; {_EMPTY_FIX}"
            raise rows.problem(cause, empty[0].place)
    for coding in empty if choice != "uncoded" else ():
        coding.codes = ()
    return [coding for coding in codings if coding.codes is not None]


def _said(rows: Collection, column: int) -> set[int | None]:
    return set(map(names.yes_or_no, set(rows.cells(column))))
