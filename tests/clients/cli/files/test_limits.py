"""A small file cannot ask for much memory, and one long document does not stop a run."""

import gzip
import sys
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats import decoding, delimited
from tests.clients.cli.files.helpers import collection_of, load_file, read, saved

capped = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")


@pytest.mark.parametrize(
    ("name", "start", "filling"),
    [
        ("a.csv", "id,text\n1,a\n2,", "x"),
        ("a.csv", 'id,text\n1,a\n2,"', "a line of forty letters or thereabouts.\n"),
        ("a.dat", load_file(("id", "text"), ("1", "a")) + "þ2þ\x14þ", "x"),
        ("a.jsonl", '{"id": 1}\n{"id": 2}\n{"text": "', "x"),
        ("a.svm", "1 1:1\n1 1:1\n1 ", "1:1 "),
    ],
)
def test_an_endless_row_is_refused_before_it_is_held(tmp_path, monkeypatch, name, start, filling):
    for module in (decoding, delimited):
        monkeypatch.setattr(module, "MAX_ROW_BYTES", 2 << 20)
    monkeypatch.setattr(decoding, "HEAD_BYTES", 1 << 10)
    more = gzip.compress(filling.encode() * ((1 << 20) // len(filling)))
    path = saved(tmp_path, f"{name}.gz", gzip.compress(start.encode()) + more * 500)
    tracemalloc.start()
    with pytest.raises(FileProblem, match="row 3: it is longer than"):
        read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 << 20


def test_endless_lines_and_columns_are_refused(tmp_path):
    with pytest.raises(FileProblem, match="millions of like lines"):
        read(saved(tmp_path, "a.csv.gz", gzip.compress(b"id,text\n" + b"\n" * 3_000_000)))
    with pytest.raises(FileProblem, match="more than 50,000 columns"):
        read(saved(tmp_path, "a.csv", "id,text" + ",x" * 60_000))


@capped
@pytest.mark.parametrize("cell", ["BZ1048576", "H1048576"])
def test_a_stray_far_cell_is_refused(tmp_path, monkeypatch, cell):
    monkeypatch.setenv("RUST_BACKTRACE", "1")
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active["A1"] = book.active[cell] = "text"
    book.save(path)
    with pytest.raises(FileProblem, match="stray cell"):
        read(path)


@capped
def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", *["long"] * 600])
    with zipfile.ZipFile(path) as parts:
        contents = {name: parts.read(name) for name in parts.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as parts:
        for name, content in contents.items():
            is_texts = name == "xl/sharedStrings.xml"
            parts.writestr(
                name, content.replace(b"long", b"x" * (1 << 21)) if is_texts else content
            )
    with pytest.raises(FileProblem, match="far more memory"):
        read(path)


def test_a_text_past_the_limit_is_blank(tmp_path, capsys):
    saved(tmp_path, "b.txt", "é" * 60, "cp1252")
    content = load_file(("id", "text"), ("1", "é" * 51), ("2", "é" * 50), ("3", "b.txt"))
    rows = collection_of(saved(tmp_path, "a.dat", content), max_text_bytes=100)
    assert [text for chunk in rows.chunks() for text in chunk.texts] == ["", "é" * 50, ""]
    assert "row 2 counts as having no text" in capsys.readouterr().err
