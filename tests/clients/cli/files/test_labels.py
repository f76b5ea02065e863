"""Examples, files that come back, frames, costs and families."""

import numpy as np
import pytest

from reviewrank import Costs
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.inputs.costs import read_costs
from reviewrank_cli.files.labelled import read_review_examples
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.groups import families_of
from reviewrank_cli.files.tables.numbers import parse_numbers
from reviewrank_cli.jobs.sampling import read_reviews
from tests.clients.cli.files.helpers import matter_of, saved, standing

IDS = ["007", "b", "=c"]


def files(folder, *contents):
    return [saved(folder, f"{n}.csv", content) for n, content in enumerate(contents)]


def test_yes_and_no_are_read_as_people_write_them(tmp_path):
    cells = ["Y,FALSE", "Responsive,Not Privileged", "Non-Responsive,", " 1.0,x", "0,n/a", ",Priv"]
    content = "id,text,Responsiveness,PRIVILEGE\n" + "".join(
        f"{n},words,{pair}\n" for n, pair in enumerate(cells)
    )
    examples = read_review_examples(saved(tmp_path, "a.csv", content), Reading())
    assert examples.answers.tolist() == [[1, 0], [1, 0], [0, -1], [1, 1], [0, -1], [-1, 1]]
    with pytest.raises(FileProblem, match=r"row 8: .*'Sort of' in 'Responsiveness' is neither"):
        read_review_examples(saved(tmp_path, "a.csv", content + "9,a,Sort of,\n"), Reading())


def test_two_labels_can_stand_for_the_two_questions(tmp_path):
    path = saved(tmp_path, "a.svm", "4,7 1:1\n7 2:1\n 3:1\n")
    with pytest.raises(FileProblem, match="--responsive-label"):
        read_review_examples(path, Reading())
    examples = read_review_examples(path, Reading(responsive_label="7", privileged_label="4"))
    assert examples.answers.tolist() == [[1, 1], [1, 0], [0, 0]]


def test_an_example_is_in_the_collection_only_if_id_and_text_agree(tmp_path):
    def judged(examples):
        matter = matter_of(tmp_path, "id,text\n1,one\n2,two\n3,three\n", examples=[examples])
        return [responsive for responsive, _ in standing(matter)]

    assert judged("id,text,responsive\n1,other,yes\n2,two,no\n3,three,no\n") == [
        "",
        "no",
        "no",
        "yes",
    ]
    assert judged("id,responsive,Reviewer\n3,yes,Kim Lee\n1,no,Jo\n") == ["no", "", "yes"]


@pytest.mark.parametrize("header", ["id,text", "id,Why so?", "id,Comments"])
def test_files_that_both_count_from_one_share_no_row(tmp_path, header):
    examples = f"{header},responsive\n1,none,no\n2,,no\n3,none,no\n4,a merger,yes\n"
    matter = matter_of(tmp_path, "id,text\n1,none\n2,\n3,none\n4,too dear\n", examples=[examples])
    assert matter.judgments.rows.tolist() == [4, 5, 6, 7]
    assert list(matter.examples.texts) == ["none", "", "none", "a merger"]


@pytest.mark.parametrize("name", ["Notes", "Comments"])
def test_a_reviewers_remarks_are_not_taken_for_the_text_of_examples(tmp_path, name):
    collection, seeds = (
        "id,text\nA1,one\nA2,two\n",
        f"id,responsive,{name}\nA1,yes,hot\nA2,no,junk\n",
    )
    with pytest.raises(FileProblem, match=f"'{name}' has other text"):
        matter_of(tmp_path, collection, examples=[seeds])
    named = matter_of(tmp_path, collection, examples=[seeds], text_column=("text", name))
    assert list(named.examples.texts) == ["hot", "junk"]


def test_reviews_of_other_documents_with_the_same_ids_are_refused(tmp_path):
    collection = "id,text\n1,- One.\n2,two words\n3,three\n"
    respelt = matter_of(tmp_path, collection, "id,text,responsive\n3,tree,1\n1,'- one,0\n2,two,1\n")
    assert standing(respelt) == [("no", ""), ("yes", ""), ("yes", "")]
    with pytest.raises(FileProblem, match="most of its texts, as that of '1', are not those"):
        matter_of(tmp_path, collection, "id,text,responsive\n1,four,1\n2,five,1\n3,six,1\n")


def test_a_samples_answers_that_differ_are_undecided(tmp_path):
    paths = files(tmp_path, "id,responsive\nb,1\n", "id,responsive\nb,0\n")
    assert read_reviews(paths, IDS)[:, 0].tolist() == [-1, -2, -1]


def test_a_later_row_may_add_the_other_answer(tmp_path):
    paths = files(tmp_path, "id,responsive,privileged\nb,1,\n007,1,\nb,1,0\n007,,1\n")
    assert read_reviews(paths, IDS).tolist() == [[1, 1], [1, 0], [-1, -1]]


def test_reviews_match_by_id_over_several_files(tmp_path):
    paths = files(
        tmp_path,
        "id,responsive,privileged\n'=c,no,\n7,yes,\nb,,\n",
        "privileged,Control Number\nyes,007\n",
        "id,responsive\n007,yes\n",
        "id,responsive\n",
    )
    assert read_reviews(paths, IDS).tolist() == [[1, 1], [-1, -1], [0, -1]]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (["id,responsive\nb,1\nx,1\ny,\n"], "row 3: ids are not in the collection: 'x', 'y'"),
        (["id,responsive\nb,1\n007,0\nb,1\n"], "row 4: ids are repeated: 'b'"),
        (["id,responsive,privileged\nb,1,\nb,0,1\n"], "row 3: ids are repeated: 'b'"),
        (["text,responsive\nwords,1\n"], "no id"),
    ],
)
def test_reviews_that_do_not_match_are_named(tmp_path, contents, message):
    with pytest.raises(FileProblem, match=message):
        read_reviews(files(tmp_path, *contents), IDS)


def test_a_number_is_not_matched_where_two_ids_fit(tmp_path):
    with pytest.raises(FileProblem, match="not in the collection: '7'"):
        read_reviews(files(tmp_path, "id,responsive\n7,1\n"), ["007", "07"])


@pytest.mark.parametrize(
    "content",
    [
        'version = 1\npreset = "cs1"\nreview_privileged = 7.5\n',
        '{"Preset": "CS1", "Review privileged": 7.5}',
    ],
)
def test_a_cost_file_changes_a_preset(tmp_path, content):
    expected = Costs(**vars(Costs.preset("cs1")) | {"review_privileged": 7.5})
    assert read_costs(saved(tmp_path, "costs.txt", content, "utf-16")) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('preset = "cs1"\nreview_privilege = 2', "'review_privilege' is not one of"),
        ('preset = "cs1"\nreview_privileged = -2', "review_privileged must be a number"),
        ('preset = "cs1"\nreview_privileged = nan', "review_privileged must be a number"),
        ("review_responsive = 1", "it needs 'review_privileged'"),
        ('version = 2\npreset = "cs1"', "version 1"),
    ],
)
def test_a_wrong_cost_file_says_why(tmp_path, content, message):
    with pytest.raises(FileProblem, match=message):
        read_costs(saved(tmp_path, "costs.toml", content))


def test_numbers_take_a_decimal_comma_unless_it_could_mark_thousands(tmp_path):
    def blame(cause, position):
        return FileProblem(tmp_path, cause, position)

    assert parse_numbers(["0,5", "1,250", "25%"], blame).tolist() == [0.5, 1.25, 0.25]
    with pytest.raises(FileProblem, match=r"row 1: .*thousands"):
        parse_numbers(["900", "1,250"], blame)
    with pytest.raises(FileProblem, match=r"row 1: '1\.5' is not a number from 0 to 1"):
        parse_numbers(["1", "1.5"], blame, most=1)


def partition(numbers):
    return sorted(np.flatnonzero(numbers == n).tolist() for n in set(numbers.tolist()) - {-1})


def test_families_follow_groups_and_chains_of_parents():
    ids = ["A1", "A2", "A3", "A4", "A5", "A6"]
    by_parent = families_of(ids, None, ["", "a1", "A2", "gone", "gone", "N/A"])
    assert partition(by_parent) == [[0, 1, 2], [3, 4]]
    assert partition(families_of(ids, ["", "A1", "", "", "F", "F "], None)) == [[0, 1], [4, 5]]
    # Family 1 is not document 1.
    assert partition(families_of(["1", "2", "3"], ["", "1", "1"], None)) == [[1, 2]]
