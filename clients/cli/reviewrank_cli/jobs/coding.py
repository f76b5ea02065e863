"""Codes a survey from files: a call for each frame, then the deliverables."""

from pathlib import Path

import click

from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.arguments import Classifier, CodingFiles, Study
from reviewrank_cli.connection import Server
from reviewrank_cli.files.coding.coded_files import all_codings
from reviewrank_cli.files.coding.codes import code_name
from reviewrank_cli.files.coding.codings import refuse_several
from reviewrank_cli.files.coding.frame import Frame, read_frames
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.coding.weights import read_weights
from reviewrank_cli.files.inputs.posteriors import own_scores, posterior_columns
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.jobs.coding_call import CodingRun
from reviewrank_cli.jobs.coding_files import write_deliverables
from reviewrank_cli.jobs.coding_summary import coding_summary
from reviewrank_cli.jobs.safeguards import checked_outputs
from reviewrank_cli.jobs.scoring import starting_model
from reviewrank_cli.progress import note


def run_coding(
    answers: Path,
    classifier: Classifier,
    wanted: CodingFiles,
    study: Study,
    reading: Reading,
    server: Server,
) -> None:
    tables = wanted.frequencies, wanted.themes, wanted.agreement
    lists = [*wanted.work_list_paths(), wanted.disagreements]
    outputs = checked_outputs(classifier, wanted.out, wanted.report, tables, lists)
    if study.overlap and wanted.coders < 2:
        raise click.UsageError("--overlap needs --coders of 2 or more")
    table = Table(answers, reading)
    own = {} if classifier.examples or classifier.model else _posteriors(table, study)
    survey = Survey(table, scored=bool(own), titles=wanted.title)
    weight, weights = (
        (None, None) if study.unweighted else read_weights(survey, study.weight_column)
    )
    more = {f"question {n}": q.column or 0 for n, q in enumerate(survey.questions[1:], 2)}
    note(survey.rows.describe(more | ({} if weight is None else {"weight": weight})))
    groupings = [survey.grouping(name) for name in study.by]
    asked = [question.name for question in survey.questions]
    frames = read_frames(study.frame, asked) if study.frame else [Frame()] * len(asked)

    with server.connect() as client:
        model = starting_model(client, classifier)
        if model and model.card.labels == REVIEW_LABELS:
            raise click.BadParameter("it is a model for `review`", param_hint="--model")
        scores = own_scores(survey.rows, own) if own else None
        given = client, survey, classifier, study, wanted
        run = CodingRun(*given, server.encoder or "", weights, groupings, model, scores)
        # With no frame, the same number may mean another thing in each question.
        first = [frames.index(f) if f.entries or model else n for n, f in enumerate(frames)]
        codes = {n: frames[n].code_list() for n in first}
        if run.modelled and (len(codes) > 1 or (own and len(asked) > 1)):
            cause = "--model and posteriors fit one frame; code the questions in runs of their own"
            raise click.UsageError(f"{cause}, or give the last wave's result as --examples")
        codes[0].add(map(code_name, run.modelled))
        lists_of_codes = [codes[n] for n in first]
        codings = all_codings(survey, classifier.examples, classifier.reviewed, lists_of_codes)
        if study.single_code:
            refuse_several(codings)
        results = []
        for n in codes:
            questions = [question for question, owner in enumerate(first) if owner == n]
            theirs = [coding for coding in codings if coding.question in questions]
            results.append(run.call(questions, frames[n], codes[n], theirs))

    last_round = max((coding.when.round for coding in codings if coding.reviewed), default=0)
    with outputs:
        write_deliverables(outputs, wanted, survey, results, last_round + 1, weight)
    click.echo(coding_summary(results, wanted))


def _posteriors(table: Table, study: Study) -> dict[str, int]:
    """A survey has variables such as p_age too, so a frame must have one of their codes."""
    columns = posterior_columns(table)
    if columns and study.frame and len(table.reading.text_column) < 2:
        codes = read_frames(study.frame, [*table.reading.text_column, "text"][:1])[0].code_list()
        return columns if any(codes.find(code) is not None for code in columns) else {}
    return {} if study.frame else columns
