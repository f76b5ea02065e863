"""Both jobs, through the server, on the synthetic samples."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from reviewrank import Client, InspectionJob, ReviewJob
from reviewrank.values.documents import Strings
from reviewrank.values.review_round import PrivilegeScreen, ReviewBrief, ReviewRoundRequest
from reviewrank.values.rounds import Fields, RoundCollection, RoundOptions
from reviewrank.values.study import StudyJob
from reviewrank.workflows.review import Review
from reviewrank_cli.connection import Server
from reviewrank_cli.demo import files, terminal
from reviewrank_cli.demo.matter import ATTORNEYS, REQUEST, Document, synthetic_matter
from reviewrank_cli.demo.study import study_tables
from reviewrank_cli.demo.survey import FRAME, Answer, survey_frame, synthetic_survey
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.coding.survey import Question
from reviewrank_cli.progress import note
from reviewrank_cli.report.coding import method_part, question_parts
from reviewrank_cli.report.page import Part, page
from reviewrank_cli.report.review import proof_parts, review_part

SEED = 0
REVIEW_EXAMPLES, DOCUMENTS = 500, 2000
# How far each job has got when it is shown.
FIRST_PRIVILEGE_REVIEWS, FIRST_CODED = 50, 90
CODED_IN_A_ROUND = 30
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
        parts = [*_review(client, matter[1]), *_code(client, survey[1])]
    report = page("Demo: a matter and a survey", parts, synthetic=True)
    tables = files.matter_tables(*matter) | files.survey_tables(*survey) | study_tables(SEED)
    files.write_folder(folder, tables, files.matter_texts(matter[1]) | {"report.html": report})
    click.echo(
        f"\nThe report is {click.format_filename(folder / 'report.html')}\n"
        "The synthetic sample is beside it. Try:\n"
        f"  cd {shlex.quote(click.format_filename(folder))}\n"
        "  reviewrank review matter/collection.csv --request battery --costs cs1 --out plan.csv\n"
        "  reviewrank code survey/answers.csv --frame survey/frame.csv --out coded.csv\n"
        "  reviewrank simulate matter/truth.csv"
    )


def _review(client: Client, collection: Sequence[Document]) -> list[Part]:
    """The plan a few rounds in, and the proof at the end. The generator is the reviewer."""
    texts, *fields = (
        [getattr(document, name) for document in collection]
        for name in ("text", "sender", "recipient", "subject")
    )
    review = Review(
        client,
        ReviewRoundRequest(
            RoundCollection(texts, fields=Fields(*map(Strings.of, fields))),
            brief=ReviewBrief(REQUEST, prove_recall=0.8, screen=PrivilegeScreen(ATTORNEYS)),
            job=ReviewJob(families=np.array([one.family for one in collection]), budget_curve=True),
            options=RoundOptions(seed=SEED, return_scores=True),
        ),
    )
    shown = None
    while (batch := review.next_batch()) is not None:
        review.record(batch, [getattr(collection[row], batch.question) for row in batch.rows])
        plan = review.result().plan
        under_way = plan.counts.privilege_done >= FIRST_PRIVILEGE_REVIEWS
        if shown is None and under_way and plan.totals.evidence != "none":
            shown = review.request, review.result()
            review.request = replace(review.request, job=replace(shown[0].job, budget_curve=False))
    request, result = shown or (review.request, review.result())
    terminal.show_review(collection, result, review.result())
    ids = [document.id for document in collection]
    return [review_part(request, result, ids, {}, "$"), *proof_parts(review.result())]


def _code(client: Client, answers: Sequence[Answer]) -> list[Part]:
    frame, texts = survey_frame(), [answer.text for answer in answers]
    weights = np.array([answer.weight for answer in answers])
    job = InspectionJob(target=0.95, frame=frame.rules(), weights=weights)
    truth = np.array([[code.code in one.codes for code in FRAME] for one in answers])
    study = StudyJob(np.zeros(len(texts), np.int32), typical_answers=3)
    coding = client.start_coding(answers=texts, frame=frame.brief(), job=job, study=study)
    for _ in range(FIRST_CODED // CODED_IN_A_ROUND):
        rows = coding.next_batch(CODED_IN_A_ROUND)
        coding.record(rows, truth[rows])
    options = replace(coding.request.options, return_scores=True)
    result = client.coding_round(replace(coding.request, options=options))
    terminal.show_coding(answers, result, job)
    question = Question("text", "What should the railway do better?", 0, texts, texts)
    coded = CodedAnswers([answer.id for answer in answers], [question], frame.entries, job, result)
    return [*question_parts(coded, titled=True), method_part(coded, titled=False)]
