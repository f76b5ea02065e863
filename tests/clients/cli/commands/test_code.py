from pathlib import Path

import pyreadstat
import pytest

from tests.clients.cli.commands.helpers import answers, by_id, documents, fill_in, load, only, save

TRUTH = {row["id"]: row for row in answers(60, seed=2)}
CODE = "code survey.csv --examples examples.csv --out coded.csv"


@pytest.fixture
def survey(run):
    save("examples.csv", answers(120, seed=1))
    save("survey.csv", only(TRUTH.values(), "id", "text"))


def coder(row):
    right = TRUTH[row["id"]]["codes"]
    return {"checked": "x"} if row["codes"] == right else {"codes": right}


def test_blanks_are_not_coded_and_repeats_are_ranked_once(run, survey):
    texts = {"01": "price", "02": "", "03": "None", "04": "price", "05": "  ", "06": "NA"}
    save("survey.csv", [{"id": key, "text": text} for key, text in texts.items()])
    run(CODE)
    coded = by_id("coded.csv")
    assert list(coded) == list(texts)
    assert [key for key, row in coded.items() if row["status"] == "blank"] == ["02", "05"]
    assert coded["02"]["codes"] == coded["05"]["codes"] == ""
    assert coded["01"]["codes"] == coded["04"]["codes"] == "price"
    assert coded["04"]["same_as"] == "01"
    assert sorted(row["rank"] for row in coded.values()) == ["", "", "", "1", "2", "3"]


def test_work_lists_go_out_to_several_coders_and_come_back(run, survey):
    run(f"{CODE} --work-lists work.xlsx --coders 2 --list-size 10")
    first, second = (list(by_id(f"work-coder{n}.xlsx")) for n in (1, 2))
    assert sorted(int(by_id("coded.csv")[key]["rank"]) for key in first + second) == [*range(1, 21)]
    model = Path("coded.csv.model").read_bytes()
    fill_in("work-coder1.xlsx", coder)
    fill_in("work-coder2.xlsx", lambda row: coder(row) if row["id"] in second[:4] else {})
    run(f"{CODE} --reviewed work-coder1.xlsx --reviewed work-coder2.xlsx")
    coded = by_id("coded.csv")
    for key in first + second[:4]:
        assert coded[key] == coded[key] | {"status": "inspected", "rank": "", **TRUTH[key]}
    assert all(coded[key]["rank"] for key in second[4:])
    assert Path("coded.csv.model").read_bytes() != model
    assert "the same" in run("rerun coded.csv.manifest.json")


@pytest.mark.parametrize("source", ["--examples examples.csv", "--model wave.model --no-learn"])
def test_a_coder_can_bring_in_a_code_unless_there_is_a_frame(run, survey, source):
    run("train examples.csv --out wave.model")
    save("done.csv", [{"id": "02000", "codes": "parking"}])
    code = f"code survey.csv {source} --reviewed done.csv --out coded.csv"
    assert "New codes" in run(code)
    given = [row["id"] for row in load("coded.csv") if "parking" in row["codes"]]
    assert given[0] == "02000"
    assert len(given) < 10
    frame = [{"code": code, "net": "All"} for code in ("Price", "Queue", "Staff")]
    save("frame.csv", frame)
    assert "not in the frame" in run(f"{code} --frame frame.csv", fails=True)
    save("frame.csv", [*frame, {"code": "Parking", "net": "All"}])
    run(f"{code} --frame frame.csv")
    assert by_id("coded.csv")["02000"]["codes"] == "Parking"


def test_rows_picked_from_a_result_all_count_and_in_a_whole_one_those_changed(run, survey):
    def inspected():
        return {
            row["id"]: row["codes"] for row in load("coded.csv") if row["status"] == "inspected"
        }

    run(CODE)
    first, second, *_ = load("coded.csv")
    save("done.csv", [first, second | {"codes": "parking"}])
    run(f"{CODE} --reviewed done.csv")
    expected = {first["id"]: first["codes"], second["id"]: "parking"}
    assert inspected() == expected
    *others, last = load("coded.csv")
    save("done.csv", [*others, last | {"codes": "parking"}])
    assert "changed rows count" in run(f"{CODE} --reviewed done.csv")
    assert inspected() == expected | {last["id"]: "parking"}


def test_a_model_for_review_does_not_code(run, survey):
    save("seeds.csv", documents(40, seed=1))
    run("train seeds.csv --out matter.model")
    assert "for `review`" in run("code survey.csv --model matter.model --out a.csv", fails=True)


def test_a_code_with_no_examples_is_kept_and_marked(run, survey):
    save("frame.csv", [{"code": code} for code in ("price", "queue", "staff", "parking")])
    run(f"{CODE} --frame frame.csv --frequencies table.csv")
    assert [row["low_support"] for row in load("table.csv")] == ["", "", "", "yes"]
    coded = load("coded.csv")
    assert sum(row["codes"] == TRUTH[row["id"]]["codes"] for row in coded) > len(coded) / 2
    assert not any("parking" in row["codes"] for row in coded)


def test_a_partly_coded_file_is_its_own_examples(run):
    rows = [row for row in answers(200, seed=1) if row["codes"]]
    save("survey.csv", rows[:100] + [row | {"codes": ""} for row in rows[100:]])
    run("code survey.csv --examples survey.csv --out coded.csv")
    coded = load("coded.csv")
    assert only(coded[:100], "id", "text", "codes") == rows[:100]
    assert {row["status"] for row in coded[100:]} == {"automatic"}
    assert sum(bool(row["codes"]) for row in coded[100:]) > len(coded[100:]) / 2


def test_weights_nets_and_binary_columns_from_own_posteriors(run):
    names = ("id", "text", "p_1", "p_2", "Weight")
    rows = [
        ("01", "a", 1, 1, 3),
        ("02", "b", 1, 0, 0.5),
        ("03", "c", 0, 0, 1.5),
        ("04", "", 0, 1, 9),
    ]
    save("survey.csv", [dict(zip(names, row, strict=True)) for row in rows])
    save("frame.csv", [{"code": n, "label": f"Word {n}", "net": "Any"} for n in (1, 2)])
    run("code survey.csv --frame frame.csv --frequencies table.csv --binary --out coded.sav")
    table = [(row["code"], row["label"], row["assigned_percent"]) for row in load("table.csv")]
    assert table == [("1", "Word 1", "70"), ("2", "Word 2", "60"), ("Any", "", "70")]
    coded = pyreadstat.read_sav("coded.sav", output_format="dict")[0]
    assert (coded["id"], coded["code_2"]) == (["01", "02", "03", "04"], [1, 0, 0, None])


def test_single_code_is_held_to(run, survey):
    assert "examples.csv, row" in run(f"{CODE} --single-code", fails=True)
    save("examples.csv", [row for row in answers(120, seed=1) if len(row["codes"]) == 5])
    run(f"{CODE} --single-code")
    assert {row["codes"] for row in load("coded.csv")} == {"price", "queue", "staff"}
    save("done.csv", [{"id": "02000", "codes": "price;staff"}])
    assert "done.csv, row 2" in run(f"{CODE} --single-code --reviewed done.csv", fails=True)


def test_a_model_codes_the_next_wave(run, survey):
    run("train examples.csv --out wave.model")
    run("code survey.csv --model wave.model --out next.xlsx")
    coded = load("next.xlsx")
    assert sum(row["codes"] == TRUTH[row["id"]]["codes"] for row in coded) > len(coded) / 2
    save("done.csv", [{"id": "02000", "codes": "parking"}])
    run("code survey.csv --model wave.model --reviewed done.csv --out next.xlsx")
    assert 1 <= sum("parking" in row["codes"] for row in load("next.xlsx")) < len(coded) / 4


def test_an_audit_of_everything_shows_the_true_accuracy(run):
    coded = {"1": "a;b", "2": "a", "3": "", "4": "b"}
    right = {"1": {"codes": "b;a"}, "2": {"codes": "c"}, "3": {"checked": "x"}, "4": {"codes": "b"}}
    rows = [{"id": key, "codes": codes, "status": ""} for key, codes in coded.items()]
    save("coded.csv", [*rows, {"id": "5", "codes": "", "status": "blank"}])
    run("sample draw coded.csv --out audit.xlsx")
    assert {row["codes"] for row in load("audit.xlsx")} == {""}
    fill_in("audit.xlsx", lambda row: right[row["id"]])
    run("sample evaluate coded.csv audit.xlsx --out evidence.csv")
    values = {row["measure"]: float(row["value"]) for row in load("evidence.csv")}
    assert (values["f1"], values["exact_match"], values["f1 of b"]) == (0.75, 0.75, 1)


def test_feature_vectors_are_coded(run):
    rows = (f"{1 + n % 2} {1 + n % 2}:1 {5 + n % 3}:0.5 # e{n}\n" for n in range(40))
    Path("examples.svm").write_text("".join(rows))
    Path("survey.svm").write_text(" 1:1 # a\n 2:1 9:0.1 # b\n")
    run("code survey.svm --examples examples.svm --out coded.csv --report report.html")
    assert [row["codes"] for row in load("coded.csv")] == ["1", "2"]
