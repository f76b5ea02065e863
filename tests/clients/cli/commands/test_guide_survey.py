"""Runs the guide's commands as they are written, and plays the coders."""

import os
import re
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pyreadstat

from benchmarks import datasets
from tests.clients.cli.commands.helpers import by_id, fill_in, guide_commands, load, save
from tests.clients.cli.report.pages import Page

GUIDE = guide_commands("guide-survey.md")


def follow(run, lines, right, careless=lambda _: False):
    """`right` gives an answer's true codes. The inspection is repeated until it ends."""
    output, done = "", set()

    def coder(row):
        codes = right(row["id"], row.get("question", "Q1"), row.get("offered_codes"))
        return {"codes": "" if careless(row) else ";".join(codes), "checked": "x"}

    for program, *line in lines:
        if program != "reviewrank":
            {"cd": os.chdir, "mkdir": os.mkdir}[program](*line)
            continue
        for number in count(2):
            output += (last := run([word.replace("/2.", f"/{number}.") for word in line]))
            for path in {*Path().glob("rounds/*"), *Path().glob("audit.xlsx")} - done:
                fill_in(path, coder)
                done.add(path)
            if "rounds/2.xlsx" not in line or "The target is reached" in last:
                break
            assert number < 25
    assert not re.search(r"\bnan\b", output + Page(Path("report.html").read_text("utf-8")).text)
    assert "no evidence yet" in output.split("wave-3-coded.xlsx")[-1]
    return output


def shares_of(question):
    rows = load("tables.xlsx")
    return {r["code"]: r for r in rows if r["question"] == question and r["group"] == "all"}


def test_the_guide_runs_as_written(run):
    truth = cache(lambda: {row["respondent"]: row for row in load("truth.csv")})

    def right(key, question, offered=None):
        offered = (offered or "200;303").split(";")
        codes = truth()[key][f"{question}_codes"].split(";")
        merged = ("200" if code[:2] == "20" and "200" in offered else code for code in codes)
        return [c for c in dict.fromkeys(merged) if c and (c != "303" or c in offered)]

    def careless(row):
        return row.get("coder") == "coder 2" and row["round"] == 1 and row["rank"] in twice()[:1]

    @cache
    def twice():
        ranks = [
            {int(r["rank"]) for r in load(path) if r["text"]} for path in Path("rounds").iterdir()
        ]
        return sorted(set.intersection(*ranks))

    output = follow(run, GUIDE, right, careless)
    assert len(load("draft.csv")) > 3
    assert re.search("wifi|sockets|internet", str(load("missed.csv")[:3]))
    assert "Coders disagree on" in output and "disagree" not in output.split("Wrote coded.sav")[1]
    assert float(load("agreement.csv")[0]["alpha"]) > 0.5
    assert float(re.search(r"  f1 +([\d.]+)%", output)[1]) > 85

    study, (coded, about) = load("study.xlsx"), pyreadstat.read_sav("coded.sav")
    assert list(coded.respondent) == [row["respondent"] for row in study]
    assert list(coded.wave) == [int(row["wave"]) for row in study]
    assert about.variable_value_labels["Q2_mention_1"][303] == "Wi-Fi and sockets"
    assert about.column_names_to_labels["Q1_net_On_board"] == "Net: On board"
    assert "NAME=$Q2_codes" in Path("coded.sav.sps").read_text("utf-8-sig")

    # The code that came late, and the merged one, are at their true size.
    answered = [row for row in study if row["Q1"]]
    weights = [float(row["weight"]) for row in answered]
    for code in ("303", "200"):
        has = [code in right(row["respondent"], "Q1") for row in answered]
        true = 100 * np.average(has, weights=weights)
        assert abs(float(shares_of("Q1")[code]["estimate_percent"]) - true) < 3
    marked = {(r["code"], r["group"]) for r in load("tables.xlsx") if r["higher_than"]}
    assert ("301", "2") in marked
    report = Page(Path("report.html").read_text("utf-8")).text
    assert "What would make you travel more?" in report and "By wave" in report
    assert len(by_id("wave-3-coded.xlsx")) == 400


def test_the_guide_runs_on_real_answers(run, reference):
    """A real set, whose frame lacks codes, is dealt out to two questions and three waves."""
    data = datasets.load("anes_office_pelosi")
    study, truth = [], {}
    for n in range(450):
        pair = dict(zip(("Q1", "Q2"), data.records[2 * n : 2 * n + 2], strict=True))
        texts = {question: record["text"] for question, record in pair.items()}
        study.append({"id": f"R{n}", "wave": 1 + n // 150, "region": "NS"[n % 2], **texts})
        truth |= {(f"R{n}", question): record["labels"] for question, record in pair.items()}
    save("study.csv", study[:300])
    save("wave-3.csv", study[300:])
    frame = load(data.folder / "frame.csv")
    missed = sorted(set(data.names) - {row["code"] for row in frame})
    save("frame.csv", frame)
    save("frame-2.csv", frame + [{"code": code, "label": ""} for code in missed])

    def right(key, question, offered):
        return [c for c in truth[key, question] if offered is None or c in offered.split(";")]

    lines = [[re.sub(r"^(study|wave-3)\.xlsx", r"\1.csv", word) for word in line] for line in GUIDE]
    # Most of its codes are too rare for an average over codes to say much of 600 answers.
    lines = [line + ["--average", "micro"] * ("--target" in line) for line in lines[2:]]
    output = follow(run, lines, right)
    assert float(re.search(r"  f1 +([\d.]+)%", output)[1]) > 85
    for code, row in shares_of("Q1").items():
        true = 100 * np.mean([code in truth[f"R{n}", "Q1"] for n in range(300)])
        assert abs(float(row["assigned_percent"]) - true) < 6
