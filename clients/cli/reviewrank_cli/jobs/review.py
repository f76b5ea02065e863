"""Plans a review from files."""

from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from reviewrank import Budget, PriorOptions, Reviewer, ReviewJob, Rules, Scores
from reviewrank.values.arrays import UNKNOWN, YES, Integers
from reviewrank.values.models import REVIEW_LABELS
from reviewrank_cli.arguments import Classifier, Policy, ReviewFiles
from reviewrank_cli.connection import Server
from reviewrank_cli.files import names
from reviewrank_cli.files.inputs.costs import costs_named
from reviewrank_cli.files.inputs.groups import duplicates_by_hash, duplicates_of, families_of
from reviewrank_cli.files.inputs.posteriors import own_scores, posterior_columns
from reviewrank_cli.files.inputs.review_files import read_review_examples, read_reviews
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.jobs import review_tables
from reviewrank_cli.jobs.review_summary import review_summary
from reviewrank_cli.jobs.safeguards import checked_outputs, warn_of_dropped_answers
from reviewrank_cli.jobs.scoring import Labels, given_model, score, train
from reviewrank_cli.manifest.recording import write_record
from reviewrank_cli.progress import note


@dataclass(frozen=True)
class Metadata:
    """The columns that bear on decisions."""

    family: int | None
    parent: int | None
    duplicates: int | None
    file_hash: int | None
    forced: int | None
    cost_factor: int | None

    @classmethod
    def of(cls, table: Table, policy: Policy) -> "Metadata":
        def column(name: str | None, usual: tuple[frozenset[str], ...], option: str) -> int | None:
            return table.column([name] if name else [], usual, option)

        duplicates = column(
            table.reading.duplicates_column, names.DUPLICATES, "--duplicates-column"
        )
        family = parent = None
        if table.reading.families:
            family = column(table.reading.family_column, names.FAMILY, "--family-column")
            parent = table.usual(names.PARENT)
        return cls(
            family,
            parent,
            duplicates,
            table.usual(names.FILE_HASH, "--duplicates-column") if duplicates is None else None,
            column(table.reading.force_column, names.FORCED, "--force-column"),
            column(table.reading.cost_column, names.COST_FACTOR, "--cost-column"),
        )

    def found(self) -> dict[str, int]:
        return {role.replace("_", " "): n for role, n in vars(self).items() if n is not None}


def run_review(
    path: Path,
    classifier: Classifier,
    wanted: ReviewFiles,
    policy: Policy,
    reading: Reading,
    server: Server,
) -> None:
    tables = wanted.overlay, wanted.privilege_log
    outputs = checked_outputs(classifier, wanted.out, wanted.report, tables, [wanted.queue])
    costs = costs_named(policy.costs)

    table = Table(path, reading)
    metadata = Metadata.of(table, policy)
    own = {} if classifier.examples or classifier.model else _own_posteriors(table)
    also = *metadata.found().values(), *own.values()
    collection = Collection(table, also, "named" if own else "required")
    note(collection.describe(metadata.found()))
    reviews = read_reviews(classifier.reviewed, reading.for_reviewed(), collection.ids, collection)

    trained = None
    with server.connect() as client:
        if classifier.examples:
            examples_reading = reading.for_examples(same_file=classifier.examples[0].samefile(path))
            examples = read_review_examples(classifier.examples[0], examples_reading, collection)
            rows = np.flatnonzero((reviews != UNKNOWN).any(axis=1))
            known = Labels(rows, reviews[rows]).over(examples)
            reviews[known.rows] = known.answers
            trained = train(client, collection, examples, known, classifier, "review")
            scores = score(client, collection, trained)
        elif classifier.model:
            scores = score(client, collection, given_model(client, classifier.model))
        else:
            scores = own_scores(collection, own)
        job = _job(collection, metadata, policy, scores, reviews)
        job = replace(
            job, costs=costs, learning=classifier.learns, budget_curve=bool(wanted.report)
        )
        result = client.plan_review(scores, job, priors=PriorOptions(classifier.adjust))

    plan = review_tables.plan_table(collection, scores, job, result)
    handed_out = review_tables.handed_out(job, result.plan, wanted.queue_size)
    warn_of_dropped_answers(wanted.out, classifier.reviewed)
    with outputs:
        write_table(outputs, wanted.out, plan)
        if wanted.queue:
            queue = review_tables.queue_table(collection, result.plan, handed_out)
            write_table(outputs, wanted.queue, queue, for_editing=True)
        if wanted.overlay:
            write_table(outputs, wanted.overlay, review_tables.overlay_table(collection, plan))
        if wanted.privilege_log:
            log = review_tables.privilege_log_table(collection, plan)
            write_table(outputs, wanted.privilege_log, log, for_editing=True)
        if wanted.report:
            from reviewrank_cli.report.review import review_page

            page = review_page(path.name, result, job, scores.card, collection.ids)
            outputs.stage(wanted.report).write_text(page, "utf-8", "replace")
        write_record(
            outputs, wanted.out, plan, result.manifest, collection.documents_sha256, trained
        )
    click.echo(review_summary(result.plan, wanted, len(handed_out)))


def _own_posteriors(table: Table) -> dict[str, int]:
    columns = posterior_columns(table)
    if not columns.keys() >= set(REVIEW_LABELS):
        raise table.problem(
            "give --examples or --model, or posteriors in the columns `p_responsive` and "
            f"`p_privileged`; it has {table.describe()}"
        )
    return {label: columns[label] for label in REVIEW_LABELS}


def _job(
    collection: Collection, metadata: Metadata, policy: Policy, scores: Scores, reviews: Integers
) -> ReviewJob:
    families = duplicates = forced = factors = None
    if metadata.family is not None or metadata.parent is not None:
        groups, parents = (
            None if n is None else collection.cells(n) for n in (metadata.family, metadata.parent)
        )
        families = families_of(collection.ids, groups, parents)
    if metadata.duplicates is not None:
        duplicates = duplicates_of(collection.cells(metadata.duplicates))
    elif metadata.file_hash is not None:
        duplicates = duplicates_by_hash(collection.cells(metadata.file_hash), scores.fingerprints)
    if metadata.forced is not None:
        forced = collection.answers(metadata.forced) == YES
    if metadata.cost_factor is not None:
        factors = collection.numbers(metadata.cost_factor)
    return ReviewJob(
        method=policy.method,
        responsiveness_first=policy.responsiveness_first,
        responsive=reviews[:, 0],
        privileged=reviews[:, 1],
        responsiveness_reviewer=Reviewer(*policy.responsiveness_reviewer),
        privilege_reviewer=Reviewer(*policy.privilege_reviewer),
        families=families,
        duplicates=duplicates,
        review_cost_factors=factors,
        budget=Budget(policy.budget, policy.max_reviews),
        rules=Rules(forced, policy.review_produced, policy.minimum_recall),
    )
