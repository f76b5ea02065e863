import csv
import signal
import subprocess
import sys

import numpy as np
import openpyxl
import pyreadstat
import pytest

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.inputs.matching import positions_of
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.spreadsheet_text import restored
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing import excel_writer
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import SUFFIXES, write_table
from tests.clients.cli.files.helpers import collection_of, read, saved

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", '=HYPERLINK("x","y")']
AWKWARD = ['a "b", c;', "two\nlines", "þorn", "<r>a & b</r>", "_x0041_", "bell\x07", "😊 नमस्ते", ""]


def written(path, columns):
    with Outputs() as outputs:
        write_table(outputs, path, columns)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_ids_and_text_come_back_from_every_format(tmp_path, suffix):
    texts = [*FORMULAS, *AWKWARD]
    ids = ["007", "7", "=A1", "-x", "1-2", *(f"d{n}" for n in range(5, len(texts)))]
    path = written(tmp_path / f"a{suffix}", {"id": ids, "text": texts})
    assert [restored(text) for _, text in read(path)] == texts
    assert positions_of(collection_of(path), ids).tolist() == list(range(len(ids)))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_numbers_and_gaps_come_back_from_every_format(tmp_path, suffix):
    columns = {
        "id": ["a", "b", "c"],
        "rank": np.array([np.nan, 12_345_678, 1]),
        "share": np.array([0.25, 0.5, np.nan], np.float32),
        "flag": np.ma.masked_array([True, False, False], [False, False, True]),
    }
    rows = Table(written(tmp_path / f"a{suffix}", columns), Reading()).rows()
    yes, no = ("Yes", "No") if suffix == ".sav" else ("1", "0")
    expected = [["a", "", "0.25", yes], ["b", "12345678", "0.5", no], ["c", "1", "", ""]]
    assert [cells for _, cells in rows] == expected


def test_no_cell_of_a_csv_file_is_a_formula(tmp_path):
    path = written(tmp_path / "a.csv", {"=name": [*FORMULAS, "-5", "-", "a;=1"]})
    with path.open(newline="") as stream:
        cells = [row[0] for row in csv.reader(stream)]
    assert cells == ["'=name", *("'" + formula for formula in FORMULAS), "-5", "-", "a;=1"]


def test_a_workbook_opens_with_control_characters_and_holds_only_text(tmp_path):
    texts = [*FORMULAS, "nul\0 esc\x1b \ufffe \ud800", "😊" * 20_000]
    path = written(tmp_path / "a.xlsx", {"text": texts, "rank": np.arange(len(texts))})
    sheet = openpyxl.load_workbook(path).active
    cells = list(sheet["A"])[1:]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert [cell.value for cell in cells[: len(FORMULAS)]] == FORMULAS
    assert cells[-1].value == "😊" * 16_383
    assert sheet["B3"].value == 1
    assert openpyxl.load_workbook(path, read_only=True).active.max_row == len(texts) + 1


def test_more_rows_than_excel_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(excel_writer, "MOST_ROWS", 3)
    with pytest.raises(FileProblem, match=r"write \.csv"):
        written(tmp_path / "a.xlsx", {"id": ["a", "b", "c"]})
    assert not list(tmp_path.iterdir())


def test_spss_variables_get_legal_names_and_keep_the_real_ones_as_labels(tmp_path):
    names = ["code_Food & drink", "code_food, drink", "价格", "to", "x" * 300]
    path = written(tmp_path / "a.sav", {name: np.array([True]) for name in names})
    about = pyreadstat.read_sav(str(path))[1]
    assert about.column_labels == [*names[:-1], "x" * 255]
    assert len({name.lower() for name in about.column_names}) == len(names)


def test_a_failure_leaves_earlier_results_as_they_were(tmp_path):
    earlier = saved(tmp_path, "a.csv", "earlier")
    with pytest.raises(KeyboardInterrupt), Outputs() as outputs:
        write_table(outputs, earlier, {"id": ["1"]})
        write_table(outputs, tmp_path / "b.csv", {"id": ["1"]})
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "earlier")]


def test_an_input_is_not_written_over_under_any_name(tmp_path):
    source = saved(tmp_path, "in/a.csv", "input")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ("in/a.csv", "in/../in/a.csv", "soft.csv", "hard.csv"):
        with pytest.raises(FileProblem, match="is an input"):
            Outputs([source]).check(tmp_path / name)
    with pytest.raises(FileProblem, match="is an input"):
        Outputs([source.parent]).check(tmp_path / "in/plan.csv")


def test_a_private_file_stays_private(tmp_path):
    path = saved(tmp_path, "a.csv", "earlier")
    path.chmod(0o600)
    assert written(path, {"id": ["1"]}).stat().st_mode & 0o777 == 0o600


def test_a_new_file_is_private_only_while_it_is_written(tmp_path):
    with Outputs() as outputs:
        write_table(outputs, tmp_path / "a.xlsx", {"id": ["1"]})
        assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}
    usual = saved(tmp_path, "usual", "").stat().st_mode
    assert (tmp_path / "a.xlsx").stat().st_mode == usual


WRITER = """
import click, os, resource
from pathlib import Path
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.main import main
def write():
    with Outputs() as outputs:
        write_table(outputs, Path("a.csv"), dict(text=["secret"]))
        {}
main.get_command = lambda *_: click.command(write)
main(["write"])
"""


def write_and(folder, then):
    command = [sys.executable, "-B", "-c", WRITER.format(then)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_text_behind(tmp_path, number):
    # Under nohup, a child would inherit that SIGHUP is ignored.
    before = signal.signal(number, signal.SIG_DFL)
    ended = write_and(tmp_path, f"os.kill(os.getpid(), {number:d})")
    signal.signal(number, before)
    assert (ended.returncode, list(tmp_path.iterdir())) == (128 + number, [])


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_a_failed_write_names_its_file(tmp_path, name):
    ended = write_and(
        tmp_path,
        "resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)); "
        f"write_table(outputs, Path('{name}'), dict(text=['long' * 500]))",
    )
    assert f"{name}: it cannot be written (File too large)" in ended.stderr
    assert not list(tmp_path.iterdir())
