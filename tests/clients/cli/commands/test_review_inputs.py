"""What people said in their files reaches the plan, and nothing goes out against it."""

from email.message import EmailMessage
from pathlib import Path

import pytest

from tests.clients.cli.commands.helpers import by_id, documents, save

REVIEW = "review matter.csv --costs cs1 --out plan.csv --privilege-log log.csv"
HEADER = "id,text,p_responsive,p_privileged"


def decisions():
    return [row["decision"] for row in by_id("plan.csv").values()]


@pytest.mark.parametrize(
    ("coding", "decision"),
    [("Work Product", "log"), ("Technical Issue", "pending"), ("Not Privileged", "produce")],
)
@pytest.mark.parametrize("in_collection", [False, True])
def test_a_firms_coding_decides(run, coding, decision, in_collection):
    columns, cells = ",Responsiveness Call,Priv Designation", f",Responsive,{coding}"
    Path("back.csv").write_text(f"id{columns}\nA{cells}\n")
    own = (columns, cells) if in_collection else ("", "")
    Path("matter.csv").write_text(f"{HEADER}{own[0]}\nA,a memo,0.9,0.001{own[1]}\n")
    run(REVIEW if in_collection else f"{REVIEW} --reviewed back.csv")
    assert decisions() == [decision]
    assert (coding in Path("log.csv").read_text("utf-8")) == (decision == "log")


def test_a_copy_needs_the_same_text_and_the_same_hash(run):
    rows = "A,a memo,0.3,0.1,ab\nB,a memo,0.3,0.1,AB\nC,a memo,0.3,0.1,cd\nD,a list,0.3,0.1,ab\n"
    Path("matter.csv").write_text(f"{HEADER},MD5 Hash\n{rows}")
    Path("back.csv").write_text("id,responsive\nA,no\n")
    run(f"{REVIEW} --reviewed back.csv")
    assert decisions() == ["withhold", "withhold", "pending", "pending"]


def test_what_cannot_be_read_gets_both_reviews(run):
    examples = documents(150, 1)
    save("examples.csv", examples)
    Path("mail").mkdir()
    for name, body in (("scan", "merger bid"), ("long", "merger bid " * 500)):
        mail = EmailMessage()
        mail["From"] = "ann@example.com"
        mail.set_content(body)
        if name == "scan":
            mail.add_attachment(b"%PDF-1.4", "application", "pdf", filename="scan.pdf")
        Path("mail", f"{name}.eml").write_bytes(mail.as_bytes())
    Path("costs.toml").write_text(
        'preset = "cs1"\nreview_responsive = 1e4\nreview_privileged = 1e4'
    )
    review = "review mail --examples examples.csv --costs costs.toml --max-text-bytes 2000"
    run(f"{review} --out plan.csv")
    assert decisions() == ["pending"] * 2
    Path("back.csv").write_text("id,responsive\nscan,yes\nlong,yes\n")
    run(f"{review} --out plan.csv --reviewed back.csv")
    assert [row["review"] for row in by_id("plan.csv").values()] == ["privileged"] * 2
