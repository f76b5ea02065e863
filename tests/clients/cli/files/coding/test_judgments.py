"""Which rows count, for which question, in what order, and for which codes."""

import pytest

from reviewrank_cli.files.errors import FileProblem
from reviewrank_service.rounds.judgments import resolve
from tests.clients.cli.files.coding.helpers import judgments_of, said

AB = "code\na\nb\n"
TWO = "id,Q1,Q2\n1,good food,rude staff\n2,nice view,too dear\n"
BOTH = {"answers": TWO, "text_column": ("Q1", "Q2"), "frame": AB}


def bare(rows, codes):
    return "id,codes\n" + "".join(f"{row},{codes(row)}\n" for row in rows)


def test_a_work_list_tells_untouched_from_confirmed_from_no_codes(tmp_path):
    work = (
        "id,codes,checked,suggested\n0,a;b,,a;b\n1,,,\n2,B; a,,a;b\n3,a,x,a\n4,,x,\n5,b,,a\n6,,,a\n"
    )
    table = judgments_of(tmp_path, reviewed=[work, "id,codes\n7,a\n8,\n"], frame=AB)
    assert said(table) == [(3, "a"), (4, ""), (5, "b"), (6, ""), (7, "a"), (8, "")]


def test_a_whole_result_that_shows_no_checking_is_refused(tmp_path):
    result = "id,codes,rank\n1,a,1\n2,,2\n"
    with pytest.raises(FileProblem, match="a whole result"):
        judgments_of(tmp_path, reviewed=[result], answers="id,text\n1,x\n2,y\n")


def test_of_the_last_waves_result_only_what_people_decided_is_an_example(tmp_path):
    result = (
        "id,text,codes,rank,status,suggested,offered_codes\n1,old,a,1,automatic,a,\n"
        "2,older,b,,inspected,b,a;b\n3,oldest,a;b,2,automatic,a;b,a\n"
    )
    assert said(judgments_of(tmp_path, [result], frame=AB)) == [(200, "b"), (201, "a;b?")]


def test_every_file_of_examples_counts(tmp_path):
    files = ["id,text,codes\n1,one,a\n", "id,text,codes\n1,two,b\n"]
    assert said(judgments_of(tmp_path, files)) == [(200, "a;b?"), (201, "a?;b")]


@pytest.mark.parametrize("text", [True, False])
def test_no_code_in_a_separate_file_of_examples_is_a_judgment(tmp_path, text):
    content = "id,text,codes\n1,answer 1,a\n2,answer 2,\n" if text else "id,codes\n1,a\n2,\n"
    assert said(judgments_of(tmp_path, [content])) == [(1, "a"), (2, "")]


def test_empty_codes_are_not_taken_for_none_where_they_may_be_uncoded(tmp_path):
    partly = "id,text,codes\n0,dear,price\n" + "".join(f"{n},so so {n},\n" for n in range(1, 30))
    assert said(judgments_of(tmp_path, [partly], answers=partly)) == [(0, "price")]
    assert said(judgments_of(tmp_path, [partly + "\n"], answers=partly)) == [(0, "price")]
    with pytest.raises(FileProblem, match=r"row 3: .*--empty-codes"):
        judgments_of(tmp_path, [partly])
    assert len(judgments_of(tmp_path, [partly], empty_codes="none").rows) == 30
    assert len(judgments_of(tmp_path, [partly], empty_codes="uncoded").rows) == 1


@pytest.mark.parametrize(
    ("content", "right"),
    [
        ("id,Q1,Q2,Q1_codes,Q2_codes\n1,good food,rude staff,a,b\n", [(0, "a"), (2, "b")]),
        ("id,Q1,Q2,Q2_code1,Q2_code2\n1,good food,rude staff,a,b\n", [(2, "a;b")]),
        ("id,Q2,codes\n2,too dear,b\n", [(3, "b")]),
        ("id,question,text,codes\n2,Q2,too dear,b\n2,Q1,nice view,a\n", [(1, "a"), (3, "b")]),
        ("id,text,codes\n2,too dear,b\n1,good food,a\n9,other,a\n", [(3, "b"), (0, "a"), (4, "a")]),
    ],
)
def test_codes_go_with_their_own_questions_text(tmp_path, content, right):
    assert said(judgments_of(tmp_path, [content], **BOTH)) == right


def test_another_questions_codes_are_left_alone(tmp_path):
    wide = "id,Q1,Q2,Q1_code_a,Q2_code_b\n1,good food,rude staff,1,0\n2,nice view,too dear,0,1\n"
    table = judgments_of(tmp_path, [wide], answers=TWO, text_column=("Q2",))
    assert said(table) == [(0, ""), (1, "b")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"examples": ["id,Q1,Q2,codes\n1,good food,rude staff,a\n"]}, "as in Q2_codes"),
        ({"reviewed": ["id,codes\n1,a\n"]}, "does not say which"),
        ({"reviewed": ["id,question,codes\n1,Q1,a\n2,Q7,a\n"]}, "row 3: the question 'Q7'"),
        ({"text_column": ("Q1", "Q3")}, "'Q3' is not among"),
    ],
)
def test_a_question_is_never_guessed(tmp_path, files, message):
    with pytest.raises(FileProblem, match=message):
        judgments_of(tmp_path, **BOTH | files)


def test_a_list_of_another_wave_is_refused(tmp_path):
    other = "id,text,codes\n1,four,a\n2,five,a\n3,six,b\n"
    with pytest.raises(FileProblem, match="most of its texts"):
        judgments_of(tmp_path, reviewed=[other])


@pytest.mark.parametrize(
    ("examples", "reviewed", "stands"),
    [
        (["id,codes\n1,a\n"], ["id,codes\n1,b\n"], [0, 1]),
        ([], ["id,codes,round\n1,b,10\n", "id,codes,round\n1,a,9\n"], [0, 1]),
        ([], ["id,codes,Coded on\n1,b,2026-03-02\n1,a,2026-03-01\n"], [0, 1]),
        ([], ["id,codes,Coded on\n1,b,2026-03-02\n1,a,2026-03-02\n"], [-2, -2]),
        ([], ["id,codes,Coded on\n1,b,03/04/2026\n1,a,04/03/2026\n"], [-2, -2]),
        ([], ["id,codes\n1,a\n", "id,codes\n1,b\n"], [-2, -2]),
        ([], ["id,codes\n1,a\n", "id,codes,round\n1,b,2\n"], [-2, -2]),
        ([], ["id,codes\n1,a\n", "id,codes,round,settles\n1,b,2,reviewed0.csv: a\n"], [0, 1]),
    ],
)
def test_only_an_order_that_is_known_decides(tmp_path, examples, reviewed, stands):
    both = "id,text,codes\nx,elsewhere,a;b\n"
    table = judgments_of(tmp_path, [both, *examples], reviewed, AB)
    assert resolve(table, 201, 2).values[0].tolist() == stands


def test_a_work_list_knows_which_codes_its_coder_had(tmp_path):
    work = "id,codes,checked,suggested,offered_codes\n0,a,x,a,a\n1,b,,a,a\n2,,x,,a\n"
    table = judgments_of(tmp_path, ["id,text,codes\nx,y,a\n"], [work], "code\na\nb\nc\n")
    assert said(table) == [(200, "a;b?;c?"), (0, "a;b?;c?"), (1, "b;c?"), (2, "c?")]


@pytest.mark.parametrize("frame", [None, AB])
@pytest.mark.parametrize("form", ["two files", "one file", "growing copies"])
def test_rows_judged_before_a_code_came_in_are_unknown_for_it(tmp_path, frame, form):
    def codes(row):
        return "b" if row >= 60 and row % 3 == 0 else "a"

    parts = {
        "two files": [range(60), range(60, 120)],
        "one file": [range(120)],
        "growing copies": [range(60), range(120)],
    }
    table = judgments_of(
        tmp_path, reviewed=[bare(rows, codes) for rows in parts[form]], frame=frame
    )
    assert set(said(table)) == {(row, "a;b?" if row < 60 else codes(row)) for row in range(120)}


@pytest.mark.parametrize(
    ("examples", "frame", "silent"),
    [
        (["id,text,codes\nx,y,a;b\n"], None, "a"),
        ([], AB, "a"),
        ([], "code,new\na,\nb,yes\n", "a;b?"),
        ([], None, "a"),
    ],
)
def test_a_rare_codes_absence_is_a_no_only_on_grounds(tmp_path, examples, frame, silent):
    files = [bare(range(30), lambda _: "a"), bare(range(30, 60), lambda n: "ab"[n == 50])]
    assert dict(said(judgments_of(tmp_path, examples, files, frame)))[0] == silent


def test_an_answer_that_was_asked_again_is_not_asked_for_ever(tmp_path):
    files = ["id,codes\n0,a\n1,a\n", "id,codes\n2,b;a\n", "id,codes\n0,a\n3,a\n"]
    assert said(judgments_of(tmp_path, reviewed=files, frame="code,new\na,\nb,yes\n"))[:2] == [
        (0, "a"),
        (1, "a;b?"),
    ]


def test_a_file_sorted_by_its_codes_had_them_all(tmp_path):
    table = judgments_of(tmp_path, reviewed=[bare(range(90), lambda n: "abc"[n // 30])])
    assert (table.values >= 0).all()


def test_a_row_picked_from_two_questions_counts_where_it_was_changed(tmp_path):
    header = ",".join(
        f"{q}_{n}" for q in ("Q1", "Q2") for n in ("codes", "rank", "suggested", "status")
    )
    picked = f"id,{header}\n1,a,1,a,automatic,b,2,a,automatic\n"
    assert said(judgments_of(tmp_path, reviewed=[picked], **BOTH)) == [(2, "b")]


def test_a_flag_named_after_the_question_does_not_hide_the_codes(tmp_path):
    content = "id,text,text_redacted,codes\nx,one,1,a\ny,two,0,b\n"
    assert said(judgments_of(tmp_path, [content])) == [(200, "a"), (201, "b")]


@pytest.mark.parametrize(("earlier", "silent"), [("some more parking", "a;b?"), ("too dear", "a")])
def test_a_few_late_uses_tell_only_if_earlier_answers_are_like_them(
    tmp_path, capsys, earlier, silent
):
    texts = [earlier] * 4 + ["too dear"] * 70 + ["more parking", "too dear"] * 4
    answers = "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))
    later = bare(range(60, 82), lambda n: "ab"[texts[n] == "more parking"])
    files = [bare(range(60), lambda _: "a"), later]
    assert dict(said(judgments_of(tmp_path, [], files, AB, answers)))[10] == silent
    assert ("column `new`" in capsys.readouterr().err) == (silent == "a")
    # With no frame, no ranking can have gathered its answers in the later file.
    assert dict(said(judgments_of(tmp_path, [], files, None, answers)))[10] == "a;b?"


def test_a_short_file_shows_that_a_common_code_is_late(tmp_path):
    files = [bare(range(170), lambda _: "a"), bare(range(170, 190), lambda n: "ab"[n % 4 == 0])]
    answers = "id,text\n" + "".join(f"{n},{'x' * (n + 1)}\n" for n in range(200))
    assert dict(said(judgments_of(tmp_path, [], files, AB, answers)))[0] == "a;b?"
