import json
from pathlib import Path

import pytest

from reviewrank_cli.manifest.comparing import compare
from reviewrank_cli.manifest.record import file_sha256
from tests.clients.cli.commands.helpers import load, save

MANIFEST = Path("plan.csv.manifest.json")


@pytest.fixture
def record(run):
    rows = [{"id": n, "p_responsive": 0.3 + n / 100, "p_privileged": 0} for n in range(30)]
    save("own.csv", rows)
    run("review own.csv --costs cs1 --out plan.csv")
    return json.loads(MANIFEST.read_text())


def made_otherwise(record, change):
    """As if another machine had written this plan and its manifest."""
    rows = load("plan.csv")
    change(sorted(rows, key=lambda row: int(row["rank"])))
    save("plan.csv", rows)
    outputs = {"plan.csv": file_sha256(Path("plan.csv"))}
    MANIFEST.write_text(json.dumps(record | {"outputs": outputs, "result_sha256": "other"}))


def swap(first, second):
    first["rank"], second["rank"] = second["rank"], first["rank"]


def test_near_ties_may_change_places(run, record):
    made_otherwise(record, lambda rows: swap(rows[4], rows[5]))
    output = run(f"rerun {MANIFEST} --retrain")
    assert "is the same" in output and "2 ranks moved, by at most 1 place" in output
    Path("plan.csv").unlink()
    assert "plan.csv, as it was written, is needed" in run(f"rerun {MANIFEST}", fails=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: swap(rows[0], rows[20]), "2 ranks moved, by at most 20 places"),
        (lambda rows: rows[3].update(decision="log"), "1 row came out differently"),
    ],
)
def test_another_order_or_decision_is_not_the_same(run, record, change, message):
    made_otherwise(record, change)
    assert f"NOT the same: {message}" in run(f"rerun {MANIFEST}", fails=True)


@pytest.mark.parametrize(
    "change",
    [
        {"options": []},
        {"options": {"reviewed": [[[[]]]]}},
        {"options": {"costs": {}}},
        {"inputs": {"a\0": ""}},
        {"outputs": {}},
        {"command": []},
        {"trained_model": "unlisted"},
    ],
)
def test_a_malformed_manifest_gets_a_message(run, record, change):
    MANIFEST.write_text(json.dumps(record | change))
    assert "not a manifest" in run(f"rerun {MANIFEST}", fails=True)


def test_a_deeply_nested_manifest_gets_a_message_and_stops_no_new_run(run, record):
    MANIFEST.write_text("[" * 100_000)
    assert "not a manifest" in run(f"rerun {MANIFEST}", fails=True)
    run("review own.csv --costs cs1 --out plan.csv")


def test_a_manifest_cannot_name_an_output(run, record):
    record["options"]["overlay"] = "planted.csv"
    MANIFEST.write_text(json.dumps(record))
    assert "is the same" in run(f"rerun {MANIFEST}")
    assert not Path("planted.csv").exists()


def test_results_of_several_questions_are_compared(tmp_path):
    def result(name, rows):
        Path(tmp_path, name).write_text(
            f"id,Q1_rank,Q1_same_as,Q2_codes,Q2_rank,Q2_same_as\n{rows}"
        )
        return tmp_path / name

    first = result("first.csv", "1,1,,a,3,\n2,2,,b,4,\n")
    assert compare(first, result("swapped.csv", "1,1,,a,4,\n2,2,,b,3,\n"))[0]
    assert not compare(first, result("recoded.csv", "1,1,,a,4,\n2,2,,a,3,\n"))[0]
