import os
import re
from pathlib import Path

from reviewrank_cli.demo.files import choose_folder
from reviewrank_cli.demo.matter import synthetic_matter
from reviewrank_cli.demo.survey import synthetic_survey
from tests.clients.cli.commands.helpers import load
from tests.clients.cli.report.pages import Page


def test_the_demo_shows_four_results_and_its_suggestions_work(run, monkeypatch):
    Path("reviewrank-demo").mkdir()
    Path("reviewrank-demo/report.html").write_text("mine")
    output = run("demo")
    for result in ("synthetic", "1. Posteriors", "2. Priors", "3. Review flags", "4. Ranked"):
        assert result in output
    assert "None answers" not in output and max(map(len, output.splitlines())) <= 100
    assert Path("reviewrank-demo/report.html").read_text() == "mine"

    assert "cd reviewrank-demo-2\n" in output
    monkeypatch.chdir("reviewrank-demo-2")
    page = Page(Path("report.html").read_text("utf-8"))
    assert "Synthetic data." in page.text and "Passed: the review found" in page.text
    assert len(page.lines) >= 3 and not re.search(r"\bnan\b|not known", output + page.text)
    for name in ("matter/collection.csv", "matter/examples.csv", "survey/answers.csv"):
        assert all(row["id"].startswith("SYNTH-") for row in load(name))
    suggested = [
        line.split()[1:] for line in output.splitlines() if line.startswith("  reviewrank")
    ]
    assert [arguments[0] for arguments in suggested] == ["review", "code", "simulate"]
    for arguments in suggested[:2]:
        run(arguments)
    assert (len(load("plan.csv")), len(load("coded.csv"))) == (2000, 1000)


def test_a_folder_that_holds_files_is_refused(run):
    Path("notes.txt").write_text("mine")
    assert "it is not empty" in run("demo --out .", fails=True)
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]


def test_from_a_read_only_folder_the_demo_goes_to_a_temporary_one(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert choose_folder(None).parent == tmp_path


def test_the_samples_depend_on_their_seed_alone():
    for generate in (synthetic_matter, synthetic_survey):
        assert generate(50, 1) == generate(50, 1) != generate(50, 2)
