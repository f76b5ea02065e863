"""Which question a coded file's columns and rows are about."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.columns import (
    CodeColumns,
    View,
    code_columns,
    no_codes,
    short_name,
)
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.errors import listed
from reviewrank_cli.files.tables.roles import find_id, named_text, text_candidates
from reviewrank_cli.files.tables.table import Table


@dataclass(frozen=True, eq=False)
class Part:
    """Some columns of a file, which hold the codes of one question."""

    # Several if the file does not say which, and they share a frame.
    questions: list[int]
    view: View
    shape: CodeColumns
    # The question's own column of text, if the file has it.
    text: int | None = None
    # In a file with a row for each answer: the column that names the row's question.
    selector: int | None = None

    def column(self, name: str) -> int | None:
        return next((n for n in self.view if names.plain(self.view[n]) == name), None)


def views_of(table: Table, survey: Survey) -> tuple[list[View], View]:
    """Each question's columns, as Q1_codes is Q1's, and those that are no question's."""
    asked = [question.name for question in survey.questions]
    # Open questions that this run leaves out keep their columns too.
    others = [survey.table.names[n] for n in text_candidates(survey.table, set())]
    others = [name for name in others if name not in asked and name in table.names]
    views: dict[str, dict[int, str]] = {name: {} for name in (*asked, *others, "")}
    texts = table.each_named([*table.reading.text_column, *asked])
    taken = {find_id(table), *texts, None if texts else named_text(table)}
    for n, name in enumerate(table.names):
        owners = [question for question in views if question and short_name(name, question)]
        owner = max(owners, key=len, default="")
        if name not in views and n not in taken:
            views[owner][n] = (owner and short_name(name, owner)) or name
    return [views[name] for name in asked], views[""]


def parts_of(table: Table, survey: Survey | None, codes: Sequence[CodeList]) -> list[Part]:
    """`codes` has each question's list."""
    if survey is None:
        taken = find_id(table), named_text(table)
        view = {n: name for n, name in enumerate(table.names) if n not in taken}
        if (shape := code_columns(table, view, codes[0])) is None:
            raise no_codes(table)
        return [Part([0], view, shape)]
    asked = [question.name for question in survey.questions]
    worded = survey.rows.text_column is not None
    texts = [table.find(name, "--text-column") if worded else None for name in asked]
    variables = () if table.path.samefile(survey.table.path) else survey.table.names
    views, free = views_of(table, survey)
    # Any yes/no column may be a code, but only if nothing says more plainly where the codes are.
    for any_flags in (False, True):
        if parts := [
            Part([n], view, shape, texts[n])
            for n, view in enumerate(views)
            if (shape := code_columns(table, view, codes[n], variables, any_flags))
        ]:
            return parts
        shapes = [code_columns(table, free, one, variables, any_flags) for one in codes]
        if any(shapes):
            break
    found = {n: shape for n, shape in enumerate(shapes) if shape}
    if not found:
        raise no_codes(table)
    selector = table.usual(names.QUESTION)
    named = set() if selector is None else set(map(names.plain, table.sampled(selector)))
    if named.intersection(map(names.plain, survey.table.names)):
        return [Part([n], free, shape, None, selector) for n, shape in found.items()]
    present = [n for n in found if texts[n] is not None]
    if len(present) == 1 or len(asked) == 1:
        n = present[0] if present else 0
        return [Part([n], free, found[n], texts[n])]
    if not present and len(set(map(id, codes))) == 1:
        return [Part(list(found), free, found[0])]
    raise unclear_question(table, asked)


def unclear_question(table: Table, asked: Sequence[str]) -> Exception:
    return table.problem(
        f"it does not say which of {listed(asked)} its codes are for. Name their columns after "
        f"the question, as in {asked[-1]}_codes, add a column `question`, or give one --text-column"
    )
