"""The file of answers: a row for each respondent, and a column for each open question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.study import NONE, Grouping
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codes import code_key, natural
from reviewrank_cli.files.coding.columns import matching
from reviewrank_cli.files.formats.grid import Column
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.roles import find_id, guess_text, named_text
from reviewrank_cli.files.tables.table import Table

MOST_GROUPS = 50
_NO_GROUP = frozenset({"", "nan", "null", "<na>"})


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    # Its wording, where the file has that.
    title: str
    column: int | None
    # Each respondent's text or features, empty if they gave no answer.
    contents: list[str]
    # As the file has them. Empty for features.
    texts: Sequence[str]

    def is_blank(self, row: int) -> bool:
        return self.column is not None and not self.contents[row].strip()


def answer_of(cell: str, column: Column) -> str:
    """Empty where a survey platform marks that there is none."""
    short = cell.strip() if len(cell) < 40 else ""
    unanswered = (
        names.UNANSWERED.fullmatch(short) or names.is_error(short) or short in column.missing
    )
    return "" if unanswered and short else cell


class Survey:
    """Each --text-column that the file has is a question. With `scored`, it may have no text."""

    def __init__(self, table: Table, *, scored: bool = False, titles: Sequence[str] = ()) -> None:
        self.table = table
        columns = table.each_named(table.reading.text_column)
        features = None if named_text(table) is not None else table.usual(names.FEATURES)
        # The columns that go into the result as they are.
        kept = [n for n in range(len(table.columns)) if n != features]
        guessed = None
        if not scored and features is None and named_text(table) is None:
            opinions = matching(table, table.reading.opinion_column)
            guessed = guess_text(table, {find_id(table), *opinions})
        also = [n for n in kept if n != guessed]
        self.rows = Collection(table, also, "named" if scored else "required")
        self.ids, self.kept = self.rows.ids, kept
        first = self.rows.text_column if features is None else features
        contents = [] if first is None else list(self.rows.contents())
        self.questions = [self._question(first, contents)]
        self.questions += (self._question(n, self.rows.cells(n)) for n in columns[1:])
        for n, title in zip(range(len(self.questions)), titles, strict=False):
            self.questions[n] = replace(self.questions[n], title=title)

    def __len__(self) -> int:
        return len(self.ids)

    def _question(self, column: int | None, cells: Sequence[str]) -> Question:
        none = [""] * len(self)
        if column is None:
            return Question("text", self.table.path.stem, None, none, none)
        about = self.table.columns[column]
        usual = any(names.plain(about.name) in tier for tier in names.TEXT + names.FEATURES)
        title = about.label or (self.table.path.stem if usual else about.name)
        contents = [answer_of(cell, about) for cell in cells]
        texts = none if self.rows.text_column is None else cells
        return Question(about.name, " ".join(title.split()), column, contents, texts)

    def grouping(self, name: str) -> tuple[Grouping, Integers]:
        """A --by column's groups, and each respondent's."""
        column = self.table.named([name], "--by") or 0
        about, cells = self.table.columns[column], self.rows.cells(column)
        keys = {cell: code_key(answer_of(cell, about)) for cell in dict.fromkeys(cells)}
        spelt = {key: cell.strip() for cell, key in reversed(keys.items()) if key not in _NO_GROUP}
        order = sorted(spelt, key=natural)
        if not 0 < len(order) <= MOST_GROUPS:
            cause = f"{self.table.describe([column])} has {len(order):,} values"
            raise self.table.problem(f"{cause}, and --by takes 1 to {MOST_GROUPS} groups")
        positions = {key: n for n, key in enumerate(order)}
        labels = tuple(about.value_labels.get(spelt[key], spelt[key]) for key in order)
        groups = np.array([positions.get(keys[cell], NONE) for cell in cells], np.int32)
        return Grouping(about.name, labels), groups
