"""Several questions, frames that change, coders, and what is delivered."""

import shutil
import subprocess
from pathlib import Path

import pyreadstat
import pytest

from tests.clients.cli.commands.helpers import answers, by_id, fill_in, load, only, save
from tests.clients.cli.report.pages import Page

TRUTH = answers(120, seed=2)
FRAME = [{"code": code} for code in ("price", "queue", "staff")]
CODE = "code survey.csv --out coded.csv"


@pytest.fixture
def survey(run):
    save("examples.csv", answers(150, seed=1))
    save("survey.csv", only(TRUTH, "id", "text"))
    save("frame.csv", FRAME)


@pytest.fixture
def two_questions(run):
    rows = [
        {"Serial": one["id"], "Status": "done", "Q1": one["text"], "Q2": f"{colour} paint"}
        for one, colour in zip(TRUTH, ["red", "blue", "green"] * 40, strict=True)
    ]
    save("survey.csv", rows)
    save("frame.csv", FRAME)
    save(
        "colours.csv",
        [{"code": n, "label": word} for n, word in enumerate(("red", "blue", "green"), 1)],
    )
    return rows


def test_questions_with_their_own_frames_come_out_as_a_row_for_each_respondent(run, two_questions):
    code = f"{CODE} --text-column Q1 --frame frame.csv --text-column Q2 --frame colours.csv"
    assert "no evidence yet" in run(f"{code} --work-lists list.xlsx --frequencies table.csv")
    coded, work = load("coded.csv"), load("list.xlsx")
    assert only(coded, *two_questions[0]) == two_questions
    assert [row["Q2_codes"] for row in coded] == ["1", "2", "3"] * 40
    assert [row["meaning"] for row in work if row["text"] == "red paint"] == ["1 red"]
    assert [row["question"] for row in load("table.csv")] == ["Q1"] * 3 + ["Q2"] * 3

    fill_in("list.xlsx", lambda row: {"codes": "green; 1"} if row["text"] == "red paint" else {})
    run(f"{code} --reviewed list.xlsx --mentions")
    red = load("coded.csv")[3]
    assert (red["Q2_codes"], red["Q2_mention_1"], red["Q1_status"]) == ("3;1", "3", "automatic")
    assert "the same" in run("rerun coded.csv.manifest.json")
    assert "--question" in run("sample draw coded.csv --out audit.csv", fails=True)


def test_one_questions_result_keeps_the_files_columns_and_can_come_back(run, two_questions):
    code = f"{CODE} --text-column Q1 --frame frame.csv"
    run(code)
    first, *others = load("coded.csv")
    assert list(first)[:4] == ["id", "text", "codes", "rank"]
    assert (first["Serial"], first["source_Status"], first["Q2"]) == ("02000", "done", "red paint")
    save("done.csv", [first | {"codes": "staff;queue;price"}, *others])
    run(f"{code} --reviewed done.csv")
    assert [row["status"] for row in load("coded.csv")].count("inspected") == 1
    assert load("coded.csv")[0]["codes"] == "staff;queue;price"


@pytest.mark.parametrize("frame", ["", "--frame frame.csv"])
def test_a_code_that_comes_in_midway_is_not_halved(run, frame):
    truth = answers(600, seed=3)
    save("survey.csv", only(truth, "id", "text"))
    save("frame.csv", FRAME)
    before = [row | {"codes": row["codes"].replace("staff", "")} for row in answers(200, seed=1)]
    save("examples.csv", before)
    code, done = f"{CODE} --examples examples.csv --frequencies table.csv", []
    run(code)
    for _ in range(3):
        ranked = sorted((r for r in load("coded.csv") if r["rank"]), key=lambda r: int(r["rank"]))
        asked = {row["id"] for row in ranked[:50]}
        done += [row for row in only(truth, "id", "codes") if row["id"] in asked]
        save("done.csv", done)
        run(f"{code} {frame} --reviewed done.csv")
    row = next(row for row in load("table.csv") if row["code"] == "staff")
    true = sum("staff" in one["codes"] for one in truth) / 6
    assert float(row["lower_percent"]) <= true <= float(row["upper_percent"])
    assert abs(float(row["estimate_percent"]) - true) < 7


def test_a_frame_merges_renames_and_splits_with_no_edit_to_earlier_files(run, survey):
    save("done.csv", only(TRUTH[:40], "id", "codes"))
    changes = {"cost": "price", "till": "queue", "door": "queue", "people": "staff"}
    save("frame.csv", [{"code": code, "formerly": old} for code, old in changes.items()])
    code = f"{CODE} --examples examples.csv --reviewed done.csv --frame frame.csv"
    assert "A split code" in run(code)
    for right, row in zip(TRUTH[:40], load("coded.csv"), strict=False):
        assert bool(row["rank"]) == ("queue" in right["codes"])
        assert ("cost" in row["codes"]) == ("price" in right["codes"])
    save("frame.csv", [{"code": "any", "formerly": "price;queue;staff"}])
    run(f"{code} --multi-code")
    coded = load("coded.csv")[:40]
    assert [row["codes"] for row in coded] == ["any" * bool(row["codes"]) for row in TRUTH[:40]]


def test_a_disagreement_is_listed_and_settled(run, survey):
    for coder, codes in (("Ann", "price"), ("Bob", "staff")):
        save(f"rounds/{coder}.csv", [{"id": "02000", "codes": codes, "coder": coder}])
    code = f"{CODE} --examples examples.csv --reviewed rounds"
    assert "Ann: price | Bob: staff" in run(f"{code} --disagreements rounds/settle.xlsx")
    assert by_id("coded.csv")["02000"]["status"] != "inspected"
    fill_in("rounds/settle.xlsx", lambda _: {"codes": "queue", "checked": "x"})
    assert "disagree" not in run(code)
    assert only(load("coded.csv")[:1], "codes", "status") == [
        {"codes": "queue", "status": "inspected"}
    ]


@pytest.mark.parametrize("form", ["joined", "by code"])
def test_an_opinion_leads_where_the_text_says_nothing(run, form):
    def opinion(codes):
        each = {f"llm_{one['code']}": 0.9 * (one["code"] in codes) for one in FRAME}
        return {"llm": codes} if form == "joined" else each

    rows = [{"id": r["id"], "text": f"item {r['id']}", **opinion(r["codes"])} for r in TRUTH]
    save("survey.csv", rows)
    save("frame.csv", FRAME)
    save("done.csv", only(TRUTH[:60], "id", "codes"))
    run(f"{CODE} --frame frame.csv --reviewed done.csv --opinion-column llm*")
    pairs = [
        pair for pair in zip(load("coded.csv")[60:], TRUTH[60:], strict=True) if pair[1]["codes"]
    ]
    assert sum(row["codes"] == right["codes"] for row, right in pairs) > 0.8 * len(pairs)


def test_with_nothing_at_all_a_frame_is_drafted_that_can_be_used(run, two_questions):
    assert "no frame" in run(f"{CODE} --text-column Q1 --report report.html")
    assert "not fit to be quoted" in Page(Path("report.html").read_text("utf-8")).text
    shutil.copy("coded.csv.draft.csv", "frame.csv")
    run(f"{CODE} --text-column Q1 --frame frame.csv")
    assert any(row["codes"] for row in load("coded.csv"))


def scored_survey(name="Word"):
    rows = [
        {
            "id": n,
            "text": f"{name} {n}" * (n < 5) + "x" * 9000 * (n == 4),
            "area": name[: 1 + n % 2],
        }
        | {f"p_{code}": int(n < code) for code in (1, 2, 3, 4)}
        for n in range(6)
    ]
    save("survey.csv", rows)
    nets = {1: f"{name}'s net", 2: "", 3: f"{name}'s net", 4: ""}
    frame = [{"code": n, "label": f"{name} {n}", "net": nets[n], "exclusive": ""} for n in nets]
    save("frame.csv", frame)
    return ["code", "survey.csv", "--frame", "frame.csv", "--by", "area", "--title", name]


def test_the_report_sorts_codes_under_their_nets(run):
    run([*scored_survey(), "--out", "coded.csv", "--report", "report.html"])
    text = Page(Path("report.html").read_text("utf-8")).text
    table = text[text.index("By area") :]
    order = ["Word 4", "Word's net", "Word 3", "Word 1", "Word 2"]
    assert sorted(order, key=table.index) == order
    assert "Word's net net 60.0%" in text and "5 who answered; 1 gave no answer" in text
    assert "x" * 200 not in text and not {"nan", "nan%", "None"} & set(text.split())


def test_users_text_stays_text_in_the_report(run):
    markup = "</title><script>alert(1)</script><img src=x onerror='a'> {{ 7 * 7 }}"
    run([*scored_survey(markup), "--out", "coded.csv", "--report", "report.html"])
    assert Page(Path("report.html").read_text("utf-8")).text.count(markup) > 10


def test_spss_has_labels_nets_and_mentions(run):
    run([*scored_survey("It's"), "--out", "coded.sav"])
    coded, about = pyreadstat.read_sav("coded.sav", output_format="dict")
    assert coded["mention_1"] == [1, 2, 3, 4, None, None]
    assert coded["net_It_s_s_net"] == [1, 1, 1, 0, 0, None]
    assert about.variable_value_labels["mention_2"][3] == "It's 3"
    assert about.column_names_to_labels["code_4"] == "It's 4"


@pytest.mark.skipif(not shutil.which("pspp"), reason="PSPP is not installed")
def test_pspp_runs_the_syntax(run):
    run([*scored_survey("It's"), "--out", "coded.sav"])
    Path("all.sps").write_text(
        "GET FILE='coded.sav'.\nINSERT FILE='coded.sav.sps'.\nSAVE OUTFILE='b.sav'."
    )
    subprocess.run(["pspp", "all.sps"], check=True, capture_output=True)
    sets = pyreadstat.read_sav("b.sav", metadataonly=True)[1].mr_sets
    assert sets["codes"]["label"] == "It's" and len(sets["mentions"]["variable_list"]) == 4
