import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.clients.cli.commands.helpers import by_id, documents, fill_in, load, only, save
from tests.clients.cli.files.helpers import load_file

TRUTH = {row["id"]: row for row in documents(120, seed=2)}
REVIEW = "review matter.csv --examples examples.csv --costs cs1 --out plan.csv"
OWN = "review own.csv --costs cs1 --out plan.csv"


@pytest.fixture
def matter(run):
    save("examples.csv", documents(150, seed=1))
    save("matter.csv", only(TRUTH.values(), "id", "text"))


def reviewer(row):
    return {row["review"]: "yes" if TRUTH[row["id"]][row["review"]] else "no"}


def own(*rows, columns=()):
    names = ("id", "p_responsive", "p_privileged", *columns)
    save("own.csv", [dict(zip(names, row, strict=True)) for row in rows])


def trained_model():
    return Path("plan.csv.model").read_bytes()


def test_a_review_in_rounds_ends_and_keeps_one_row_for_every_id(run, matter):
    Path("done").mkdir()
    asked, models = [], set()
    while "The review is over" not in run(
        f"{REVIEW} --review-produced --reviewed done --queue queue.xlsx --queue-size 30"
    ):
        assert [row["id"] for row in load("plan.csv")] == list(TRUTH)
        queue = load("queue.xlsx")
        assert {by_id("plan.csv")[row["id"]]["decision"] for row in queue} == {"pending"}
        asked += [(row["id"], row["review"]) for row in queue]
        assert len(set(asked)) == len(asked)
        models.add(trained_model())
        fill_in("queue.xlsx", reviewer, to=f"done/{len(asked)}.xlsx")
    assert len(models) > 1
    plan = by_id("plan.csv")
    classes = {(0, 0): "withhold", (1, 0): "produce", (1, 1): "log"}
    right = [
        plan[key]["decision"] == classes[r["responsive"], r["privileged"]]
        for key, r in TRUTH.items()
    ]
    assert sum(right) >= 0.9 * len(TRUTH)
    assert {row["review"] for row in plan.values()} == {""}


def test_no_learn_keeps_the_model(run, matter):
    run(REVIEW)
    first = trained_model()
    save("done.csv", only(list(TRUTH.values())[:30], "id", "responsive"))
    run(f"{REVIEW} --reviewed done.csv --no-learn")
    assert trained_model() == first


def test_a_model_file_and_a_server_give_the_same_plan(run, matter, address):
    run("train examples.csv --out a.model")
    run("review matter.csv --model a.model --costs cs2 --out here.csv")
    run(f"review matter.csv --model a.model --costs cs2 --out there.csv --server {address}")
    assert Path("here.csv").read_bytes() == Path("there.csv").read_bytes()


def test_the_published_counts_from_a_file_of_posteriors(run, reference):
    case = load(reference / "acceptance/minecore_case.csv")
    save("own.csv", only(case, "id", "p_responsive", "p_privileged"))
    run(f"{OWN} --method minecore")
    assert sum(row["review"] == "responsive" for row in load("plan.csv")) == 328


def test_families_duplicates_blanks_and_forced_reviews_come_from_the_file(run):
    own(
        ("mail", 1, 0, "a", "", "", ""),
        ("annex", 0, 0, "b", "mail", "", ""),
        ("doubt", 0.5, 0, "c", "", "f00", ""),
        ("copy", 0.5, 0, "c", "", "f00", ""),
        ("scan", 0, 0, "", "", "", ""),
        ("boss", 0, 0, "d", "", "", "yes"),
        ("spam", 0, 0, "e", "", "", ""),
        columns=("text", "Parent ID", "MD5 Hash", "Force review"),
    )
    save("done.csv", [{"id": "annex", "privileged": "yes"}, {"id": "mail", "privileged": "no"}])
    run(f"{OWN} --reviewed done.csv --privilege-log log.csv --overlay overlay.dat")
    plan = by_id("plan.csv")
    assert (plan["mail"]["decision"], plan["annex"]["decision"]) == ("produce", "log")
    assert (plan["annex"]["own_decision"], plan["annex"]["family"]) == ("withhold", "mail")
    assert sorted(plan[key]["review"] for key in ("doubt", "copy")) == ["", "responsive"]
    assert [plan[key]["decision"] for key in ("scan", "boss", "spam")] == ["pending"] * 2 + [
        "withhold"
    ]
    assert only(load("log.csv"), "id", "found_privileged_by") == [
        {"id": "annex", "found_privileged_by": "reviewer"}
    ]
    assert [row["RR Decision"] for row in load("overlay.dat")] == [
        r["decision"].replace("withhold", "not responsive") for r in plan.values()
    ]


def test_a_budget_and_a_cost_file_reach_the_plan(run):
    own(*((f"d{n}", 0.5, 0) for n in range(10)))
    run(f"{OWN} --max-reviews 3")
    assert sum(bool(row["review"]) for row in load("plan.csv")) == 3
    Path("costs.toml").write_text('preset = "cs1"\nreview_responsive = 1000')
    run("review own.csv --costs costs.toml --out plan.csv")
    assert not any(row["review"] for row in load("plan.csv"))


def test_examples_in_the_collection_count_as_reviewed(run, matter):
    save("examples.csv", only(list(TRUTH.values())[:80], "id", "responsive", "privileged"))
    run(REVIEW)
    for row in load("plan.csv")[:80]:
        assert row["review"] == ""
        assert (row["decision"] == "log") == bool(TRUTH[row["id"]]["privileged"])


def test_svmlight_files_of_different_widths(run):
    Path("a.svm").write_text("1 1:1\n2 2:1\n1,3 1:1 3:1\n2 2:1 4:1\n" * 15)
    Path("b.svm").write_text("0 1:1 9:1 # near\n0 2:1 # far\n")
    labels = "--responsive-label 1 --privileged-label 3"
    run(f"train a.svm {labels} --out a.model")
    for source in ("--model a.model", f"--examples a.svm {labels}"):
        run(f"review b.svm {source} --costs cs1 --out plan.csv")
        plan = by_id("plan.csv")
        assert float(plan["near"]["p_responsive"]) > 0.5 > float(plan["far"]["p_responsive"])


MEASURED = """
import sys, tracemalloc
from reviewrank_cli.files.formats import decoding
from reviewrank_cli.files.tables import collection
from reviewrank_cli.main import main
collection.KEPT_BYTES, decoding.HEAD_BYTES = 1 << 20, 1 << 16
main(["review", "matter.csv", *sys.argv[1:]], standalone_mode=False)  # Imports are not counted.
tracemalloc.start()
main(["review", "big.dat", *sys.argv[1:]], standalone_mode=False)
print(tracemalloc.get_traced_memory()[1])
"""


def test_a_load_file_is_streamed(run, matter, address):
    """In a process of its own, apart from the server, which may keep the collection."""
    run("train examples.csv --out a.model")
    rows = ((str(n), f"merger {n}" + " " * 20_000) for n in range(2000))
    Path("big.dat").write_text(load_file(("id", "text"), *rows), "utf-8")
    options = f"--model a.model --no-learn --costs cs1 --out plan.csv --server {address}".split()
    output = subprocess.check_output([sys.executable, "-c", MEASURED, *options])
    assert len(load("plan.csv")) == 2000
    assert int(output.split()[-1]) < Path("big.dat").stat().st_size * 0.7


def test_a_review_that_ends_early_says_why(run):
    own(("a", 0.5, 0.001))
    assert "The budget is used up, with 1 document still" in run(f"{OWN} --budget 0")
    own(("a", 0.001, 0.001))
    assert "Nothing looks responsive" in run(OWN)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{REVIEW} --out matter.csv", "is an input"),
        (f"{REVIEW} --overlay examples.csv", "is an input"),
        (f"{REVIEW} --queue plan.csv", "two outputs"),
        (f"{REVIEW} --queue nowhere/queue.csv", "folder does not exist"),
        (f"{REVIEW} --overlay overlay.pdf", "suffix"),
        (f"{REVIEW} --costs cs9", "cs1, cs2, cs3"),
        (f"{REVIEW} --model examples.csv", "not both"),
        (f"{REVIEW} --reviewed examples.csv", "not in the collection"),
        (f"{REVIEW} --proof proof.html", "--proof needs --prove-recall"),
        ("review matter.csv --model examples.csv --costs cs1 --out plan.csv", "not a reviewrank"),
        ("review matter.csv --model gone.model --costs cs1 --out plan.csv", "No such file"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(run, matter, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(line, fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_queue_that_somebody_has_begun_is_not_written_over(run):
    own(("a", 0.5, 0))
    run(f"{OWN} --queue queue.xlsx")
    run(f"{OWN} --queue queue.xlsx")
    fill_in("queue.xlsx", lambda _: {"responsive": "yes"})
    assert "somebody's answers" in run(f"{OWN} --queue queue.xlsx", fails=True)


def test_answers_that_the_last_run_had_are_not_dropped_unnoticed(run):
    own(("a", 1, 0), ("b", 0.5, 0))
    save("one.csv", [{"id": "a", "privileged": "yes"}])
    save("two.csv", [{"id": "b", "responsive": "no"}])
    run(f"{OWN} --reviewed one.csv")
    assert "one.csv" in run(f"{OWN} --reviewed two.csv")
    assert "Warning" not in run(f"{OWN} --reviewed one.csv --reviewed two.csv")
    assert "had --seed 0" in run(f"{OWN} --reviewed one.csv --seed 1 --privilege-term counsel")
    assert "had --privilege-term" in run(
        f"{OWN} --reviewed one.csv --reviewed two.csv --seed 1", fails=True
    )
    assert "had --privilege-term" in run(f"{OWN} --reviewed one.csv --seed 1")


def test_a_result_can_be_had_again_after_its_folder_has_moved(run, matter):
    save("done.csv", only(list(TRUTH.values())[:30], "id", "responsive"))
    Path("costs.toml").write_text('preset = "cs2"')
    options = "--reviewed done.csv --costs costs.toml --no-families --privilege-reviewer 0.9 0.95"
    run(f"{REVIEW} {options}")
    files = list(Path().iterdir())
    Path("archive").mkdir()
    for path in files:
        shutil.move(path, "archive")
    rerun = "rerun archive/plan.csv.manifest.json"
    assert "the same" in run(f"{rerun} --out again.csv")
    assert Path("again.csv").read_bytes() == Path("archive/plan.csv").read_bytes()
    assert "the same" in run(f"{rerun} --retrain")
    assert "NOT the same" in run(f"{rerun} --review-produced", fails=True)
    Path("archive/costs.toml").write_text('preset = "cs1"')
    assert "costs.toml: it has changed" in run(rerun, fails=True)


def test_rerun_notices_a_changed_text_file(run, matter):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("merger")
    run("review texts --examples examples.csv --costs cs1 --out plan.csv")
    Path("texts/a.txt").write_text("merger.")
    assert "text file has changed" in run("rerun plan.csv.manifest.json", fails=True)


def test_a_sample_of_everything_shows_the_true_shares(run):
    own(*((f"p{n}", 1, 0) for n in range(4)), *((f"w{n}", 0, 0) for n in range(10)))
    run(OWN)
    run("sample draw plan.csv --out sample.xlsx")
    assert "decision" not in load("sample.xlsx")[0]
    evaluate = "sample evaluate plan.csv sample.xlsx --out evidence.csv"
    assert "whole sample" in run(evaluate, fails=True)
    found = {"p0": ("y", "y"), "p1": ("y", "n"), "p2": ("y", "n"), "w0": ("y", "")}
    questions = "responsive", "privileged"
    fill_in(
        "sample.xlsx",
        lambda row: dict(zip(questions, found.get(row["id"], ("n", "")), strict=True)),
    )
    run(evaluate)
    values = {row["measure"]: float(row["value"]) for row in load("evidence.csv")}
    expected = {"recall": 0.75, "precision": 0.75, "elusion": 0.1, "richness": 4 / 14}
    assert values == pytest.approx(expected | {"leaked_privilege": 0.25})

    fill_in("sample.xlsx", lambda _: {"privileged": ""})
    assert "recall" in (output := run(evaluate)) and "leaked" not in output

    own(("p0", 0, 0))
    run(OWN)
    assert "another result" in run(evaluate, fails=True)


def test_train_takes_a_named_responsive_column_for_a_review(run):
    rows = documents(60, seed=1)
    save("a.csv", [{"id": r["id"], "text": r["text"], "Keep": r["responsive"]} for r in rows])
    assert "reviewrank review" in run("train a.csv --responsive-column Keep --out a.model")
