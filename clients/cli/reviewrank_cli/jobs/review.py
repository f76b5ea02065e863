"""A round of a review: files in, one call, files out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from reviewrank import Budget, Client, PriorOptions, Reviewer, ReviewJob, Rules
from reviewrank.values.review_round import (
    PrivilegeScreen,
    ReviewBrief,
    ReviewHistory,
    ReviewRoundRequest,
)
from reviewrank_cli.arguments import Brief, Classifier, Policy, ReviewFiles
from reviewrank_cli.connection import Server
from reviewrank_cli.files.inputs.costs import costs_named
from reviewrank_cli.files.inputs.plans import read_decisions, read_released
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.attorneys import read_attorneys
from reviewrank_cli.files.review.matter import Matter, read_matter
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.jobs.review_summary import review_summary
from reviewrank_cli.jobs.review_tables import ReviewTables
from reviewrank_cli.jobs.safeguards import checked_outputs
from reviewrank_cli.jobs.scoring import round_options, started_from, starting_model
from reviewrank_cli.manifest.recording import write_record
from reviewrank_cli.report.findings import findings_of


def read_review(paths: Sequence[Path], classifier: Classifier, reading: Reading) -> Matter:
    own = not (classifier.examples or classifier.model)
    return read_matter(paths, reading, classifier.examples, classifier.reviewed, posteriors=own)


def review_request(
    client: Client, matter: Matter, classifier: Classifier, brief: Brief, policy: Policy
) -> ReviewRoundRequest:
    """All that bears on a decision, and nothing that depends on which files are to be written."""
    ids, model = matter.collection.ids, starting_model(client, classifier)
    attorneys = tuple(entry for path in brief.attorneys for entry in read_attorneys(path))
    previous = [brief.previous] if brief.previous else brief.released[-1:]
    request = ReviewRoundRequest(
        matter.round_collection(model.card.width if model else 0),
        matter.judgments,
        ReviewBrief(
            brief.request,
            brief.privilege,
            brief.prove_recall,
            PrivilegeScreen(attorneys, brief.privilege_term),
            brief.spread_privilege,
        ),
        matter.job(
            ReviewJob(
                costs=costs_named(policy.costs),
                method=policy.method,
                responsiveness_first=policy.responsiveness_first,
                responsiveness_reviewer=Reviewer(*policy.responsiveness_reviewer),
                privilege_reviewer=Reviewer(*policy.privilege_reviewer),
                budget=Budget(policy.budget, policy.max_reviews),
                rules=Rules(None, policy.review_produced, policy.minimum_recall),
                released=read_released(brief.released, ids) if brief.released else None,
            )
        ),
        round_options(classifier),
        PriorOptions(classifier.adjust),
        matter.opinions,
        ReviewHistory(
            matter.collection.volumes if len(matter.collection.parts) > 1 else None,
            read_decisions(previous[0], ids) if previous else None,
        ),
    )
    return started_from(client, classifier, model, request, matter.collection.parts)


def run_review(
    paths: Sequence[Path],
    classifier: Classifier,
    wanted: ReviewFiles,
    brief: Brief,
    policy: Policy,
    reading: Reading,
    server: Server,
) -> None:
    if wanted.proof and brief.prove_recall is None:
        raise click.UsageError("--proof needs --prove-recall")
    lists = wanted.overlay, wanted.privilege_log, wanted.findings
    outputs = checked_outputs(classifier, wanted.out, wanted.report, lists, [wanted.queue])
    outputs.check(wanted.proof)
    costs_named(policy.costs)  # A slip here should not wait for a large file to be read.
    matter = read_review(paths, classifier, reading)
    with server.connect() as client:
        request = review_request(client, matter, classifier, brief, policy)
        request = _asking_for(wanted, request, len(matter.collection))
        result = client.review_round(request)

    ids = matter.collection.ids
    findings = findings_of(
        result, request.judgments, [*ids, *matter.example_ids], matter.records.origin
    )
    tables = ReviewTables(matter, request, result)
    handed_out = tables.handed_out(wanted.queue_size)
    with outputs:
        write_table(outputs, wanted.out, tables.plan)
        if wanted.queue:
            write_table(outputs, wanted.queue, tables.queue(handed_out), for_editing=True)
        if wanted.overlay:
            write_table(outputs, wanted.overlay, tables.overlay())
        if wanted.privilege_log:
            write_table(outputs, wanted.privilege_log, tables.privilege_log(), for_editing=True)
        if wanted.findings:
            write_table(outputs, wanted.findings, tables.findings(findings), for_editing=True)
        sha256 = matter.collection.documents_sha256
        if wanted.report or wanted.proof:
            from reviewrank_cli.report.page import page
            from reviewrank_cli.report.review import proof_parts, review_part

            title = wanted.matter_name or ", ".join(path.resolve().name for path in paths)
            proof = proof_parts(result, sha256)
            plan = review_part(request, result, ids, findings, wanted.currency)
            for path, parts in ((wanted.report, [plan, *proof]), (wanted.proof, proof)):
                if path:
                    outputs.stage(path).write_text(page(title, parts), "utf-8", "replace")
        write_record(outputs, wanted.out, tables.plan, result.manifest, sha256, result.model)
    click.echo(review_summary(request, result, findings, wanted, len(handed_out)))


def _asking_for(wanted: ReviewFiles, request: ReviewRoundRequest, size: int) -> ReviewRoundRequest:
    return replace(
        request,
        brief=replace(
            request.brief,
            passages=min(wanted.queue_size or size, size) if wanted.queue else 0,
            relations=bool(wanted.queue or wanted.findings or wanted.report),
        ),
        job=replace(request.job, budget_curve=bool(wanted.report)),
        options=replace(request.options, return_scores=True),
    )
