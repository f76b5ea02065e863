"""Codes answers from files."""

from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from reviewrank import InspectionJob, PriorOptions
from reviewrank.values.arrays import NO, YES
from reviewrank_cli.connection import Server
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import listed
from reviewrank_cli.files.inputs.codes import CodeList
from reviewrank_cli.files.inputs.frame import Frame, read_frame
from reviewrank_cli.files.inputs.labelled import Examples, read_coding_examples
from reviewrank_cli.files.inputs.posteriors import own_scores, posterior_columns
from reviewrank_cli.files.inputs.reviewed import read_inspections, refuse_to_lose_work
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import check_table_path, write_table
from reviewrank_cli.jobs.coding_tables import CodingTables
from reviewrank_cli.jobs.requests import Classifier, CodingFiles, Study
from reviewrank_cli.jobs.scoring import Labels, given_model, score, train
from reviewrank_cli.jobs.summaries import coding_summary
from reviewrank_cli.manifest import (
    input_paths,
    model_path,
    record_path,
    warn_of_dropped_answers,
    write_record,
)
from reviewrank_cli.progress import note


@dataclass(frozen=True)
class _CodedByPeople:
    answers: Collection
    classifier: Classifier
    study: Study

    def examples(self, path: Path, codes: CodeList) -> tuple[Examples, Labels]:
        """The examples, and the answers that are known. Both have every code that either uses."""
        table = self.answers.table
        reading = table.reading.for_examples(same_file=path.samefile(table.path))
        examples = read_coding_examples(path, reading, self.answers, codes, self.study.single_code)
        known = self.inspections(codes)
        if added := codes.names[len(examples.labels) :]:
            note(f"New codes, which no example has: {listed(added)}. A --frame catches typos.")
        padded = np.pad(examples.answers, ((0, 0), (0, len(added))), constant_values=NO)
        examples = replace(examples, labels=tuple(codes.names), answers=padded)
        return examples, known.over(examples)

    def inspections(self, codes: CodeList) -> Labels:
        ids, reading = self.answers.ids, self.answers.table.reading.for_reviewed()
        found = read_inspections(self.classifier.reviewed, reading, ids, codes)
        rows = sorted(found)
        several = [ids[row] for row in rows if len(found[row]) > 1]
        if several and self.study.single_code:
            raise click.ClickException(f"despite --single-code, {listed(several)} have several")
        flags = codes.flags([found[row] for row in rows])
        return Labels(np.array(rows, np.int64), flags.astype(np.int8))


def run_coding(
    path: Path,
    classifier: Classifier,
    wanted: CodingFiles,
    study: Study,
    reading: Reading,
    server: Server,
) -> None:
    outputs = Outputs(input_paths())
    paths = wanted.out, wanted.frequencies, *wanted.work_list_paths()
    kept_model = model_path(wanted.out) if classifier.examples else None
    outputs.check(*paths, wanted.report, record_path(wanted.out), kept_model)
    for table_path in paths:
        check_table_path(table_path)
    for work_list in wanted.work_list_paths():
        refuse_to_lose_work(work_list)
    frame = read_frame(study.frame) if study.frame else Frame()

    table = Table(path, reading)
    named = [study.weight_column] if study.weight_column else []
    weight = None if study.unweighted else table.column(named, names.WEIGHT, "--weight-column")
    own = {} if classifier.examples or classifier.model else _own_posteriors(table)
    answers = Collection(table, (weight, *own.values()), "named" if own else "required")
    note(answers.describe({} if weight is None else {"weight": weight}))
    weights = None if weight is None else answers.numbers(weight)

    by_people = _CodedByPeople(answers, classifier, study)
    trained = None
    with server.connect() as client:
        if classifier.examples:
            examples, known = by_people.examples(classifier.examples, frame.code_list())
            training = {"exclusive": study.single_code, "encoder": server.encoder}
            trained = train(client, answers, examples, known, classifier, "coding", **training)
            scores = score(client, answers, trained)
        else:
            if classifier.model:
                scores = score(client, answers, given_model(client, classifier.model))
            else:
                scores = own_scores(answers, own)
            if study.single_code is not None:
                scores = replace(scores, card=replace(scores.card, exclusive=study.single_code))
            known = by_people.inspections(CodeList(scores.card.labels, "the model's codes"))
        job = InspectionJob(
            average=study.average,
            beta=study.beta,
            method=study.method,
            target=study.target,
            coders=wanted.coders,
            inspected_rows=known.rows if len(known.rows) else None,
            inspected_codes=known.answers == YES if len(known.rows) else None,
            frame=frame.rules,
            weights=weights,
        )
        result = client.rank_inspection(scores, job, priors=PriorOptions(classifier.adjust))

    tables = CodingTables(answers, scores.card.labels, frame, result.inspection)
    coded = tables.coded(binary=wanted.binary, weights=weights)
    warn_of_dropped_answers(wanted.out, classifier.reviewed)
    with outputs:
        write_table(outputs, wanted.out, coded)
        if wanted.frequencies:
            write_table(outputs, wanted.frequencies, tables.frequencies(), for_editing=True)
        for coder, work_list in enumerate(wanted.work_list_paths()):
            rows = tables.work_list(coder, wanted.list_size)
            write_table(
                outputs, work_list, rows, for_editing=True, other_sheets=tables.help_sheets()
            )
        if wanted.report:
            from reviewrank_cli.report.coding import coding_page

            texts = () if answers.text_column is None else tables.texts
            page = coding_page(
                path.name, result, job, scores.card, answers.ids, texts, frame.wording
            )
            outputs.stage(wanted.report).write_text(page, "utf-8", "replace")
        write_record(outputs, wanted.out, coded, result.manifest, answers.documents_sha256, trained)
    click.echo(coding_summary(result.inspection, scores.card.labels, job, wanted))


def _own_posteriors(table: Table) -> dict[str, int]:
    if not (columns := posterior_columns(table)):
        raise table.problem(
            "give --examples or --model, or posteriors in a column `p_<code>` for each code; "
            f"it has {table.describe()}"
        )
    return columns
