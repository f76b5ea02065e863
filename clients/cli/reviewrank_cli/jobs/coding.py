"""Codes answers from files."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from reviewrank import InspectionJob, PriorOptions, Scores
from reviewrank.values.arrays import NO, YES
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.arguments import Classifier, CodingFiles, Study
from reviewrank_cli.connection import Server
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import listed
from reviewrank_cli.files.inputs.coded import read_coding_examples, read_inspections
from reviewrank_cli.files.inputs.codes import CodeList
from reviewrank_cli.files.inputs.frame import Frame, read_frame
from reviewrank_cli.files.inputs.labelled import Examples
from reviewrank_cli.files.inputs.posteriors import own_scores, posterior_columns
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.jobs.coding_summary import coding_summary
from reviewrank_cli.jobs.coding_tables import CodingTables
from reviewrank_cli.jobs.safeguards import checked_outputs, warn_of_dropped_answers
from reviewrank_cli.jobs.scoring import Labels, given_model, score, train
from reviewrank_cli.manifest.recording import write_record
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
        added = len(codes.names) - len(examples.labels)
        padded = np.pad(examples.answers, ((0, 0), (0, added)), constant_values=NO)
        examples = replace(examples, labels=tuple(codes.names), answers=padded)
        return examples, known.over(examples)

    def inspections(self, codes: CodeList) -> Labels:
        ids, reading = self.answers.ids, self.answers.table.reading.for_reviewed()
        before = len(codes.names)
        found = read_inspections(self.classifier.reviewed, reading, ids, codes, self.answers)
        if added := codes.names[before:]:
            note(f"New codes, which no example has: {listed(added)}. A --frame catches typos.")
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
    lists = wanted.work_list_paths()
    outputs = checked_outputs(classifier, wanted.out, wanted.report, [wanted.frequencies], lists)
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
            examples, known = by_people.examples(classifier.examples[0], frame.code_list())
            training = {"exclusive": study.single_code, "encoder": server.encoder}
            trained = train(client, answers, examples, known, classifier, "coding", **training)
            scores = score(client, answers, trained)
        else:
            if classifier.model:
                model = given_model(client, classifier.model)
                if model.card.labels == REVIEW_LABELS:
                    raise click.BadParameter("it is a model for `review`", param_hint="--model")
                scores = score(client, answers, model)
            else:
                scores = own_scores(answers, own)
            if study.single_code is not None:
                scores = replace(scores, card=replace(scores.card, exclusive=study.single_code))
            codes = frame.code_list(first=scores.card.labels)
            known = by_people.inspections(codes)
            scores = _with_codes(scores, codes.names)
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

    is_blank = result.inspection.statuses[known.rows] == ANSWER_STATUSES.index("blank")
    if len(blanks := known.rows[is_blank & (known.answers == YES).any(axis=1)]):
        note(f"Blank answers stay without codes: {listed([answers.ids[row] for row in blanks])}.")
    tables = CodingTables(answers, scores.card.labels, frame, result.inspection)
    coded = tables.coded(binary=wanted.binary, weights=weights)
    warn_of_dropped_answers(wanted.out, classifier.reviewed)
    with outputs:
        write_table(outputs, wanted.out, coded)
        if wanted.frequencies:
            write_table(outputs, wanted.frequencies, tables.frequencies(), for_editing=True)
        for coder, work_list in enumerate(lists):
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


def _with_codes(scores: Scores, codes: list[str]) -> Scores:
    """A code that the model lacks is expected about once, on any answer alike."""
    card, added = scores.card, len(codes) - len(scores.card.labels)
    if tuple(codes) == card.labels:
        return scores
    share = 1 / (len(scores.posteriors) + 100)

    def longer(per_code: tuple[Any, ...], value: float) -> tuple[Any, ...]:
        return per_code and per_code + (value,) * added

    prior, counts = card.prior_evidence, card.coding_evidence
    card = replace(
        card,
        labels=tuple(codes),
        training_priors=longer(card.training_priors, share),
        examples=longer(card.examples, max(card.examples, default=0)),
        positives=longer(card.positives, 0),
        prior_evidence=prior
        and replace(prior, examples=longer(prior.examples, max(prior.examples, default=0))),
        coding_evidence=counts
        and replace(
            counts,
            true_positives=longer(counts.true_positives, 0),
            false_positives=longer(counts.false_positives, 0),
            false_negatives=longer(counts.false_negatives, 0),
        ),
    )
    posteriors = np.pad(scores.posteriors, ((0, 0), (0, added)), constant_values=share)
    return replace(scores, posteriors=posteriors, card=card)


def _own_posteriors(table: Table) -> dict[str, int]:
    if not (columns := posterior_columns(table)):
        raise table.problem(
            "give --examples or --model, or posteriors in a column `p_<code>` for each code; "
            f"it has {table.describe()}"
        )
    return columns
