"""From a labelled file to a comparison of methods."""

from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from reviewrank import Client, Costs, InspectionJob, inputs
from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags
from reviewrank_cli.connection import Server
from reviewrank_cli.files import names
from reviewrank_cli.files.coding.examples import read_coding_examples
from reviewrank_cli.files.errors import FileProblem, listed
from reviewrank_cli.files.inputs.costs import costs_named
from reviewrank_cli.files.inputs.labelled import Examples
from reviewrank_cli.files.inputs.review_files import read_review_examples
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import check_table_path, write_table
from reviewrank_cli.progress import note, progress
from reviewrank_cli.report.page import Part, page
from reviewrank_cli.simulation.coding import PublishedCoder, default_curve
from reviewrank_cli.simulation.report import costs_part, error_reduction_part
from reviewrank_cli.simulation.review import default_outcome, published_outcomes, published_scores
from reviewrank_cli.simulation.setup import Setup
from reviewrank_cli.simulation.tables import Comparison, coding_comparison, review_comparison
from reviewrank_cli.simulation.trial import Trial, default_method

_FEWEST_ROWS = 20


@dataclass(frozen=True)
class Sizes:
    """What is used unless the user says otherwise."""

    share_of_examples: float
    most_examples: int
    most_replayed: int


_REVIEW = Sizes(0.3, 2000, 100_000)
# Replaying the paper's dynamic ranking takes time in the square of the answers.
_CODING = Sizes(0.5, 700, 5000)


def run_simulation(path: Path, setup: Setup, reading: Reading, server: Server) -> None:
    outputs = Outputs([path, setup.costs if isinstance(setup.costs, Path) else None])
    outputs.check(setup.out, setup.report)
    check_table_path(setup.out)
    costs = costs_named(setup.costs)
    is_review = setup.job == "review" if setup.job else _has_review_labels(path, reading)
    if is_review:
        if server.encoder:
            raise click.UsageError("--encoder is for coding, and this file is of a review")
        trial = _split(path, _read_review(path, reading), setup, _REVIEW)
    else:
        trial = _split(path, read_coding_examples(path, reading), setup, _CODING)
    design = (
        f"Trained on {len(trial.known):,} rows drawn with seed {setup.seed}, "
        f"and replayed {len(trial.truth):,} others with the file's labels as the reviewer."
    )
    with server.connect() as client:
        if is_review:
            comparison, part = _review(client, trial, costs, design)
        else:
            job = InspectionJob(average=setup.average, beta=setup.beta)
            comparison, part = _coding(client, trial, job, server.encoder, design)

    with outputs:
        if setup.out:
            figures = {column.name: np.array(column.values) for column in comparison.columns}
            methods = [method.name for method in comparison.methods]
            write_table(outputs, setup.out, {"method": methods, **figures})
        if setup.report:
            outputs.stage(setup.report).write_text(page(path.name, [part]), "utf-8", "replace")
    plot = f"Wrote {setup.report}." if setup.report else "--report FILE.html draws the plot."
    click.echo("\n".join([design, "", comparison.text, "", *comparison.notes, plot]))


def _review(client: Client, trial: Trial, costs: Costs, design: str) -> tuple[Comparison, Part]:
    outcomes = {
        default_method(learn): default_outcome(client, trial, costs, learn=learn)
        for learn in progress((True, False), "Replaying", "runs")
    }
    outcomes |= published_outcomes(*published_scores(client, trial), trial.truth, costs)
    comparison = review_comparison(outcomes)
    return comparison, costs_part(outcomes, comparison, design)


def _coding(
    client: Client, trial: Trial, job: InspectionJob, encoder: str | None, design: str
) -> tuple[Comparison, Part]:
    # First, as it may refuse the size.
    published = PublishedCoder.of(client, trial).curves(trial.truth, job)
    curves = {
        default_method(learn): default_curve(client, trial, job, learn, encoder)
        for learn in progress((True, False), "Replaying", "runs")
    } | published
    comparison = coding_comparison(curves, f"{job.average} F{job.beta:g}")
    return comparison, error_reduction_part(curves, comparison, design)


def _has_review_labels(path: Path, reading: Reading) -> bool:
    if reading.responsive_label or reading.privileged_label:
        return True
    return not reading.code_columns and Table(path, reading).usual(names.RESPONSIVE) is not None


def _read_review(path: Path, reading: Reading) -> Examples:
    """Reviewers code privilege on responsive documents only, and elsewhere it has no cost."""
    if (reading.responsive_label is None) != (reading.privileged_label is None):
        raise click.UsageError("a replay needs both --responsive-label and --privileged-label")
    labelled = read_review_examples(path, reading)
    responsive, privileged = labelled.answers.T
    open_rows = (responsive == UNKNOWN) | ((responsive != NO) & (privileged == UNKNOWN))
    if open_rows.any():
        ids = listed([labelled.ids[row] for row in np.flatnonzero(open_rows)], 5)
        cause = f"a replay needs `responsive` and, where that is yes, `privileged`; {ids} lack one"
        raise FileProblem(path, cause)
    if YES not in responsive:
        raise FileProblem(path, "no row is responsive")
    return labelled


def _split(path: Path, labelled: Examples, setup: Setup, usual: Sizes) -> Trial:
    documents = inputs.indexable(labelled.documents)
    filled = np.flatnonzero(_has_content(documents))
    if blanks := len(labelled.ids) - len(filled):
        note(f"Left out {blanks:,} without text, which no method can judge.")
    if len(filled) < _FEWEST_ROWS:
        cause = f"a replay needs {_FEWEST_ROWS} labelled rows, and it has {len(filled)}"
        raise FileProblem(path, cause)
    size = setup.train_size or min(usual.most_examples, int(usual.share_of_examples * len(filled)))
    if size >= len(filled):
        cause = f"that leaves none of the {len(filled):,} labelled rows to replay"
        raise click.BadParameter(cause, param_hint="--train-size")
    rows = np.random.default_rng(setup.seed).permutation(filled)
    replayed = rows[size:][: setup.replay_size or usual.most_replayed]
    return Trial.of(documents, labelled.answers, rows[:size], replayed)


def _has_content(documents: object) -> Flags:
    if isinstance(documents, list):
        return np.array([bool(text.strip()) for text in documents])
    return np.ones(inputs.count(documents), bool)
