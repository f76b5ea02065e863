"""The answers' file, its weights, and frames."""

import re

import pytest

from reviewrank import Net
from reviewrank_cli.files.coding.frame import read_frames
from reviewrank_cli.files.coding.weights import read_weights
from reviewrank_cli.files.errors import FileProblem
from tests.clients.cli.files.coding.helpers import frame_of, survey_of
from tests.clients.cli.files.helpers import saved

QUALTRICS = """\
StartDate,Status,ResponseId,DistributionChannel,Q2
Start Date,Response Type,Response ID,Distribution Channel,What could be better?
{'ImportId':'startDate'},{'ImportId':'status'},{'ImportId':'id'},{'ImportId':'d'},{'ImportId':'QID2_TEXT'}
"""


@pytest.mark.parametrize(
    ("real", "others"),
    [
        (("IP Address", "Imported"), ["Survey Preview,preview", "Spam,anonymous", "Survey Test,"]),
        (("0", "16"), ["1,", "8,anonymous", "2,", "12,", "17,"]),
        (("IP-Adresse", "Offline"), ["Umfragevorschau,preview"]),
    ],
)
def test_qualtrics_previews_and_spam_are_no_respondents(tmp_path, real, others):
    rows = [*others, *(f"{status},anonymous" for status in real)]
    body = "".join(f"2026,{row.replace(',', f',R_{n},')},too dear\n" for n, row in enumerate(rows))
    survey = survey_of(tmp_path, QUALTRICS + body)
    assert survey.ids == [f"R_{len(others)}", f"R_{len(others) + 1}"]
    assert survey.questions[0].title == "What could be better?"


def test_a_platforms_mark_for_no_answer_is_a_blank(tmp_path):
    cells = ["-99", "-99.0", "-77", "-98", "too dear", "NA"]
    survey = survey_of(tmp_path, "id,Why\n" + "".join(f"{n},{c}\n" for n, c in enumerate(cells)))
    assert survey.questions[0].contents == ["", "", "", "", "too dear", "NA"]


@pytest.mark.parametrize(
    ("header", "rows", "right"),
    [
        ("weight", ["0.5", "1.5"], [0.5, 1.5]),
        ("weight", ["3", "1"], [3, 1]),
        ("Survey weight", ["900", "2100"], [900, 2100]),
        ("height,weight", ["160,0.5", "190,1.5"], [0.5, 1.5]),
        ("Height (cm),weight", ["160,50", "190,150"], None),
        ("weight_kg", ["50.5", "80"], None),
        ("weight", ["50", "150"], "averages 100.0.*--weight-column.*--unweighted"),
        ("final_wt", ["0.5", "1.5"], "'final_wt' may matter"),
        ("weight", ["1", "heavy"], "row 3: .*--unweighted"),
    ],
)
def test_weights_are_told_from_kilograms(tmp_path, header, rows, right):
    survey = survey_of(tmp_path, f"id,text,{header}\na,x,{rows[0]}\nb,y,{rows[1]}\n")
    if isinstance(right, str):
        with pytest.raises(FileProblem) as caught:
            read_weights(survey, None)
        assert re.search(right, caught.value.message)
    else:
        weights = read_weights(survey, None)[1]
        assert (weights if weights is None else weights.tolist()) == right


def test_groups_ignore_letter_case_and_leave_out_blanks(tmp_path):
    survey = survey_of(tmp_path, "id,text,wave\n1,a,W10\n2,b,w9\n3,c,W9 \n4,d,\n5,e,-99\n")
    grouping, groups = survey.grouping("Wave")
    assert (grouping.groups, groups.tolist()) == (("w9", "W10"), [1, 0, 0, -1, -1])


def test_a_frame_has_nets_synonyms_and_earlier_codes(tmp_path):
    content = (
        "Code,Label,Description,Synonyms,Net,Exclusive,Formerly\n"
        '01,Cheap,Low prices,"bargain, chep",Value; All,,"7, 1"\n'
        "02,Offers,,,VALUE,no,\n99,Nothing,,,,yes,\n"
    )
    frame = frame_of(tmp_path, content)
    assert vars(frame.brief()[0]) == {
        "name": "01",
        "description": "Cheap: Low prices",
        "synonyms": ("bargain", "chep"),
        "formerly": ("7", "01"),
    }
    assert frame.rules().nets == (Net("Value", ("01", "02")), Net("All", ("01",)))
    assert frame.rules().exclusive_codes == ("99",)
    with pytest.raises(FileProblem, match="row 5: the code '1' is repeated"):
        frame_of(tmp_path, content + "1,Again,,,,,\n")


def test_questions_have_one_frame_or_their_own(tmp_path):
    def codes(*contents):
        paths = [saved(tmp_path, f"{n}.csv", content) for n, content in enumerate(contents)]
        return [[e.code for e in frame.entries] for frame in read_frames(paths, ["Q1", "Q2"])]

    assert codes("code\na\n") == [["a"], ["a"]]
    assert codes("code\na\n", "code\nb\n") == [["a"], ["b"]]
    assert codes("code,question\na,Q1\nb,q2\nz,\n") == [["a", "z"], ["b", "z"]]
    with pytest.raises(FileProblem, match="and not 'Q2'"):
        codes("code,question\na,Q1\nb,Q22\n")
