"""All the files of a review as one collection and one table of judgments."""

import pytest

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.review.attorneys import read_attorneys
from tests.clients.cli.files.helpers import matter_of, saved, standing

TWO = "id,text\nA,a memo\nB,a list\n"


def privilege(matter):
    return standing(matter)[0][1]


def test_a_collections_own_coding_counts_once(tmp_path):
    content = "id,text,Responsive,Privileged\nA,a memo,Yes,Yes\nB,a list,Yes,No\nC,a note,,\n"
    assert standing(matter_of(tmp_path, content)) == [("yes", "yes"), ("yes", "no"), ("", "")]


@pytest.mark.parametrize(("own", "stands"), [("Technical Issue", "no"), ("Yes", "pending")])
def test_a_review_answers_what_the_collection_left_open_and_overturns_nothing(
    tmp_path, own, stands
):
    collection = f"id,text,Privileged\nA,a memo,{own}\n"
    assert privilege(matter_of(tmp_path, collection, "id,privileged\nA,no\n")) == stands


def test_every_file_of_examples_counts(tmp_path):
    first = "id,text,responsive\nE1,one,yes\nA,a memo,no\n"
    second = "id,text,responsive,privileged,From\nE1,one,,yes,kim\nE2,two,no,,jo\n"
    matter = matter_of(tmp_path, "id,text,From\nA,a memo,al\n", examples=[first, second])
    assert list(matter.examples.texts) == ["one", "two"]
    assert standing(matter) == [("no", ""), ("yes", "yes"), ("no", "")]
    assert list(matter.fields.senders) == ["al", "", "jo"]


def test_a_claim_on_an_example_whose_text_was_changed_still_screens_the_document(tmp_path):
    examples = ["id,text,privileged\nA,a mem,yes\nB,a list,no\nC,a note,no\n"]
    matter = matter_of(tmp_path, f"{TWO}C,a note\n", examples=examples)
    assert (privilege(matter), matter.screened.tolist()) == ("", [True, False, False])


def test_reviews_are_later_than_examples(tmp_path):
    examples = ["id,responsive,privileged\nA,yes,no\n"]
    matter = matter_of(tmp_path, TWO, "id,privileged\nA,yes\n", examples=examples)
    assert standing(matter)[0] == ("yes", "yes")


@pytest.mark.parametrize(
    ("column", "yes", "no", "stands"),
    [
        ("round", "2", "10", "no"),
        ("round", "2", "2", "pending"),
        ("round", "2", "", "pending"),
        ("Review Date", "2021-03-05", "2021-03-04T23:00:00", "yes"),
        ("Review Date", "2021-03-04", "2021-03-04 09:00", "pending"),
        ("Review Date", "2021-03-04T10:00:00+02:00", "2021-03-04T09:00:00Z", "no"),
        ("Coded On", "3/4/2021 9:15 AM", "3/4/2021 1:00 PM", "no"),
        ("Coded On", "03/04/2021", "04/03/2021", "pending"),
        ("Coded On", "25/03/2021", "24/04/2021", "no"),
        ("Coded On", "4 March 2021", "soon", "pending"),
        ("Coded On", "4 March", "5 March", "pending"),
        ("Coded On", "44288", "44306.5", "no"),
        ("reviewer", "Kim", "Jo", "pending"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_later_answer_stands_only_where_the_files_show_it(
    tmp_path, column, yes, no, stands, order
):
    header, rows = f"id,privileged,{column}\n", [f"A,yes,{yes}\n", f"A,no,{no}\n"][::order]
    assert privilege(matter_of(tmp_path, TWO, *(header + row for row in rows))) == stands


def test_one_date_shows_how_a_whole_column_is_written(tmp_path):
    content = "id,privileged,date\nA,no,04/03/2021\nA,yes,03/04/2021\nB,no,25/03/2021\n"
    assert privilege(matter_of(tmp_path, TWO, content)) == "yes"


def test_a_documents_date_is_not_set_against_a_reviews(tmp_path):
    files = "id,privileged,Date\nA,yes,2001-01-01\n", "id,privileged,Review Date\nA,no,2021-03-04\n"
    assert privilege(matter_of(tmp_path, TWO, *files)) == "pending"


@pytest.mark.parametrize("second", ["no", "Needs Further Review"])
def test_a_queue_settles_what_was_open_when_it_was_written(tmp_path, second):
    files = ["id,privileged\nA,yes\n", f"id,privileged\nA,{second}\n"]
    matter = matter_of(tmp_path, TWO, *files)
    assert privilege(matter) == "pending"
    ((round_,), (earlier,)) = matter.records.queue_columns([0]).values()
    files.append(f"id,privileged,round,earlier_answers\nA,no,{round_},{earlier}\n")
    assert privilege(matter_of(tmp_path, TWO, *files)) == "no"
    # The queue knew of one yes, and not of this one.
    assert privilege(matter_of(tmp_path, TWO, *files, "id,privileged\nA,yes\n")) == "pending"


def test_a_later_row_may_answer_what_an_earlier_left_open(tmp_path):
    content = "id,responsive,privileged\nA,yes,Needs Further Review\nA,yes,no\n"
    assert standing(matter_of(tmp_path, TWO, content))[0] == ("yes", "no")


def test_a_judgment_keeps_its_judge_selection_and_origin(tmp_path):
    matter = matter_of(tmp_path, TWO, "id,responsive,Reviewer,selection\nA,,,\nB,no,Kim,random\n")
    assert (list(matter.judgments.judges), matter.judgments.selections.tolist()) == (["Kim"], [1])
    assert matter.records.origin(0).endswith("reviewed0.csv, row 3")


def test_volumes_may_differ_in_their_columns(tmp_path):
    first = "id,text,From,To,CC,File Name\nA,one,al,bo,cy,a.PDF\nB,two,#N/A,,,b\n"
    second = "Control Number,Extracted Text,Email From,Parent ID,Title\nC,three,di,A,Plan\n"
    matter = matter_of(tmp_path, [first, second], "id,responsive\nC,yes\n")
    collection, fields = matter.collection, matter.fields
    assert (collection.ids, collection.volumes.tolist()) == (["A", "B", "C"], [0, 0, 1])
    assert [text for chunk in collection.chunks() for text in chunk.texts] == [
        "one",
        "two",
        "three",
    ]
    assert list(collection.contents([1, 2])) == ["two", "three"]
    assert list(zip(*vars(fields).values(), strict=True)) == [
        ("al", "bo; cy", "", "pdf"),
        ("", "", "", ""),
        ("di", "", "Plan", ""),
    ]
    assert matter.families[0] == matter.families[2] != matter.families[1]
    assert collection.log_details([1, 2])["Title"] == ["", "Plan"]
    assert standing(matter)[2] == ("yes", "")
    with pytest.raises(
        FileProblem, match=r"volume1.csv, row 3: ids are also in .*volume0.csv: 'A'"
    ):
        matter_of(tmp_path, [first, "id,text\nD,four\nA,five\n"])


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "#VALUE!", "#NV", "Err:502", "(blank)", "NULL"])
@pytest.mark.parametrize("column", ["family", "Parent ID", "Duplicate Group"])
def test_a_cell_that_holds_no_value_joins_nothing(tmp_path, column, cell):
    matter = matter_of(tmp_path, f"id,text,{column}\nA,one,{cell}\nB,two,{cell}\n")
    groups = matter.duplicates if matter.families is None else matter.families
    assert groups.tolist() == [-1, -1]


def test_an_error_is_no_text_and_no_id(tmp_path):
    matter = matter_of(tmp_path, "id,text\nA,#NAME?\nB,#1 fan\n")
    assert [text for chunk in matter.collection.chunks() for text in chunk.texts] == ["", "#1 fan"]
    with pytest.raises(FileProblem, match=r"row 3: .*error"):
        matter_of(tmp_path, "id,text\nA,one\n#N/A,two\n")


def test_a_flag_is_not_a_group_and_a_zero_may_be_none(tmp_path):
    matter = matter_of(tmp_path, "id,text,Duplicates,Parent\nA,one,Yes,No\nB,two,Yes,No\n")
    assert matter.duplicates is matter.families is None
    with pytest.raises(FileProblem, match="9 documents have the family '0'"):
        matter_of(tmp_path, "id,text,family\n" + "".join(f"D{n},a,0\n" for n in range(9)))


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        *(
            (name, "R1,R1,R3")
            for name in ("Control Number Beg Attach", "BEGATTACH", "FamilyGroupID")
        ),
        *((name, "R1,R1,R3") for name in ("Production::Begin Attachment", "Bates Beg Attach")),
        ("Control Number End Attach", "R2,R2,R3"),
        ("Parent Document ID", ",R1,"),
        ("Attachment Document IDs", "R2; R9,,"),
    ],
)
def test_families_by_the_names_that_platforms_use(tmp_path, column, cells):
    rows = "".join(f"R{n},words,{cell}\n" for n, cell in enumerate(cells.split(","), 1))
    families = matter_of(tmp_path, f"Control Number,text,{column}\n{rows}").families
    assert families[0] == families[1] != families[2]


def test_a_column_that_seems_to_join_families_is_not_passed_over(tmp_path):
    content = "id,text,Top Parent Ref,Attachment Count\nR1,one,R1,1\nR2,two,R1,0\n"
    with pytest.raises(FileProblem, match=r"'Top Parent Ref' seems to join .*--family-column"):
        matter_of(tmp_path, content)
    assert matter_of(tmp_path, content, family_column="Top Parent Ref").families.tolist() == [0, 0]
    assert matter_of(tmp_path, content, ignore_column=("Top Parent Ref",)).families is None


def test_the_log_has_metadata_by_the_names_that_platforms_use(tmp_path):
    logged = ["Sent Date/Time", "DATECREATED", "Document Title", "Email To (SMTP Address)", "Desk"]
    content = f"id,text,Review Date,Notes,{','.join(logged)}\nA,secret,a,b,c,d,e,f,g\n"
    matter = matter_of(tmp_path, content, log_column=("desk",))
    assert list(matter.collection.log_details([0])) == logged


def test_opinions_are_numbers_words_or_nothing(tmp_path):
    content = "id,text,luna,LLM privileged\nA,a,0.25,Not Privileged\nB,b,Yes,\nC,c,#N/A,80%\n"
    matter = matter_of(tmp_path, content, opinion_column=("luna", "LLM privileged"))
    assert matter.opinions.labels == ("responsive", "privileged")
    assert matter.opinions.values.ravel().tolist() == pytest.approx([0.25, 0, 1, -1, -1, 0.8])
    assert not len(matter.judgments.rows)
    with pytest.raises(FileProblem, match=r"row 3: .*'7' is not a number from 0 to 1"):
        matter_of(tmp_path, content.replace("Yes", "7"), opinion_column=("luna",))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_attorneys_are_names_addresses_and_domains(tmp_path, encoding):
    content = (
        'Name\r\n# Outside counsel\r\n"Roe, Jane"\r\n\r\nJosé Peña <jp@law.example>\r\n'
        "@firm.example\r\n*@other.example; third.com\r\nLee Doe,ld@law.example\r\n"
    )
    assert read_attorneys(saved(tmp_path, "a.txt", content, encoding)) == (
        *("Roe, Jane", "jp@law.example", "José Peña", "@firm.example", "@other.example"),
        *("@third.com", "third.com", "ld@law.example", "Lee Doe"),
    )
    assert "Jane Roe" in read_attorneys(saved(tmp_path, "a.txt", "Jane Roe,Firm LLP\n"))
    with pytest.raises(FileProblem, match="names nobody"):
        read_attorneys(saved(tmp_path, "a.txt", "\n"))
