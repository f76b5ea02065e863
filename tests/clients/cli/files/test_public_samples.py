"""Files that real products exported. See formats/ORIGINS.md in the reference folder."""

import pytest

from reviewrank_cli.files.errors import FileProblem
from tests.clients.cli.files.helpers import read


def extracted(number):
    return f"Sample Extracted text for EDRM-Sample{number}.txt"


@pytest.mark.parametrize(
    ("name", "rows", "first"),
    [
        ("qualtrics/sample.csv", 1, ("R_2YPOQ602ER1jkf1", "Hello World!")),
        ("qualtrics/sample_legacy.csv", 1, ("R_2YPOQ602ER1jkf1", "Hello World!")),
        ("surveymonkey/MIDWEST.csv", 2778, ("3126807211", "Southern")),
        ("relativity/load_file_01.dat", 4, ("Sample_0000001", extracted(1))),
        ("relativity/load_file_04.dat", 2, ("Sample_|_00000013", extracted(9))),
        ("relativity/VOL01", 10, ("EDRM-Sample1", extracted(1))),
        ("spss/sample.sav", 5, ("1", "a")),
    ],
)
def test_read_with_no_options(reference, name, rows, first):
    found = read(reference / "formats" / name)
    assert (len(found), found[0]) == (rows, first)


def test_telugu_in_spss(reference):
    ((key, text),) = read(reference / "formats/spss/tegulu.sav")
    assert key == "210"
    assert all("\u0c00" <= char <= "\u0c7f" for char in text.replace(" ", ""))


NUMBERED = {"no_header": True, "id_column": ("1",), "text_column": ("13",)}


@pytest.mark.parametrize(
    ("name", "options", "rows", "first"),
    [
        ("relativity/load_file_02.dat", NUMBERED, 2, ("Sample_0000005", extracted(5))),
        ("relativity/load_file_03.dat", NUMBERED, 2, ("Sample_0000007", extracted(7))),
        ("relativity/rdo_load_file_02.dat", {"text_column": ("Name",)}, 3, ("1042404", "RDO_")),
        ("spss/simple_alltypes.sav", {"text_column": ("str",)}, 6, ("1", "red")),
    ],
)
def test_read_with_the_options_that_the_message_names(reference, name, options, rows, first):
    with pytest.raises(FileProblem) as refusal:
        read(reference / "formats" / name)
    assert all(f"--{option.replace('_', '-')}" in refusal.value.message for option in options)
    found = read(reference / "formats" / name, **options)
    assert (len(found), found[0][0]) == (rows, first[0])
    assert found[0][1].startswith(first[1])
