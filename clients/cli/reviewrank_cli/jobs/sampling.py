"""Draws a sample from a result's file, and evaluates it when it comes back."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from reviewrank import Client, SampleDesign, SampleEvidence, SampleReview
from reviewrank.values.arrays import NO, UNKNOWN, Flags, Integers
from reviewrank.values.review import DECISIONS, PENDING, PRODUCE
from reviewrank.values.sampling import Estimate
from reviewrank_cli.connection import Server
from reviewrank_cli.files import names
from reviewrank_cli.files.codes import CodeColumns, CodeList, written_codes
from reviewrank_cli.files.collection import Collection
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.output import Outputs
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.reviewed import read_inspections, read_reviews, refuse_to_lose_work
from reviewrank_cli.files.table import Table
from reviewrank_cli.files.writers import Cells, write_table
from reviewrank_cli.progress import note

REVIEW_MEASURES = {
    "recall": "of responsive documents were produced or logged",
    "precision": "of what was produced or logged is responsive",
    "elusion": "of what was withheld as not responsive is responsive",
    "richness": "of the collection is responsive",
    "leaked_privilege": "of what was produced is privileged",
}
CODING_MEASURES = {
    "f1": "micro F1, over all codes",
    "precision": "of assigned codes are right",
    "recall": "of right codes were assigned",
    "exact_match": "of answers have every code right",
}


def _column(table: Table, name: str) -> int | None:
    return table.usual([frozenset({name})])


class Result:
    """A plan, or coded answers, as a population to draw from."""

    def __init__(self, path: Path) -> None:
        table = Table(path, Reading())
        decision, provisional, status = (
            _column(table, name) for name in ("decision", "provisional", "status")
        )
        self.codes = table.usual(names.CODES) if decision is None else None
        outcome = next((n for n in (provisional, decision, self.codes) if n is not None), None)
        if outcome is None:
            raise table.problem(f"neither `decision` nor `codes` is among {table.describe()}")
        self.rows = Collection(table, (outcome, decision, status), "named")
        cells = self.rows.cells(outcome)
        if decision is None:
            statuses = [""] * len(cells) if status is None else self.rows.cells(status)
            self.strata: Integers = -np.array([cell == "blank" for cell in statuses], np.int8)
        else:
            classes = DECISIONS[:PENDING]
            for cell in set(cells).difference(classes):
                cause = f"{quoted(cell)} is not one of {listed(classes)}"
                raise self.rows.problem(cause, cells.index(cell), outcome)
            self.strata = np.array([classes.index(cell) for cell in cells], np.int8)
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


def run_draw(path: Path, out: Path, design: Design, server: Server) -> None:
    outputs = Outputs([path])
    outputs.check(out)
    refuse_to_lose_work(out)
    result = Result(path)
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
    codes = CodeList()
    written = written_codes(result.rows, CodeColumns((result.codes,)))
    return codes, codes.positions(result.rows, written)


def run_evaluation(
    path: Path, samples: Sequence[Path], out: Path | None, confidence: float, server: Server
) -> None:
    outputs = Outputs([path, *samples])
    outputs.check(out)
    result = Result(path)
    design = Design.stamped_on(samples[0], result)
    ids = result.rows.ids

    def require(answered: Flags, what: str) -> None:
        # Those left out could be the hard ones, so a part of a sample is no random sample.
        if missing := [ids[row] for row in rows[~answered]]:
            raise FileProblem(samples[0], f"every row needs {what}; {listed(missing)} have none")

    with server.connect() as client:
        rows = design.draw(client, result)
        if result.codes is None:
            responsive, privileged = read_reviews(samples, Reading(), ids)[rows].T
            require(responsive != UNKNOWN, "an answer under `responsive`")
            # Reviewers code privilege on responsive documents only.
            privileged = np.where((responsive == NO) & (privileged == UNKNOWN), NO, privileged)
            produced = result.strata[rows] == PRODUCE
            require((privileged != UNKNOWN) | ~produced, "an answer under `privileged`")
            review = SampleReview(
                result.strata, rows, responsive, privileged, confidence=confidence
            )
            evidence = client.evaluate_sample(review)
            measures = _measures(evidence, REVIEW_MEASURES)
        else:
            codes, assigned = _assigned(result)
            correct = read_inspections(samples, Reading(), ids, codes, blind=True)
            require(np.isin(rows, list(correct)), "codes, or an x under `checked`")
            review = SampleReview(
                result.strata,
                rows,
                assigned_codes=codes.flags([assigned[row] for row in rows.tolist()]),
                correct_codes=codes.flags([correct[row] for row in rows.tolist()]),
                confidence=confidence,
            )
            evidence = client.evaluate_sample(review)
            measures = _measures(evidence, CODING_MEASURES)

    shown = list(measures)
    if result.codes is not None:
        by_code = zip(codes.names, evidence.code_f1, strict=True)
        measures += [(f"f1 of {code}", estimate, "") for code, estimate in by_code]
    if out:
        table: dict[str, Cells] = {"measure": [name for name, _, _ in measures]}
        for part in ("value", "lower", "upper"):
            table[part] = np.array([getattr(estimate, part) for _, estimate, _ in measures])
        table["confidence"] = np.full(len(measures), confidence)
        table["sample"] = [design.stamp(result)] * len(measures)
        with outputs:
            write_table(outputs, out, table)
    click.echo(f"From a random sample of {len(rows):,} alone, with {confidence:.4g} confidence:")
    for name, estimate, meaning in shown:
        interval = f"({estimate.lower:.1%} to {estimate.upper:.1%})"
        click.echo(f"  {name.replace('_', ' '):17}{estimate.value:>7.1%} {interval:20}{meaning}")


def _measures(
    evidence: SampleEvidence, meanings: dict[str, str]
) -> list[tuple[str, Estimate, str]]:
    return [
        (name, estimate, meaning)
        for name, meaning in meanings.items()
        if (estimate := getattr(evidence, name)) is not None
    ]
