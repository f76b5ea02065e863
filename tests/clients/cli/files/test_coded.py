"""Frames, coded examples and work lists that come back."""

import pytest

from reviewrank import Net
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.inputs.coded import read_coding_examples, read_inspections
from reviewrank_cli.files.inputs.codes import CodeList
from reviewrank_cli.files.inputs.frame import read_frame
from reviewrank_cli.files.reading import Reading
from tests.clients.cli.files.helpers import collection_of, saved

IDS = ["007", "b", "=c"]


def files(folder, *contents):
    return [saved(folder, f"{n}.csv", content) for n, content in enumerate(contents)]


@pytest.mark.parametrize(
    ("content", "reading"),
    [
        ("id,text,codes\n1,a,104;31\n2,b,31\n3,c,\n", {}),
        ('id,text,Code\n1,a,"104, 31"\n2,b, 031.0; \n3,c,\n', {}),
        ("id,text,Code 1,Code 2\n1,a,104,31\n2,b,,31\n3,c,,\n", {}),
        ("id,text,Q5_a,Q5_b\n1,a,104,31\n2,b,31,\n3,c,,\n", {"code_columns": ("q5_*",)}),
        ("id,text,Finished,31,104\n1,a,1,1,1\n2,b,1,1,0\n3,c,0,0,0\n", {}),
        ("id,text,code_31,code_104\n1,a,x,x\n2,b,x,\n3,c,,\n", {}),
    ],
)
def test_codes_in_each_shape_read_the_same(tmp_path, content, reading):
    examples = read_coding_examples(saved(tmp_path, "a.csv", content), Reading(**reading))
    assert examples.labels == ("31", "104")
    assert examples.answers.tolist() == [[1, 1], [1, 0], [0, 0]]


def test_code_columns_that_fit_nothing_are_an_error(tmp_path):
    with pytest.raises(FileProblem, match="'Q6' fits none"):
        path = saved(tmp_path, "a.csv", "id,text,Q5,category\n1,a,301,shop\n")
        read_coding_examples(path, Reading(code_columns=("Q6",)))


def test_a_stray_cell_does_not_drop_a_code(tmp_path):
    content = "id,text,price,staff\n1,a,1,0\n2,b,0,1\n3,c,0,0\n4,d,#REF!,1\n"
    with pytest.raises(FileProblem, match="row 5: in column 'price'"):
        read_coding_examples(saved(tmp_path, "a.csv", content), Reading())


def test_a_name_with_a_comma_is_one_code(tmp_path):
    path = saved(tmp_path, "a.csv", 'id,text,codes\n1,a,"Food, drink"\n2,b,Food\n3,c,FOOD\n')
    assert read_coding_examples(path, Reading()).labels == ("Food", "Food, drink")


def test_empty_codes_are_not_taken_for_none_where_they_may_be_uncoded(tmp_path):
    content = "id,text,codes\n0,dear,price\n" + "".join(f"{n},so so,\n" for n in range(1, 30))
    path = saved(tmp_path, "a.csv", content)
    assert read_coding_examples(path, Reading(), collection_of(path)).ids == ["0"]
    with pytest.raises(FileProblem, match=r"row 3: .*--empty-codes"):
        read_coding_examples(path, Reading())
    assert len(read_coding_examples(path, Reading(empty_codes="none")).ids) == 30
    assert len(read_coding_examples(path, Reading(empty_codes="uncoded")).ids) == 1


def test_a_work_list_tells_untouched_from_confirmed_from_no_codes(tmp_path):
    paths = files(
        tmp_path,
        "id,codes,checked,suggested\n"
        "untouched,a;b,,a;b\nuntouched and empty,,,\nreordered,B; a,,a;b\n"
        "confirmed,a,x,a\nconfirmed empty,,x,\ncorrected,b,,a\nemptied,,,a\n",
        "id,codes\nplain,a\nplain empty,\n",
    )
    ids = ["confirmed", "confirmed empty", "corrected", "emptied", "plain", "plain empty"]
    ids += ["untouched", "untouched and empty", "reordered"]
    found = read_inspections(paths, Reading(), ids, CodeList(["a", "b"]))
    assert found == {0: [0], 1: [], 2: [1], 3: [], 4: [0], 5: []}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,codes\nb,price\n007,pirce\n", "row 3: the code 'pirce' .*is 'price' meant"),
        ("id,codes,rank\n007,price,1\nb,,2\n=c,,3\n", "a whole result"),
    ],
)
def test_inspections_that_cannot_be_trusted_are_refused(tmp_path, content, message):
    with pytest.raises(FileProblem, match=message):
        read_inspections(files(tmp_path, content), Reading(), IDS, CodeList(["price"], "the frame"))


def test_a_frame_has_nets_and_exclusive_codes(tmp_path):
    content = (
        "Code,Label,Net,Exclusive\n01,Cheap,Value; All,\n02,Offers,VALUE,no\n99,Nothing,,yes\n"
    )
    frame = read_frame(saved(tmp_path, "a.csv", content))
    assert frame.codes == ("01", "02", "99")
    assert frame.wording["02"] == "Offers"
    assert frame.rules.nets == (Net("Value", ("01", "02")), Net("All", ("01",)))
    assert frame.rules.exclusive_codes == ("99",)
    with pytest.raises(FileProblem, match="row 5: the code '1' is repeated"):
        read_frame(saved(tmp_path, "a.csv", content + "1,Again,,\n"))
