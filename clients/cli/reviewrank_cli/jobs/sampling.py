"""Draws a sample from a result's file, and evaluates it when it comes back."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from reviewrank import Client, SampleDesign, SampleReview
from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, Integers
from reviewrank.values.review import DECISIONS, PENDING, PRODUCE
from reviewrank_cli.connection import Server
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.coded_files import read_audit
from reviewrank_cli.files.coding.codes import CodeList, natural, split_codes
from reviewrank_cli.files.coding.judgments import flags_of
from reviewrank_cli.files.errors import FileProblem, listed
from reviewrank_cli.files.inputs.plans import decisions_in
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.judged import read_reviewed_file
from reviewrank_cli.files.review.records import Records
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.cells import Cells
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.jobs.safeguards import refuse_to_lose_work
from reviewrank_cli.progress import note
from reviewrank_cli.report.findings import standing_answers
from reviewrank_cli.wording import CODING_MEASURES, REVIEW_MEASURES


def _column(table: Table, name: str) -> int | None:
    return table.usual([frozenset({name})])


class Result:
    """A plan, or coded answers, as a population to draw from."""

    def __init__(self, path: Path, question: str | None = None) -> None:
        table = Table(path, Reading(text_column=(question,) if question else ()))
        decision, provisional, status = (
            _column(table, names.plain(f"{question or ''}{name}"))
            for name in ("decision", "provisional", "status")
        )
        own = [frozenset({names.plain(f"{question}codes")})] if question else names.CODES
        self.codes = table.usual(own) if decision is None else None
        outcome = next((n for n in (provisional, decision, self.codes) if n is not None), None)
        if outcome is None:
            cause = f"neither `decision` nor `codes` is among {table.describe()}"
            raise table.problem(f"{cause}; of several questions, pick one with --question")
        self.rows = Collection(table, (outcome, decision, status), "named")
        cells = self.rows.cells(outcome)
        if decision is None:
            statuses = [""] * len(cells) if status is None else self.rows.cells(status)
            self.strata: Integers = -np.array([cell == "blank" for cell in statuses], np.int8)
        else:
            self.strata = decisions_in(self.rows, outcome, DECISIONS[:PENDING])
            if pending := self.rows.cells(decision).count("pending"):
                note(f"{path}: {pending:,} pending documents count as their provisional class")
        content = "\0".join([*self.rows.ids, *cells]).encode(errors="replace")
        self.digest = hashlib.sha256(content).hexdigest()[:12]


@dataclass(frozen=True)
class Design:
    """It travels in the sample's own file, so that the draw can be repeated and checked."""

    seed: int
    size: int
    withheld: int

    def stamp(self, result: Result) -> str:
        return f"seed {self.seed} size {self.size} withheld {self.withheld} of {result.digest}"

    @classmethod
    def stamped_on(cls, path: Path, result: Result) -> "Design":
        table = Table(path, Reading())
        column = _column(table, "sample")
        stamp = "".join([] if column is None else table.sampled(column)[:1])
        if not (found := re.fullmatch(r"seed (\d+) size (\d+) withheld (\d+) of \w+", stamp)):
            raise table.problem("it lacks the column `sample`, as `sample draw` wrote it")
        design = cls(*map(int, found.groups()))
        if design.stamp(result) != stamp:
            raise table.problem(f"it was drawn from another result than {result.rows.table.path}")
        return design

    def draw(self, client: Client, result: Result) -> Integers:
        sizes = (self.size, self.size, self.withheld) if result.codes is None else (self.size,)
        return client.draw_sample(SampleDesign(result.strata, sizes=sizes, seed=self.seed)).rows


def run_draw(path: Path, question: str | None, out: Path, design: Design, server: Server) -> None:
    outputs = Outputs([path])
    outputs.check(out)
    refuse_to_lose_work(out)
    result = Result(path, question)
    with server.connect() as client:
        rows = design.draw(client, result).tolist()
    empty = [""] * len(rows)
    table: dict[str, Cells] = {"id": [result.rows.ids[row] for row in rows]}
    if result.rows.text_column is not None:
        texts = dict(zip(sorted(rows), result.rows.contents(rows), strict=True))
        table["text"] = [texts[row] for row in rows]
    sheets = {}
    if result.codes is None:
        table |= {"responsive": empty, "privileged": empty}
        task = "say of each document whether it is responsive and, if so, whether it is privileged"
    else:
        table |= {"codes": empty, "checked": empty}
        task = "code each answer, or type x under `checked` if no code applies"
        sheets["frame"] = {"code": _assigned(result)[0].names}
    table["sample"] = [design.stamp(result)] * len(rows)
    with outputs:
        write_table(outputs, out, table, for_editing=True, other_sheets=sheets)
    click.echo(
        f"Wrote {out}: {len(rows):,} of {len(result.rows):,} rows.\n"
        f"Next: {task}; then run `reviewrank sample evaluate`."
    )


def _assigned(result: Result) -> tuple[CodeList, list[list[int]]]:
    assert result.codes is not None
    cells = list(map(split_codes, result.rows.cells(result.codes)))
    codes = CodeList(sorted({code for cell in cells for code in cell}, key=natural))
    return codes, [[codes.find(code) or 0 for code in cell] for cell in cells]


def run_evaluation(
    path: Path,
    question: str | None,
    samples: Sequence[Path],
    out: Path | None,
    report: Path | None,
    confidence: float,
    server: Server,
) -> None:
    outputs = Outputs([path, *samples])
    outputs.check(out, report)
    result = Result(path, question)
    design = Design.stamped_on(samples[0], result)
    codes: Sequence[str] = ()
    with server.connect() as client:
        rows = design.draw(client, result)
        if result.codes is None:
            review = _reviewed_sample(result, rows, samples)
        else:
            review, codes = _audited_sample(result, rows, samples)
        evidence = client.evaluate_sample(replace(review, confidence=confidence))

    meanings = REVIEW_MEASURES if result.codes is None else CODING_MEASURES
    measures = {name: found for name in meanings if (found := getattr(evidence, name))}
    with outputs:
        if out:
            by_code = zip((f"f1 of {code}" for code in codes), evidence.code_f1, strict=True)
            every = measures | dict(by_code)
            table: dict[str, Cells] = {"measure": list(every)}
            for part in ("value", "lower", "upper"):
                table[part] = np.array([getattr(estimate, part) for estimate in every.values()])
            table["confidence"] = np.full(len(every), confidence)
            table["sample"] = [design.stamp(result)] * len(every)
            write_table(outputs, out, table)
        if report:
            from reviewrank_cli.report.sample import sample_page

            page = sample_page(path.name, evidence, design.seed, codes)
            outputs.stage(report).write_text(page, "utf-8", "replace")
    click.echo(
        f"From a random sample of {len(rows):,} alone, with {100 * confidence:g}% intervals:"
    )
    for name, found in measures.items():
        interval = f"({found.lower:.1%} to {found.upper:.1%})"
        click.echo(
            f"  {name.replace('_', ' '):17}{found.value:>7.1%} {interval:20}{meanings[name]}"
        )


def read_reviews(paths: Sequence[Path], ids: Sequence[str]) -> Integers:
    """Documents by (responsive, privileged), as the answers stand."""
    files = (read_reviewed_file(Table(path, Reading()), ids) for path in paths)
    return standing_answers(Records(list(filter(None, files))).judgments, len(ids))


def _reviewed_sample(result: Result, rows: Integers, samples: Sequence[Path]) -> SampleReview:
    responsive, privileged = answers = read_reviews(samples, result.rows.ids)[rows].T
    undecided = rows[(answers == UNDECIDED).any(axis=0)]
    _refuse_gaps(
        result, undecided, samples, "one yes or no, and are undecided or answered both ways"
    )
    _refuse_gaps(result, rows[responsive == UNKNOWN], samples, "an answer under `responsive`")
    if (privileged == UNKNOWN).all():  # A review of one question.
        return SampleReview(result.strata, rows, responsive)
    # Reviewers code privilege on responsive documents only.
    privileged = np.where((responsive == NO) & (privileged == UNKNOWN), NO, privileged)
    unanswered = rows[(privileged == UNKNOWN) & (result.strata[rows] == PRODUCE)]
    _refuse_gaps(result, unanswered, samples, "an answer under `privileged`")
    return SampleReview(result.strata, rows, responsive, privileged)


def _audited_sample(
    result: Result, rows: Integers, samples: Sequence[Path]
) -> tuple[SampleReview, list[str]]:
    codes, assigned = _assigned(result)
    correct = read_audit(samples, result.rows.ids, codes)
    unanswered = rows[~np.isin(rows, list(correct))]
    _refuse_gaps(result, unanswered, samples, "codes, or an x under `checked`")
    review = SampleReview(
        result.strata,
        rows,
        assigned_codes=flags_of([assigned[row] for row in rows.tolist()], len(codes.names)),
        correct_codes=flags_of([correct[row] for row in rows.tolist()], len(codes.names)),
    )
    return review, codes.names


def _refuse_gaps(result: Result, unanswered: Integers, samples: Sequence[Path], need: str) -> None:
    """Those left out could be the hard ones, so part of a sample is no random sample."""
    if len(unanswered):
        ids = [result.rows.ids[row] for row in unanswered]
        raise FileProblem(
            samples[0], f"the whole sample must be answered: {listed(ids)} need {need}"
        )
