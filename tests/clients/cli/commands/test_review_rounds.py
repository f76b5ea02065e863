"""The command line carries a round: the same input gives the workflow's result, and all of it."""

import re
from pathlib import Path

import numpy as np
import pytest

from reviewrank import Costs
from reviewrank.values.review import DECISIONS, REVIEWS
from reviewrank_cli.demo.matter import REQUEST, synthetic_matter
from tests.clients.cli.commands.helpers import by_id, load, save
from tests.clients.cli.report.pages import Page

MAIL = {document.id: document for document in synthetic_matter(300, seed=3)}
REVIEW = ["review", "mail.csv", "--request", REQUEST, "--costs", "cs1", "--out", "plan.csv"]
OWN = "review own.csv --costs cs1 --out plan.csv"
ADVICE = (
    "Our counsel advises that the recall notice must go to the regulator within ten days, "
    "and that our exposure under the warranty in three countries is a serious one. "
    "She asks that nobody discuss the separator fault with the supplier until she says so."
)


@pytest.fixture
def mail(run):
    save("mail.csv", [{"id": key, "text": document.text} for key, document in MAIL.items()])


def own(*rows):
    """Rows of id, text and the chance of being responsive. None looks privileged."""
    names = "id", "text", "p_responsive", "p_privileged"
    save("own.csv", [dict(zip(names, (*row, 0.0001), strict=True)) for row in rows])


def answers(name, *rows, columns=()):
    names = "id", "responsive", "privileged", *columns
    save(name, [dict(zip(names, row, strict=True)) for row in rows])


def to_the_end(run, options, asked_in):
    """Answers what `asked_in` asks, and passes back nothing but ids and answers."""
    said, reviewed = {}, []
    for _ in range(60):
        output = run([*REVIEW, *options, *reviewed])
        assert not re.search(r"\bnan\b|not known", output)
        if not (asked := [row for row in load(asked_in) if row["review"]]):
            return output, said
        for row in asked:
            answer = said.setdefault(row["id"], {"responsive": "", "privileged": ""})
            assert answer[row["review"]] == ""
            answer[row["review"]] = int(getattr(MAIL[row["id"]], row["review"]))
        save("done.csv", [{"id": key, **answer} for key, answer in said.items()])
        reviewed = ["--reviewed", "done.csv"]
    raise AssertionError("the review does not end")


@pytest.mark.parametrize("asked_in", ["plan.csv", "queue.csv"])
def test_from_a_request_alone_either_loop_ends_with_a_proof(run, mail, asked_in):
    options = ["--prove-recall", "0.8", "--queue", "queue.csv", "--seed", "5"]
    output, said = to_the_end(run, options, asked_in)
    assert "The review is over" in output and "recall PASSED" in output
    assert "pending" not in {row["decision"] for row in load("plan.csv")}
    found = sum(answer["responsive"] == 1 for answer in said.values())
    assert found >= 0.75 * sum(document.responsive for document in MAIL.values())
    assert len(said) < len(MAIL)


def test_one_question_asks_and_logs_no_privilege(run, mail):
    output, said = to_the_end(run, ["--no-privilege", "--report", "page.html"], "plan.csv")
    assert {answer["privileged"] for answer in said.values()} == {""}
    assert {row["decision"] for row in load("plan.csv")} == {"produce", "withhold"}
    for text in (output, Page(Path("page.html").read_text("utf-8")).text):
        assert "privileged" not in text.partition("made from")[0].lower()


def test_before_any_review_no_figure_is_claimed(run, mail):
    options = ["--prove-recall", "0.8", "--report", "page.html", "--queue", "queue.csv"]
    for text in (run([*REVIEW, *options]), Page(Path("page.html").read_text("utf-8")).text):
        assert "no evidence yet" in text and "sample has not begun" in text
        assert not re.search(r"\bnan\b|should find|a recall of \d+\.", text)
    queue = load("queue.csv")
    assert {row["round"] for row in queue} == {"1"}
    assert all(row["excerpt"] in " ".join(MAIL[row["id"]].text.split()) for row in queue)
    assert any(row["excerpt"] for row in queue)


def test_the_plan_is_the_python_workflows(run, mail, client):
    ids, texts = list(MAIL), [document.text for document in MAIL.values()]
    review = client.start_review(
        documents=texts, costs=Costs.preset("cs1"), request=REQUEST, seed=7
    )
    Path("done").mkdir()
    for number in range(4):
        batch = review.next_batch()
        truth = [int(getattr(MAIL[ids[row]], batch.question)) for row in batch.rows]
        review.record(batch, truth)
        rows = zip(batch.rows, truth, strict=True)
        save(f"done/{number}.csv", [{"id": ids[row], batch.question: n} for row, n in rows])
    run([*REVIEW, "--seed", "7", "--reviewed", "done", "--queue", "queue.csv"])
    plan, written = review.result().plan, load("plan.csv")
    assert [row["decision"] for row in written] == [DECISIONS[n] for n in plan.decisions]
    assert [row["review"] for row in written] == [REVIEWS[n] for n in plan.next_reviews]
    assert {written[row]["review"] for row in plan.batch} == {plan.batch_question}
    handed_out = [row["id"] for row in load("queue.csv")]
    assert handed_out[: len(plan.batch)] == [ids[row] for row in plan.batch]
    savings = [float(row["expected_saving"] or "nan") for row in written]
    np.testing.assert_allclose(savings, plan.expected_savings, rtol=1e-5)


def test_the_summary_counts_what_goes_out_unread(run):
    rows = [{"id": n, "p_responsive": 1, "p_privileged": 0.005} for n in range(101)]
    save("own.csv", rows)
    answers("done.csv", (0, "yes", "no"))
    output = run(f"{OWN} --reviewed done.csv --report page.html --currency $ --matter-name Roe")
    page = Page(Path("page.html").read_text("utf-8")).text
    for text in (output, page):
        assert (
            "100 of the 101 to produce go out unread" in text
            and "expects 0.5 of those to be privileged" in text
        )
        assert "$306" in text
    assert "Roe" in page and "EMQ" not in page


def test_an_overturn_stands_and_a_conflict_waits_for_a_later_answer(run):
    own(("a", "one", 1), ("b", "two", 1))
    answers("done/1.csv", ("a", "yes", "no", 1), ("b", "yes", "no", 1), columns=["round"])
    answers("done/2.csv", ("a", "", "yes", 2), ("b", "", "yes", 1), columns=["round"])
    line = f"{OWN} --reviewed done --findings findings.csv --queue queue.csv"
    assert "Settle 1 undecided document" in run(line)
    assert [(row["decision"], row["privileged"]) for row in load("plan.csv")] == [
        *(("log", "yes"), ("pending", "undecided"))
    ]
    conflict, overturn = load("findings.csv")
    assert (conflict["finding"], conflict["id"], overturn["finding"]) == (
        "conflict",
        "b",
        "overturn",
    )
    assert overturn["detail"] == "privileged: no (done/1.csv, row 2), then yes (done/2.csv, row 2)"
    save("done/3.csv", [row | {"privileged": "no"} for row in load("queue.csv")])
    assert "The review is over" in run(line)
    assert by_id("plan.csv")["b"]["decision"] == "produce"


def test_the_screen_and_quoted_privilege_hold_documents_back(run):
    own(
        ("advice", ADVICE, 1),
        ("quote", f"See below, and do keep it to yourself.\n{ADVICE}", 1),
        ("named", "From: Roe, Jane\nThe tests are late.", 1),
        ("term", "This is work product.", 1),
        ("plain", "The tests are done.", 1),
        ("copy", "The tests are done.", 1),
    )
    Path("attorneys.txt").write_text("Jane Roe\n")
    answers("done.csv", ("advice", "yes", "yes"), ("plain", "yes", "no"))
    line = [*OWN.split(), "--reviewed", "done.csv", "--attorneys", "attorneys.txt"]
    run([*line, "--privilege-term", "work prod*"])
    plan = by_id("plan.csv")
    assert {key: row["reason"] for key, row in plan.items() if row["review"]} == {
        "quote": "privileged text",
        "named": "privilege screen",
        "term": "privilege screen",
    }
    assert (plan["copy"]["decision"], plan["copy"]["copy_of"]) == ("produce", "plain")
    why = run("explain plan.csv quote named")
    assert "See 'advice'" in why and "Jane Roe" in why
    assert "not in the collection: 'other'" in run("explain plan.csv other", fails=True)
    run([*line, "--no-spread-privilege"])
    assert by_id("plan.csv")["quote"]["decision"] == "produce"


def test_like_documents_that_were_coded_differently_are_listed(run):
    own(("a", ADVICE, 1), ("b", f"{ADVICE} Thanks.", 1))
    answers("done.csv", ("a", "yes", "yes"), ("b", "yes", "no"))
    assert "near-duplicates that" in run(f"{OWN} --reviewed done.csv --findings findings.csv")
    assert [(row["id"], row["other_id"]) for row in load("findings.csv")] == [("a", "b")]


def test_what_has_gone_out_stays_and_is_listed_for_clawback(run):
    own(("a", "one", 1), ("b", "two", 0), ("c", "three", 1))
    run("review own.csv --costs cs1 --out first.csv")
    save("later.csv", [{"id": "d", "text": "four", "p_responsive": 0, "p_privileged": 0}])
    answers("done.csv", ("a", "", "yes"), ("b", "yes", "no"))
    line = "review own.csv later.csv --costs cs1 --reviewed done.csv --out plan.csv"
    output = run(f"{line} --released first.csv --report page.html --overlay overlay.dat")
    columns = "decision", "changed_from", "changed_by", "clawback"
    assert [tuple(map(row.get, columns)) for row in load("plan.csv")] == [
        ("produce", "", "", "reviewed"),
        ("produce", "withhold", "judgment", ""),
        ("produce", "", "", ""),
        ("withhold", "", "new document", ""),
    ]
    assert "now looking privileged: 'a'" in output and "1  withhold to produce: judgment" in output
    page = Page(Path("page.html").read_text("utf-8")).text
    assert "a a reviewer has since found it privileged" in page
    assert "Not responsive Produce Judgment 1" in page
    assert (
        "withh"
        not in Path("overlay.dat").read_text("utf-8") + page.partition("made from")[0].lower()
    )
    assert "the same" in run("rerun plan.csv.manifest.json")

    run(f"{line} --previous first.csv")
    assert by_id("plan.csv")["a"]["decision"] == "log"
    assert "it is no plan" in run(f"{line} --released done.csv", fails=True)
