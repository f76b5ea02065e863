"""Runs the guide's commands as they are written, and plays the reviewers."""

import os
import re
from collections import Counter
from functools import cache
from itertools import count
from pathlib import Path

from benchmarks import datasets
from tests.clients.cli.commands.helpers import by_id, fill_in, guide_commands, load
from tests.clients.cli.files.helpers import saved
from tests.clients.cli.report.pages import Page


def follow(run, lines, truth):
    """A command that takes answers is repeated, with a new queue, until the review is over."""

    def reviewer(row):
        answer = truth()[row["id"]][row["review"]]
        return {
            row["review"]: "Work Product"
            if (row["review"], answer) == ("privileged", "yes")
            else answer
        }

    numbers, output = count(1), ""
    for program, *arguments in lines:
        if program != "reviewrank":
            {"cd": os.chdir, "mkdir": os.mkdir}[program](*arguments)
            continue
        while True:
            if "--queue" in arguments:
                queue = arguments[arguments.index("--queue") + 1] = f"rounds/{next(numbers)}.xlsx"
                assert queue != "rounds/40.xlsx"
            output += (last := run(arguments))
            if "--queue" in arguments:
                fill_in(queue, reviewer)
            if "--reviewed" not in arguments or "The review is over" in last:
                break
    return output


def check_deliverables(output, truth, attorney):
    first, plan = by_id("plan-1.csv"), by_id("plan-2.csv")
    assert not re.search(r"\bnan\b", output) and "the result is the same" in output
    for key, row in first.items():
        assert row["decision"] in ("withhold", plan[key]["decision"])
    responsive = [key for key in plan if truth[key]["responsive"] == "yes"]
    found = [key for key in responsive if plan[key]["responsive"] == "yes"]
    proof = Page(Path("proof.html").read_text("utf-8")).text
    assert "Passed: the review found at least 80%" in proof and "Kestrel recall" in proof
    assert len(found) >= 0.8 * len(responsive)
    assert len(responsive) - len(found) <= int(re.search(r"At most (\d+) more", proof)[1]) + sum(
        bool(plan[key]["copy_of"]) for key in responsive
    )
    screened = [row for key, row in plan.items() if re.search(attorney, str(truth[key]), re.I)]
    read = [plan.get(row["copy_of"], row) for row in screened if row["decision"] == "produce"]
    assert screened and {row["privileged"] for row in read} <= {"no"}
    log = load("log-2.xlsx")
    assert [row["id"] for row in log] == [key for key in plan if plan[key]["decision"] == "log"]
    assert "Work Product" in {row["basis"] for row in log}
    assert {row["RR Decision"] for row in load("overlay-2.dat")} == {
        "produce",
        "log",
        "not responsive",
    }
    return plan, log


def test_the_guide_runs_as_written(run):
    truth = cache(lambda: by_id("truth.csv"))
    output = follow(run, guide_commands("guide-matter.md"), truth)
    plan, log = check_deliverables(output, truth(), "okafor|pikelaw")
    assert len(plan) == 600 and "'SYNTH-D0501': " in output
    assert all(row["From"] and row["Date"] and row["Subject"] for row in log)
    assert sum(bool(row["responsive"]) for row in plan.values()) < 0.8 * len(plan)


def test_the_guide_runs_on_real_mail(run, reference):
    """Two topics stand for responsive and privileged, and a frequent sender for an attorney."""
    mail, truth = datasets.load("enron_mail").records[:600], {}
    for number, record in enumerate(mail):
        key, labels = f"SYNTH-D{501 + number:04}", record["labels"]
        headers = (
            f"{name}: {' '.join(value.split())}\n" for name, value in record["headers"].items()
        )
        saved(
            Path("mail"),
            f"volume-{1 + number // 400}/{key}.eml",
            "".join([*headers, "\n", record["text"]]),
        )
        truth[key] = record["headers"] | {
            "responsive": "yes" if "california_crisis" in labels else "no",
            "privileged": "yes" if "legal_advice" in labels else "no",
        }
    senders = Counter(row["From"] for row in truth.values() if row["privileged"] == "yes")
    Path("attorneys.txt").write_text(attorney := senders.most_common(1)[0][0])
    lines = [
        ["California energy crisis" if "battery" in word else word for word in line]
        for line in guide_commands("guide-matter.md")[2:]
    ]
    check_deliverables(follow(run, lines, lambda: truth), truth, re.escape(attorney))
