"""Codes as people and programs write them."""

import openpyxl
import pandas
import pyreadstat
import pytest

from reviewrank_cli.files.errors import FileProblem
from tests.clients.cli.files.coding.helpers import codes_in
from tests.clients.cli.files.helpers import saved

RIGHT = ["104;310", "310", "", "104"]
FRAME = "code,label\n104,Cold food\n310,Staff\n"


def examples(folder, header, *cells):
    rows = "".join(f"{n},words {n},{cell}\n" for n, cell in enumerate(cells))
    return saved(folder, "a.csv", f"id,text,{header}\n{rows}")


def joined(folder, *cells):
    return examples(folder, "codes", *(f'"{cell}"' for cell in cells))


@pytest.mark.parametrize("frame", [None, FRAME])
@pytest.mark.parametrize(
    ("header", "cells", "reading"),
    [
        ("codes", ["104;310", " 0310.0; ", "", "104"], {}),
        *(("Code", [f'"104{s}310"', "310", "", "104"], {}) for s in [*" ,|/+.-", ", ", " & ", ""]),
        ("code2,code1", ["310.0,104.0", ",3.1E+02", ",", ",104.0"], {}),
        ("Code 1,Code 2", ["104,310", ",310", ",", "104,"], {}),
        *(
            ("code1,code2", ["104,310", f"310,{e}", f"{e},{e}", f"104,{e}"], {})
            for e in ("NA", "N/A", "NaN", "NULL", "None", "0", "-99", "-1", ".", "#NULL!", "<NA>")
        ),
        ("Q5_a,Q5_b", ["104,310", "310,", ",", "104,"], {"code_columns": ("q5_*",)}),
        ("Finished,104,310", ["1,1,1", "1,0,1", "0,0,0", "1,1,0"], {}),
        ("code_104,code_310", ["x,x", ",x", ",", "x,"], {}),
        *(
            (
                "T (choice=104),T (choice=310)",
                [f"{y},{y}", f"{n},{y}", f"{n},{n}", f"{y},{n}"],
                {"code_columns": ("T*",), "map_value": mapped},
            )
            for y, n, mapped in [
                ("Checked", "Unchecked", ()),
                ("Mentioned", "Not mentioned", ()),
                ("1", "2", ("2=no",)),
            ]
        ),
    ],
)
def test_codes_in_each_shape_read_the_same(tmp_path, header, cells, reading, frame):
    assert codes_in(examples(tmp_path, header, *cells), frame, **reading) == RIGHT


def test_with_a_frame_labels_will_do(tmp_path):
    path = joined(tmp_path, "Staff and cold food", "310 Staff", "NA", "Cold food")
    assert codes_in(path, FRAME) == RIGHT


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        (["Price", "Price, Staff", "Cold, Staff", "Cold"], ["Price", "Price;Staff", "Cold;Staff"]),
        (["Food, drink", "Food", "FOOD"], ["Food, drink", "Food", "Food"]),
        (["Food, drink;Staff", "Staff, rude", "Staff"], ["Food, drink;Staff", "Staff, rude"]),
        (["price staff", "price", "staff"], ["price;staff"]),
        (["Price rises", "Price", "9/11", "N/A", "None"], ["Price rises", "Price", "9/11", "N/A"]),
        (["101102", "101103", "102103", "101", "102"], ["101;102", "101;103", "102;103"]),
    ],
)
def test_a_separator_is_told_from_a_part_of_a_name(tmp_path, cells, right):
    assert codes_in(joined(tmp_path, *cells))[: len(right)] == right


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["Price", "Staff", "Price, Staff", "Food, drink"], "row 5: a comma .*--frame"),
        (["cold", "price", "cold/staff", "price/staff"], "row 4: .*one code or several"),
        (["101", "101205"], "row 3: 101205 looks like several"),
        (["101", "#N/A"], "row 3: .*--map-value '#N/A=empty'"),
        (["101", "NA"], "row 3: NA may be a code or an empty cell"),
    ],
)
def test_what_cannot_be_known_stops_the_run(tmp_path, cells, message):
    with pytest.raises(FileProblem, match=message):
        codes_in(joined(tmp_path, *cells))


def test_the_options_that_are_named_settle_it(tmp_path):
    path = joined(tmp_path, "101", "#N/A", "NA")
    assert codes_in(path, map_value=("#N/A=empty", "NA=empty")) == ["101", "", ""]
    assert codes_in(path, "code\n101\nNA\n", map_value=("#N/A=101",)) == ["101", "101", "NA"]


@pytest.mark.parametrize(
    ("header", "cells", "reading", "message"),
    [
        ("Q5,category", ["301,shop"], {"code_columns": ("Q6",)}, "'Q6' fits none"),
        ("price,staff", ["1,0", "0,1", "0,0", "#REF!,1"], {}, "row 5: in column 'price'"),
        ("code1,code2,code3", ["1,2,2", "2,1,2", "2,2,1"], {}, "row 2: '2' stands in several"),
    ],
)
def test_columns_that_hold_no_codes_are_named(tmp_path, header, cells, reading, message):
    with pytest.raises(FileProblem, match=message):
        codes_in(examples(tmp_path, header, *cells), **reading)


def test_a_code_that_the_frame_lacks_is_named(tmp_path):
    with pytest.raises(FileProblem, match=r"row 3: the code 'pirce' .*is 'price' meant"):
        codes_in(joined(tmp_path, "price", "pirce"), "code\nprice\n")


def test_an_error_cell_in_a_workbook_is_not_taken_for_no_code(tmp_path):
    book = openpyxl.Workbook()
    for row in (("id", "text", "codes"), (1, "dear", 101), (2, "rude", "#N/A")):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(FileProblem, match=r"row 3: .*spreadsheet's error"):
        codes_in(tmp_path / "a.xlsx")


def spss(folder, columns, labels, missing=()):
    table = pandas.DataFrame({"id": list("abcd"), "text": ["some words"] * 4, **columns})
    pyreadstat.write_sav(
        table,
        folder / "a.sav",
        variable_value_labels=dict.fromkeys(columns, labels),
        missing_ranges={name: list(missing) for name in columns if missing},
    )
    return folder / "a.sav"


@pytest.mark.parametrize("frame", [None, FRAME + "99,Unsure\n"])
def test_a_code_that_spss_declares_missing_stays_and_padding_goes(tmp_path, frame):
    columns = {"code1": [104, 99, 998, 310], "code2": [310, 998, 998, 998]}
    path = spss(tmp_path, columns, {104: "Cold food", 99: "Unsure"}, [99, 998])
    assert codes_in(path, frame) == ["104;310", "99", "", "310"]


def test_spss_columns_of_one_and_two_are_mentioned_and_not(tmp_path):
    columns = {"Q5_104": [1, 2, 2, 1], "Q5_310": [1, 1, 2, 2]}
    path = spss(tmp_path, columns, {1: "Mentioned", 2: "Not mentioned", 9: "Skipped"}, [9])
    assert codes_in(path, FRAME) == RIGHT
