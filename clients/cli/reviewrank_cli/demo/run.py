"""Both jobs, through the server, on the synthetic samples."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from reviewrank import (
    Client,
    CodeFrame,
    Costs,
    InspectionJob,
    Net,
    PlannedReview,
    RankedInspection,
    ReviewJob,
    Rules,
    SampleDesign,
    SampleReview,
    Scores,
)
from reviewrank.values.arrays import YES, Integers
from reviewrank_cli.connection import Server
from reviewrank_cli.demo import files, terminal
from reviewrank_cli.demo.matter import Document, synthetic_matter
from reviewrank_cli.demo.survey import FRAME, Answer, synthetic_survey
from reviewrank_cli.progress import note
from reviewrank_cli.report.coding import coding_part
from reviewrank_cli.report.page import Part, page
from reviewrank_cli.report.review import review_part
from reviewrank_cli.report.sample import sample_part
from reviewrank_service.replay.review import carry_out

SEED = 0
REVIEW_EXAMPLES, DOCUMENTS = 500, 2000
CODING_EXAMPLES, ANSWERS = 200, 1000


def run_demo(out: Path | None, server: Server) -> None:
    folder = files.choose_folder(out)
    documents = synthetic_matter(REVIEW_EXAMPLES + DOCUMENTS, SEED)
    matter = documents[:REVIEW_EXAMPLES], documents[REVIEW_EXAMPLES:]
    answers = synthetic_survey(CODING_EXAMPLES + ANSWERS, SEED)
    survey = [row for row in answers[:CODING_EXAMPLES] if row.text], answers[CODING_EXAMPLES:]

    note("Starting. The first run after installing also compiles, which takes a while.")
    with server.connect() as client:
        click.secho("All the data below is synthetic: a program made it up.", bold=True)
        parts = [*_review(client, *matter), _code(client, *survey)]
    report = page("Demo: a matter and a survey", parts, synthetic=True)
    files.write_folder(folder, files.matter_tables(*matter) | files.survey_tables(*survey), report)
    click.echo(
        f"\nThe report is {click.format_filename(folder / 'report.html')}\n"
        "The synthetic sample is beside it. Try:\n"
        f"  cd {shlex.quote(click.format_filename(folder))}\n"
        "  reviewrank review matter/collection.csv --examples matter/examples.csv --costs cs1 "
        "--out plan.csv\n"
        "  reviewrank code survey/answers.csv --examples survey/examples.csv --out coded.csv\n"
        "  reviewrank simulate matter/truth.csv"
    )


def _review(
    client: Client, examples: Sequence[Document], collection: Sequence[Document]
) -> tuple[Part, Part]:
    seed, texts = ([document.text for document in rows] for rows in (examples, collection))
    job = ReviewJob(
        costs=Costs.preset("cs1"),
        families=np.array([document.family for document in collection]),
        rules=Rules(forced_review=np.array(["smoke" in text for text in texts])),
        budget_curve=True,
    )
    model = client.train(seed, _labels(examples), task="review")
    analysis = client.analyze(texts, model, review=job)
    assert analysis.plan is not None
    planned = PlannedReview(analysis.plan, analysis.priors, analysis.manifest)
    terminal.show_review(collection, analysis.scores, planned)
    ids = [document.id for document in collection]
    return (
        review_part(planned, job, model.card, ids),
        _validate(client, analysis.scores, job, _labels(collection)),
    )


def _labels(documents: Sequence[Document]) -> Integers:
    return np.array([(row.responsive, row.privileged) for row in documents], np.int8)


def _validate(client: Client, scores: Scores, job: ReviewJob, truth: Integers) -> Part:
    """Carries the plan out with the generator as reviewer, then samples what was decided."""
    job = replace(job, budget_curve=False)
    plan = carry_out(lambda job: client.plan_review(scores, job).plan, job, truth == YES)
    design = SampleDesign(plan.decisions, sizes=(100, 50, 600), seed=SEED)
    rows = client.draw_sample(design).rows
    evidence = client.evaluate_sample(SampleReview(plan.decisions, rows, *truth[rows].T))
    preface = "The plan above was carried out, with the generator's labels as the reviewer."
    return sample_part(evidence, SEED, preface=preface)


def _code(client: Client, examples: Sequence[Answer], answers: Sequence[Answer]) -> Part:
    wording = {code.code: code.label for code in FRAME}
    nets = dict.fromkeys(code.net for code in FRAME if code.net)
    frame = CodeFrame(
        tuple(Net(net, tuple(code.code for code in FRAME if code.net == net)) for net in nets),
        tuple(code.code for code in FRAME if code.exclusive),
    )
    job = InspectionJob(
        target=0.95, frame=frame, weights=np.array([answer.weight for answer in answers])
    )
    codes = [[code in example.codes for code in wording] for example in examples]
    model = client.train([example.text for example in examples], codes, labels=list(wording))
    texts = [answer.text for answer in answers]
    analysis = client.analyze(texts, model, inspection=job)
    terminal.show_coding(answers, analysis, job)
    ranked = RankedInspection(analysis.inspection, analysis.priors, analysis.manifest)
    return coding_part(ranked, job, model.card, [answer.id for answer in answers], texts, wording)
