"""Other ways of writing what the readers know."""

import pandas
import pyreadstat
import pytest

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.mail import read_mail
from tests.clients.cli.files.coding.helpers import codes_in, survey_of
from tests.clients.cli.files.helpers import matter_of, saved, standing

TWO = "id,text\nA,one\nB,two\n"


@pytest.mark.parametrize(
    "name",
    [
        *("AC Privilege", "A/C Privileged", "AC/WP", "LPP", "Attorney-Client Communication"),
        *("Contains Privileged Content", "Litigation Privilege", "Privilege Outcome", "Privlege"),
    ],
)
def test_a_column_that_plainly_concerns_privilege_answers_it(tmp_path, name):
    matter = matter_of(tmp_path, TWO, f"id,responsive,{name}\nA,1,Yes\nB,1,No\n")
    assert standing(matter) == [("yes", "yes"), ("yes", "no")]


def test_a_claim_is_not_lost_under_a_name_that_sounds_like_a_record(tmp_path):
    def matter(name):
        return matter_of(tmp_path, TWO, f"id,responsive,{name}\nA,1,Attorney-Client\nB,1,\n")

    assert standing(matter("Privilege Opinion"))[0] == ("yes", "yes")
    assert matter("Privilege Log Entry").screened.tolist() == [True, False]
    with pytest.raises(FileProblem, match="--privileged-column"):
        matter("Privilege Reviewed")


def test_coding_far_down_a_column_whose_name_says_nothing_stops_the_run(tmp_path):
    rows = "".join(f"D{n},words,{'Privileged' * (n == 900)}\n" for n in range(1000))
    with pytest.raises(FileProblem, match=r"row 902: .*'Field 7' holds 'Privileged'"):
        matter_of(tmp_path, f"id,text,Field 7\n{rows}")


def test_a_word_for_no_family_joins_nobody(tmp_path):
    def families(word):
        loose = "".join(f"D{n},words,{word}\n" for n in range(6))
        return matter_of(tmp_path, f"id,text,family\nA,one,F1\nB,two,F1\n{loose}").families

    for word in ("N.A", "<null>", "undefined", "FALSE", "No Attachments"):
        assert families(word).tolist() == [0, 0] + [-1] * 6
    with pytest.raises(FileProblem, match="6 documents have the family 'keine'"):
        families("Keine")


@pytest.mark.parametrize(("name", "word"), [("Duplicate ID", "0"), ("Parent ID", "keiner")])
def test_a_mark_for_none_makes_no_copies_or_siblings(tmp_path, name, word):
    loose = "".join(f"D{n},words {n},{word}\n" for n in range(6))
    with pytest.raises(FileProblem, match=f"row 3: .*6 documents have the .* '{word}'"):
        matter_of(tmp_path, f"id,text,{name}\nA,one,D1\n{loose}")


def coded(folder, cell):
    rows = f'1,a,101\n2,b,102\n3,c,Price\n4,d,Staff\n5,e,"{cell}"\n'
    return codes_in(saved(folder, "examples.csv", f"id,text,codes\n{rows}"))[-1]


def test_codes_are_told_apart_however_they_are_joined(tmp_path):
    for cell in ("[101, 102]", "['101', '102']", "101:102", "101，102", "101；102"):
        assert coded(tmp_path, cell) == "101;102"
    for cell in ("['Price', 'Staff']", "Price - Staff", "Price、Staff"):
        assert coded(tmp_path, cell) == "Price;Staff"
    assert coded(tmp_path, "[]") == coded(tmp_path, "(blank)") == ""


@pytest.mark.parametrize("cell", ["N/A", "n.a.", "101;#N/A"])
def test_what_may_be_no_code_is_not_learnt_as_one(tmp_path, cell):
    with pytest.raises(FileProblem, match=r"row 3: .*--map-value"):
        codes_in(saved(tmp_path, "examples.csv", f"id,text,codes\n1,a,101\n2,b,{cell}\n"))


@pytest.mark.parametrize("words", [("1. Mentioned", "2. Not mentioned"), ("Marked", "Not marked")])
def test_spss_columns_of_yes_and_no_may_have_a_value_for_no_answer(tmp_path, words):
    data = pandas.DataFrame({"text": ["one", "two", "three"], "a": [1, 2, 1], "b": [2, 1, 9]})
    labels = {name: {1: words[0], 2: words[1], 9: "No answer"} for name in "ab"}
    pyreadstat.write_sav(data, str(tmp_path / "a.sav"), variable_value_labels=labels)
    assert codes_in(tmp_path / "a.sav", code_columns=("a", "b")) == ["a", "b", "a"]


def test_platforms_marks_for_no_answer_are_blank(tmp_path):
    survey = survey_of(tmp_path, "id,text\n1,__NA__\n2,{}\n3,NA\n")
    assert survey.questions[0].contents == ["", "", "NA"]


def test_a_picture_sends_a_mail_to_a_person_unless_the_user_calls_it_a_logo():
    def mail(headers):
        picture = b"Content-Type: image/png\n%b\n\n%b" % (headers, b"x" * 100)
        return b"Content-Type: multipart/related; boundary=b\n\n--b\n\nHi\n--b\n%b\n--b--" % picture

    inline = mail(b"Content-ID: <1>")
    attached = mail(b"Content-ID: <1>\nContent-Disposition: attachment")
    pasted = b'Content-Type: text/html\n\n<img src="data:image/png;base64,%b">' % (b"A" * 132)
    for content in (inline, pasted):
        assert [read_mail(content, n).complete for n in (0, 90, 100)] == [False, False, True]
    assert not read_mail(attached, 100).complete


def test_the_end_of_an_html_body_is_decoded_too():
    assert read_mail(b"Content-Type: text/html\n\n<p>legal &amp; R&D").text == "legal & R&D"
