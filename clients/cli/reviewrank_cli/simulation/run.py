"""From a labelled file to a comparison of methods."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from reviewrank import Client, Costs, InspectionJob, inputs
from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags
from reviewrank.values.coding_round import Code
from reviewrank_cli.arguments import Setup
from reviewrank_cli.connection import Server
from reviewrank_cli.files.coding.frame import Frame, read_frame
from reviewrank_cli.files.errors import FileProblem, listed
from reviewrank_cli.files.inputs.costs import costs_named
from reviewrank_cli.files.labelled import (
    Examples,
    read_coding_examples,
    read_review_examples,
    task_of,
)
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import check_table_path, write_table
from reviewrank_cli.progress import note, progress
from reviewrank_cli.report.page import Part, page
from reviewrank_cli.simulation import coding, review
from reviewrank_cli.simulation.report import costs_part, error_reduction_part
from reviewrank_cli.simulation.tables import Comparison, coding_comparison, review_comparison
from reviewrank_cli.simulation.trial import Trial, default_method

_FEWEST_ROWS = 20


# Replaying the paper's dynamic ranking takes time in the square of the answers.
_MOST_DOCUMENTS, _MOST_ANSWERS = 100_000, 5000
# The samples that the published methods may choose from: shares of the rows, and the most rows.
_REVIEW_SAMPLES = (0.03, 250), (0.06, 500), (0.12, 1000), (0.25, 2000)
_CODING_SAMPLES = (0.1, 200), (0.25, 700)


def run_simulation(path: Path, setup: Setup, reading: Reading, server: Server) -> None:
    outputs = Outputs([path, setup.frame, setup.costs if isinstance(setup.costs, Path) else None])
    outputs.check(setup.out, setup.report)
    check_table_path(setup.out)
    costs = costs_named(setup.costs)
    is_review = (setup.job or task_of(path, reading)) == "review"
    if is_review and (server.encoder or setup.frame):
        raise click.UsageError("--encoder or --frame is for coding, and this file is of a review")
    if setup.request and not is_review:
        raise click.UsageError("--request is for a review, and this file is of a coding")
    with server.connect() as client:
        if is_review:
            design, comparison, part = _review(client, path, setup, reading, costs)
        else:
            design, comparison, part = _coding(client, path, setup, reading, server.encoder)

    with outputs:
        if setup.out:
            figures = {column.name: np.array(column.values) for column in comparison.columns}
            methods = [method.name for method in comparison.methods]
            write_table(outputs, setup.out, {"method": methods, **figures})
        if setup.report:
            outputs.stage(setup.report).write_text(page(path.name, [part]), "utf-8", "replace")
    plot = f"Wrote {setup.report}." if setup.report else "--report FILE.html draws the plot."
    click.echo("\n".join([design, "", comparison.text, "", *comparison.notes, plot]))


def _review(
    client: Client, path: Path, setup: Setup, reading: Reading, costs: Costs
) -> tuple[str, Comparison, Part]:
    labelled = _read_review(path, reading, setup.privilege)
    if not (privilege := setup.privilege):
        labelled.answers[:, 1], costs = NO, replace(costs, review_privileged=0)
    day_one, *sampled = _trials(path, labelled, setup, _MOST_DOCUMENTS, _REVIEW_SAMPLES)
    published = review.with_best_sample(
        client, progress(sampled, "Replaying", "samples"), costs, privilege
    )
    ours = review.default_outcome(
        client, day_one, costs, request=setup.request, seed=setup.seed, privilege=privilege
    )
    outcomes = {default_method(): ours} | {name: run[1] for name, run in published.items()}
    comparison = review_comparison(outcomes, {name: run[0] for name, run in published.items()})
    design = _design(day_one, sampled, "the request" if setup.request else "nothing", setup.seed)
    return design, comparison, costs_part(outcomes, comparison, design)


def _coding(
    client: Client, path: Path, setup: Setup, reading: Reading, encoder: str | None
) -> tuple[str, Comparison, Part]:
    frame = read_frame(setup.frame) if setup.frame else Frame()
    labelled = read_coding_examples(path, reading, frame)
    day_one, *sampled = _trials(path, labelled, setup, _MOST_ANSWERS, _CODING_SAMPLES)
    job = InspectionJob(average=setup.average, beta=setup.beta)
    # First, as it may refuse the size.
    size, published = coding.with_best_sample(
        client, progress(sampled, "Replaying", "samples"), job
    )
    described = {code.name: code for code in frame.brief()}
    codes = [described.get(name, Code(name)) for name in labelled.labels]
    ours = coding.default_curve(client, day_one, job, frame=codes, encoder=encoder, seed=setup.seed)
    curves = {default_method(): ours} | published
    comparison = coding_comparison(curves, f"{job.average} F{job.beta:g}", size)
    start = "the frame" if setup.frame else "the codes' names"
    design = _design(day_one, sampled, start, setup.seed)
    return design, comparison, error_reduction_part(curves, comparison, design)


def _design(day_one: Trial, sampled: Sequence[Trial], start: str, seed: int) -> str:
    *others, last = (f"{len(trial.known):,}" for trial in sampled)
    sizes = f"{', '.join(others)} or {last} rows, whichever did best" if others else f"{last} rows"
    return (
        f"Replayed {len(day_one.truth):,} rows with seed {seed}, and the file's labels as the "
        f"reviewer. reviewrank started from {start}.\nThe others started from a random sample of "
        f"{sizes}. Every label counts."
    )


def _read_review(path: Path, reading: Reading, privilege: bool) -> Examples:
    """Reviewers code privilege on responsive documents only, and elsewhere it has no cost."""
    if privilege and (reading.responsive_label is None) != (reading.privileged_label is None):
        raise click.UsageError(
            "a replay needs both --responsive-label and --privileged-label, or --no-privilege"
        )
    labelled = read_review_examples(path, reading)
    responsive, privileged = labelled.answers.T
    open_rows = (responsive == UNKNOWN) | ((responsive != NO) & (privileged == UNKNOWN) & privilege)
    if open_rows.any():
        ids = listed([labelled.ids[row] for row in np.flatnonzero(open_rows)], 5)
        cause = f"a replay needs `responsive` and, where that is yes, `privileged`; {ids} lack one"
        raise FileProblem(path, cause + ". For one question, pass --no-privilege" * privilege)
    if YES not in responsive:
        raise FileProblem(path, "no row is responsive")
    return labelled


def _trials(
    path: Path, labelled: Examples, setup: Setup, most: int, samples: Sequence[tuple[float, int]]
) -> list[Trial]:
    """The same rows each time: first with no examples, then with some of them as a sample."""
    documents = inputs.indexable(labelled.documents)
    filled = np.flatnonzero(_has_content(documents))
    if blanks := len(labelled.ids) - len(filled):
        note(f"Left out {blanks:,} without text, which no method can judge.")
    if len(filled) < _FEWEST_ROWS:
        cause = f"a replay needs {_FEWEST_ROWS} labelled rows, and it has {len(filled)}"
        raise FileProblem(path, cause)
    given = setup.train_size or 0
    if given >= len(filled):
        cause = f"that leaves none of the {len(filled):,} labelled rows to replay"
        raise click.BadParameter(cause, param_hint="--train-size")
    rows = np.random.default_rng(setup.seed).permutation(filled)
    rows = rows[: max(given + (setup.replay_size or most), 0 if given else _FEWEST_ROWS)]
    usual = {min(max(int(share * len(rows)), _FEWEST_ROWS // 2), cap) for share, cap in samples}
    return [
        Trial.of(documents, labelled.answers, rows[:size], np.sort(rows[size:]))
        for size in (0, *([given] if given else sorted(usual)))
    ]


def _has_content(documents: object) -> Flags:
    if isinstance(documents, list):
        return np.array([bool(text.strip()) for text in documents])
    return np.ones(inputs.count(documents), bool)
