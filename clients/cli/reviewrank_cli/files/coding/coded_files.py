"""Reads examples and files that come back, and matches their rows to the survey's."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.codings import MARKS, Coding, Kind, read_codings
from reviewrank_cli.files.coding.columns import matching, no_codes
from reviewrank_cli.files.coding.layout import Part, parts_of
from reviewrank_cli.files.coding.matching import match_examples, match_reviewed
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.files.inputs.matching import positions_of
from reviewrank_cli.files.inputs.provenance import provenance_columns, read_provenance
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, text_candidates
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.progress import note


def all_codings(
    survey: Survey, examples: Sequence[Path], reviewed: Sequence[Path], codes: Sequence[CodeList]
) -> list[Coding]:
    """All that people have said. `codes` has each question's list, and takes in new codes."""
    own, codings = survey.table, []
    tables = [own]
    for path in examples:
        table = Table(path, own.reading.for_examples(same_file=path.samefile(own.path)))
        codings += read_coded(table, survey, codes, "examples")
        tables.append(table)
    before = [len(one.names) for one in codes]
    for path in reviewed:
        if (table := Table(path, own.reading.for_reviewed())).sample:
            codings += read_coded(table, survey, codes, "reviewed")
            tables.append(table)
    if strays := [n for n in own.reading.text_column if not any(t.each_named([n]) for t in tables)]:
        raise own.problem(f"--text-column {listed(strays)} is not among {own.describe()}")
    if added := [code for one, n in zip(codes, before, strict=True) if n for code in one.names[n:]]:
        note(
            f"New codes, which no example has: {listed(added)}. A --frame catches typos. Keep the "
            "rows that were coded before them in a file or a `round` of their own, or at the top."
        )
    blanks = [
        survey.ids[one.row]
        for one in codings
        if one.codes and one.row >= 0 and survey.questions[one.question].is_blank(one.row)
    ]
    if blanks:
        note(f"Blank answers stay without codes: {listed(blanks)}.")
    return codings


def read_coded(
    table: Table, survey: Survey | None, codes: Sequence[CodeList], kind: Kind
) -> list[Coding]:
    """`codes` has each question's list. Examples need no survey."""
    patterns, is_ours = table.reading.code_columns, table.among(names.SUGGESTED[0])
    if kind == "examples" and patterns and not is_ours and not matching(table, patterns):
        raise no_codes(table)
    parts, found = parts_of(table, survey, codes), []
    for part in parts:
        rows = _rows_of(table, part, survey, kind, len(parts))
        places: Sequence[int] = range(len(rows))
        if survey and part.selector is not None:
            name = names.plain(survey.questions[part.questions[0]].name)
            places = [n for n in places if names.plain(rows.cells(part.selector)[n]) == name]
        own = codes[part.questions[0]]
        # A row picked from a result of several questions need not have been read for each.
        side_by_side = len(parts) > 1 and part.selector is None
        whole = kind == "examples" or side_by_side or len(places) == len(survey or ())
        codings = read_codings(rows, part, own, places, kind, whole)
        if survey and kind == "reviewed":
            match_reviewed(codings, rows, part, survey)
            for coding in codings:
                coding.codes = coding.codes or ()
        else:
            codings = match_examples(codings, rows, part, survey)
        _add_provenance(codings, rows, _provenance_columns(table, part, survey), kind)
        columns = table.describe(part.shape.columns, 8)
        note(f"{table.path}: {len(codings):,} of {len(places):,} rows are coded, in {columns}")
        found += codings
    if survey and parts[0].selector is not None:
        known = set(map(names.plain, survey.table.names))
        for place, cell in enumerate(rows.cells(parts[0].selector)):
            if names.plain(cell) not in known:
                cause = f"the question {quoted(cell)} is no column of {survey.table.path}"
                raise rows.problem(cause, place)
    if kind == "examples" and not any(coding.codes for coding in found):
        columns = table.describe(parts[0].shape.columns)
        raise table.problem(f"no row has a code that a person gave or checked in {columns}")
    return found


def read_audit(
    paths: Sequence[Path], ids: Sequence[str], codes: CodeList
) -> dict[int, tuple[int, ...]]:
    """The codes of each row that was coded afresh, or marked as having none."""
    found: dict[int, tuple[int, ...]] = {}
    for path in paths:
        table = Table(path, Reading())
        (part,) = parts_of(table, None, [codes])
        also = [*part.shape.columns, *map(part.column, MARKS)]
        rows = Collection(table, also, "ignored", repeats=True)
        positions = positions_of(rows, ids).tolist()
        for coding in read_codings(rows, part, codes, range(len(rows)), "audit", False):
            given = tuple(sorted(coding.codes or ()))
            if found.setdefault(positions[coding.place], given) != given:
                cause = f"{quoted(rows.ids[coding.place])} is coded in two ways; keep one"
                raise rows.problem(cause, coding.place)
    return found


def _rows_of(table: Table, part: Part, survey: Survey | None, kind: Kind, parts: int) -> Collection:
    """With the part's own text, if it has one, and never another question's."""
    also = {*part.shape.columns, *map(part.column, MARKS), part.selector}
    also |= set(_provenance_columns(table, part, survey).values())
    if survey is None:
        return Collection(table, also, repeats=True)
    table, given = copy(table), table.reading.text_column
    spare = tuple(name for name in given if not survey.table.each_named([name]))
    own = spare if part.text is None else (table.names[part.text],)
    table.reading = replace(table.reading, text_column=own)
    if part.text is None and parts > 1 and part.selector is None:
        return Collection(table, also, "ignored", repeats=True)
    if kind == "reviewed":
        has_text = own or table.usual(names.TEXT[:1]) is not None
        return Collection(table, also, "named" if has_text else "ignored", repeats=True)
    others = table.each_named([question.name for question in survey.questions])
    guess = text_candidates(table, {find_id(table), *also}) and not others
    return Collection(table, also, "required" if guess else "named", repeats=True)


def _provenance_columns(table: Table, part: Part, survey: Survey | None) -> dict[str, int]:
    """A date or a round that the survey has too is the interview's, unless this is a work list."""
    own = survey.table.plain_names if survey and part.column("checked") is None else ()
    found = provenance_columns(table).items()
    return {r: n for r, n in found if r not in ("round", "date") or table.plain_names[n] not in own}


def _add_provenance(
    codings: list[Coding], rows: Collection, columns: dict[str, int], kind: Kind
) -> None:
    reviewed = kind != "examples"
    said = read_provenance(rows, {r: n for r, n in columns.items() if reviewed or r != "date"})
    for coding in codings:
        at = coding.place
        coding.reviewed, coding.judge = reviewed, said.judges[at]
        coding.when, coding.selection = said.moment(at), int(said.selections[at])
