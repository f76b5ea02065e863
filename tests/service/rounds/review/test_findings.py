import numpy as np
import pytest

from reviewrank import ReviewRankError
from reviewrank.values import review
from reviewrank.values.findings import CAUSES
from reviewrank.values.review import LOG, NO_DECISION, PENDING, PRODUCE, WITHHOLD, ReviewJob
from reviewrank.values.review_round import (
    ExplainRequest,
    PrivilegeScreen,
    ReviewBrief,
    ReviewHistory,
    ReviewRoundRequest,
)
from reviewrank.values.rounds import RoundCollection
from tests.service.rounds.review.mail import HARMLESS, judgments, prose, reply, request_for

SCREEN = PrivilegeScreen(("Jane Roe", "Al Boe"))


def test_what_has_gone_out_stays_so_and_what_now_looks_privileged_is_listed(client):
    random = np.random.default_rng(0)
    texts = [prose(random, 50) for _ in range(8)]
    texts[1], texts[2] = reply(random, texts[7]), texts[2] + " Ask Jane Roe."
    posteriors = [
        HARMLESS,
        HARMLESS,
        HARMLESS,
        (0.01, 0.8),
        (0.0, 0.0),
        (0.9, 0.9),
        *[HARMLESS] * 2,
    ]
    job = ReviewJob(released=np.array([PRODUCE] * 6 + [LOG, NO_DECISION]))
    answers = {0: (1, 1), 5: (1, 0), 6: (1, 0), 7: (1, 1)}
    request = request_for(texts, answers, posteriors, job=job, brief=ReviewBrief(screen=SCREEN))
    result = client.review_round(request)
    assert result.plan.decisions.tolist() == [PRODUCE] * 6 + [LOG, LOG]
    assert not len(result.plan.queue) and (result.plan.reasons[:7] == review.RELEASED).all()
    clawback = result.findings.clawback
    assert clawback.rows.tolist() == [0, 3, 1, 2]
    reasons = [review.REASONS[reason] for reason in clawback.reasons]
    assert reasons == ["reviewed", "classifier", "privileged text", "privilege screen"]


def test_each_change_has_its_cause(client):
    random = np.random.default_rng(0)
    texts = [prose(random, 50) for _ in range(9)]
    texts[1], texts[2], texts[3] = texts[0], reply(random, texts[0]), "From: Jane Roe"
    posteriors = [*[HARMLESS] * 5, (0.001, 0.0), *[HARMLESS] * 3]
    before = [PENDING, PENDING, PRODUCE, PRODUCE, WITHHOLD, WITHHOLD, PRODUCE, PRODUCE, NO_DECISION]
    request = request_for(
        texts,
        {0: (1, 1), 7: (0, -1)},
        posteriors,
        job=ReviewJob(families=np.array([-1] * 5 + [0, 0, -1, -1])),
        brief=ReviewBrief(screen=SCREEN),
        history=ReviewHistory(decisions=np.array(before)),
    )
    changes = client.review_round(request).findings.changes
    assert dict(zip(changes.rows, (CAUSES[cause] for cause in changes.causes), strict=True)) == {
        0: "judgment",
        1: "duplicate",
        2: "privilege spread",
        3: "rule",
        4: "model",
        5: "family",
        7: "judgment",
        8: "new document",
    }


def test_a_thread_stays_together_in_the_queue(client):
    random = np.random.default_rng(0)
    texts = [prose(random, 50) for _ in range(8)]
    texts[4] = reply(random, texts[0])
    subjects = ["", "Budget", "Lunch", "Budget", "", "RE: Fw: budget ", "Lunch", "Re: Budget"]
    senders = ["a@x.example"] * 3 + ["z@x.example", "", "b@x.example", "a@x.example", "b@x.example"]
    fields = {
        "subjects": subjects,
        "senders": senders,
        "recipients": [""] * 5 + ["A <a@x.example>", "", ""],
    }
    posteriors = [(0.24 - 0.02 * row, 0.0) for row in range(8)]
    request = request_for(texts, {}, posteriors, fields, brief=ReviewBrief(relations=True))
    result = client.review_round(request)
    assert result.findings.threads.tolist() == [0, 1, -1, -1, 0, 1, -1, 1]
    assert result.plan.queue.tolist() == result.plan.batch.tolist() == [0, 4, 1, 5, 7, 2, 3, 6]


def test_without_fields_a_subject_is_read_from_the_text(client):
    texts = [
        "From: Al\nSubject: Budget\n\nOne",
        "Subject: Lunch\n\nTwo",
        "Subject: RE: budget\n\nThree",
    ]
    result = client.review_round(request_for(texts, brief=ReviewBrief(relations=True)))
    assert result.findings.threads.tolist() == [0, -1, 0]


def test_near_duplicates_that_were_coded_differently_are_listed(client):
    random = np.random.default_rng(0)
    first, second, third = (prose(random, 150) for _ in range(3))
    texts = [first, second, first + " Thanks", "Draft 2: " + second, third, third + " Bye", third]
    answers = {0: (1, 0), 1: (1, 0), 2: (0, -1), 3: (1, 1), 4: (1, 0), 5: (1, 0), 6: (0, -1)}
    result = client.review_round(request_for(texts, answers, brief=ReviewBrief(relations=True)))
    assert result.findings.near_duplicates.tolist() == [0, 1, 0, 1, 4, 4, 4]
    near, exact = result.findings.near_duplicate_conflicts, result.plan.copy_conflicts
    assert np.array(list(vars(near).values())).T.tolist() == [[0, 2, 1], [3, 1, 2]]
    assert np.array(list(vars(exact).values())).T.tolist() == [[4, 6, 1]]


@pytest.fixture(scope="module")
def matter():
    """Texts in which "pipeline" decides responsiveness; the first 80 are judged."""
    random = np.random.default_rng(0)
    texts = [prose(random, 60) + " The pipeline leaks." * (row % 3 == 0) for row in range(120)]
    texts[117] = f"{prose(random, 400)} The pipeline leaks. {prose(random, 300)}"
    texts[118] = f"{prose(random, 400)} Ask Roe, Jane. {prose(random, 300)} The pipeline leaks."
    texts[119] = texts[3] + " Thanks."
    answers = {row: (int(row % 3 == 0), int(row == 3)) for row in range(80)}
    return {"collection": RoundCollection(texts), "judgments": judgments(answers)}


def test_an_explanation_gives_terms_neighbours_and_the_passage(client, matter):
    request = ExplainRequest(
        **matter, brief=ReviewBrief(screen=SCREEN), rows=np.array([119, 117, 118])
    )
    near, long, screened = client.explain(request).explanations
    assert (near.row, near.neighbours[0].row, near.neighbours[0].privileged) == (119, 3, 1)
    assert near.neighbours[0].similarity > 0.9 > near.neighbours[1].similarity
    heaviest = [term for term in near.terms if term.label == "responsive"][:3]
    assert {term.term for term in heaviest} == {"the", "pipeline", "leaks"}
    assert all(term.weight > 0 and term.field == "text" for term in heaviest)
    assert "The pipeline leaks." in long.passage and len(long.passage) < 610
    assert screened.summary.endswith("On the screen: Jane Roe.")


def test_an_explanation_names_the_document_behind_a_rule(client):
    random = np.random.default_rng(0)
    advice = prose(random, 40)
    texts = [advice, f"{prose(random, 500)} {advice} {prose(random, 500)}", "an attachment"]
    request = request_for(texts, {0: (1, 1)}, job=ReviewJob(families=np.array([0, -1, 0])))
    quoting, attached = client.explain(ExplainRequest(**vars(request), rows=[1, 2])).explanations
    assert (quoting.reason, quoting.related_row) == (review.PRIVILEGED_TEXT, 0)
    assert advice[80:120] in quoting.passage
    assert (attached.reason, attached.related_row) == (review.PRIVILEGED_FAMILY, 0)
    with pytest.raises(ReviewRankError, match="rows: row 0 holds 3"):
        client.explain(ExplainRequest(**vars(request), rows=[3]))


def test_features_are_explained_by_their_columns(client):
    rows = np.random.default_rng(0).normal(size=(150, 20))
    rows[149, 7] = 3
    answers = judgments({row: (int(rows[row, 7] > 0.5), 0) for row in range(120)})
    request = ExplainRequest(RoundCollection(rows), answers, rows=[149])
    (explanation,) = client.explain(request).explanations
    assert (explanation.terms[0].field, explanation.terms[0].term) == ("feature", "7")
    assert len(explanation.neighbours) == 5


def test_the_queue_shows_the_passage_that_matters(client, matter):
    job = ReviewJob(rules=review.Rules(forced_review=np.arange(120) == 117))
    result = client.review_round(
        ReviewRoundRequest(**matter, job=job, brief=ReviewBrief(passages=99))
    )
    passages = dict(zip(result.findings.passages.rows, result.findings.passages.texts, strict=True))
    assert passages.keys() == set(result.plan.queue) and "pipeline leaks" in passages[117]
