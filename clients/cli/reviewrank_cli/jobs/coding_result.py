"""The coded file: a row for each respondent, with the survey's own columns."""

import re
from collections.abc import Sequence
from textwrap import fill

import numpy as np

from reviewrank.values.arrays import NO
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.codings import OFFERED
from reviewrank_cli.files.coding.columns import FLAG_PREFIX
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.formats.grid import Column
from reviewrank_cli.files.writing.cells import Cells, number_cells, ranks, stacked, words
from reviewrank_cli.files.writing.spss_writer import VALUE_LABEL_BYTES, cut_to, variable_names

_NUMBER = re.compile(r"(-?(0|[1-9]\d{0,14})(\.\d+)?)?")
# Columns by which a file that comes back would be taken for something else.
_RESERVED = ("checked", "decision", "provisional", "settles")


class ResultTable:
    """With several questions, each one's columns start with its name: Q1_codes."""

    def __init__(
        self,
        survey: Survey,
        results: Sequence[CodedAnswers],
        binary: bool,
        mentions: bool,
        spss: bool,
    ) -> None:
        self.about: dict[str, Column] = {}
        self.hidden: list[str] = []
        # SPSS's multiple-response sets: a keyword, a name, a label and the variables.
        self._sets: list[tuple[str, str, str, list[str]]] = []
        decided = []
        several, ours = len(survey.questions) > 1, dict[str, Cells]()
        places = [(one, n) for one in results for n in range(len(one.questions))]
        places.sort(key=lambda place: survey.questions.index(place[0].questions[place[1]]))
        for coded, n in places:
            prefix = f"{coded.questions[n].name}_" if several else ""
            table = _codes(coded, n)
            decided.append({"id": survey.ids, "text": coded.questions[n].texts} | table)
            table[OFFERED] = _offered(coded, n)
            self.hidden.append(prefix + OFFERED)
            ours |= {prefix + name: cells for name, cells in table.items()}
            ours |= self._mentions(coded, n, prefix, spss) if mentions else {}
            ours |= self._flags(coded, n, prefix) if binary else {}
        # What the manifest hashes.
        self.decided = stacked(decided)
        start: dict[str, Cells] = {"id": survey.ids}
        if not several:
            start["text"] = survey.questions[0].texts
            self.about["text"] = Column("text", survey.questions[0].title)
        own = self._own_columns(survey, [*start, *ours], spss)
        self.columns = start | own | ours if several else start | ours | own

    def _own_columns(self, survey: Survey, ours: list[str], spss: bool) -> dict[str, Cells]:
        table, taken = survey.table, {*map(names.plain, ours), *_RESERVED}
        columns: dict[str, Cells] = {}
        # What each of the survey's columns is called here.
        self.kept: dict[int, str] = {}
        for n in survey.kept:
            name, is_id = table.names[n], n == survey.rows.id_column
            if (is_id and table.plain_names[n] == "id") or (
                "text" in ours and n == survey.rows.text_column
            ):
                continue
            while names.plain(name) in taken or name in columns:
                name = f"source_{name}"
            cells = survey.rows.cells(n)
            is_text = is_id or any(n == question.column for question in survey.questions)
            columns[name] = cells if is_text else _as_numbers(cells, table.columns[n], spss)
            self.kept[n], self.about[name] = name, table.columns[n]
        for question in survey.questions if "text" not in ours else ():
            self.about[self.kept[question.column or 0]] = Column(question.name, question.title)
        return columns

    def _mentions(self, coded: CodedAnswers, n: int, prefix: str, spss: bool) -> dict[str, Cells]:
        mentions, codes = coded.mentions[coded.rows_of(n)], [e.code for e in coded.entries]
        if spss and not all(re.fullmatch(r"\d{1,15}", code) for code in codes):
            codes = [str(number) for number in range(1, len(codes) + 1)]
        labels = {c: e.short_label or e.code for c, e in zip(codes, coded.entries, strict=True)}
        title, table = coded.questions[n].title, dict[str, Cells]()
        for place in range(max(1, *map(len, mentions))):
            cells = [codes[some[place]] if place < len(some) else "" for some in mentions]
            name = f"{prefix}mention_{place + 1}"
            table[name] = np.array([float(cell or "nan") for cell in cells]) if spss else cells
            self.about[name] = Column(name, f"Mention {place + 1}: {title}", value_labels=labels)
        self._sets.append(("MCGROUP", f"{prefix}mentions", title, list(table)))
        return table

    def _flags(self, coded: CodedAnswers, n: int, prefix: str) -> dict[str, Cells]:
        """A blank is missing, so that a column's mean is a share of those who answered."""
        rows, entries = coded.rows_of(n), coded.entries
        flags = coded.inspection.codes[rows]
        blank = coded.inspection.statuses[rows] == ANSWER_STATUSES.index("blank")
        codes = {FLAG_PREFIX + e.code: (e.short_label, flags[:, c]) for c, e in enumerate(entries)}
        nets = {
            f"net_{net.name}": (
                f"Net: {net.name}",
                flags[:, [net.name in e.nets for e in entries]].any(axis=1),
            )
            for net in coded.job.frame.nets
        }
        table: dict[str, Cells] = {}
        for kind, group in (("codes", codes), ("nets", nets)):
            for name, (label, column) in group.items():
                table[prefix + name] = np.ma.masked_array(column, blank)
                self.about[prefix + name] = Column(name, label)
            members = [prefix + name for name in group]
            self._sets.append(("MDGROUP", prefix + kind, coded.questions[n].title, members))
        return table

    def syntax(self, weight: str | None) -> str:
        """SPSS commands that define the multiple-response sets. A set needs two variables."""
        variables = variable_names(self.columns)
        sets = variable_names(name for _, name, _, _ in self._sets)
        lines = ["* Encoding: UTF-8.", "* Open the data file of the same name, then run this."]
        for keyword, name, title, members in self._sets:
            if len(members) > 1:
                label = cut_to(" ".join(title.split()), VALUE_LABEL_BYTES).replace("'", "''")
                value = " VALUE=1 CATEGORYLABELS=VARLABELS" if keyword == "MDGROUP" else ""
                listing = "VARIABLES=" + " ".join(variables[member] for member in members) + value
                lines += [f"MRSETS /{keyword} NAME=${sets[name]}", f"  LABEL='{label}'"]
                lines.append(fill(f"{listing}.", 100, initial_indent="  ", subsequent_indent="  "))
        if weight and isinstance(self.columns[weight], np.ndarray):
            lines.append(f"WEIGHT BY {variables[weight]}.")
        return "\n".join(lines) + "\n"


def _codes(coded: CodedAnswers, n: int) -> dict[str, Cells]:
    inspection, own = coded.inspection, coded.rows_of(n)
    rows = range(own.start, own.stop)
    twins, statuses = inspection.representatives[own].tolist(), inspection.statuses[own]
    blank, joined = statuses == ANSWER_STATUSES.index("blank"), coded.joined(rows)
    return {
        "codes": joined,
        "rank": ranks(inspection.ranking, len(coded.texts))[own],
        "status": words(ANSWER_STATUSES, statuses),
        "same_as": [
            "" if twin == row or is_blank else coded.id_of(twin)
            for row, twin, is_blank in zip(rows, twins, blank, strict=True)
        ],
        # Shows what a coder changed, if the file comes back whole.
        "suggested": joined,
    }


def _offered(coded: CodedAnswers, n: int) -> list[str]:
    """For a judged answer, the codes that people decided and not the model."""
    table, cells = coded.judged.table, [""] * len(coded.texts)
    decided: dict[int, set[int]] = {}
    for row, values in zip(table.rows.tolist(), table.values, strict=True):
        decided.setdefault(row, set()).update(np.flatnonzero(values >= NO).tolist())
    sources = [
        (e.code, coded.codes.find(e.code), set(map(coded.codes.find, e.formerly)))
        for e in coded.entries
    ]
    unsettled = {*coded.disputes, *coded.result.study.split_rows.tolist()}
    for row, known in decided.items():
        if row < len(cells) and row not in unsettled:
            cells[row] = ";".join(
                c for c, own, old in sources if own in known or (old and old <= known)
            )
    return cells[coded.rows_of(n)]


def _as_numbers(cells: Sequence[str], column: Column, spss: bool) -> Cells:
    """If they all are, and nothing is lost by it."""
    distinct = {*cells, *column.value_labels}
    if not any(cells) or not all(map(_NUMBER.fullmatch, distinct)):
        return cells
    numbers = np.array([float(cell or "nan") for cell in cells])
    return numbers if spss or number_cells(numbers) == list(cells) else cells
