"""Review coding as firms write it is understood, or the run stops."""

import click
import pytest

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.labelled import read_review_examples
from reviewrank_cli.files.reading import Reading
from tests.clients.cli.files.helpers import matter_of, saved, standing

ONE = "id,text\nA,a memo\n"


def coded(folder, cells, **reading):
    """One document, with the cells of a file that came back."""
    lines = ("\t".join(row) for row in (["id", *cells], ["A", *cells.values()]))
    return matter_of(folder, ONE, "\n".join(lines), **reading)


@pytest.mark.parametrize(
    "name",
    [
        *("Privilege Designation", "Priv Call", "PRIVILEGE_STATUS", "isPrivileged", "Privileged?"),
        *("1L Privilege", "Attorney-Client Privilege", "Work Product", "PRIVCALL", "Priviledge"),
        *("Privilege Withheld", "Privileged (Y/N)", "Final Privilege Determination", "ACP"),
        "Reviewer Privilege Call",
    ],
)
def test_a_column_that_plainly_concerns_privilege_is_read(tmp_path, name):
    assert standing(coded(tmp_path, {"Responsive": "Y", name: "Yes"})) == [("yes", "yes")]
    assert standing(coded(tmp_path, {"Responsive": "Y", name: "No"})) == [("yes", "no")]


@pytest.mark.parametrize(
    "name", ["Responsiveness Designation", "Relevancy", "First Pass Responsive", "Resp Call"]
)
def test_a_column_that_plainly_concerns_responsiveness_is_read(tmp_path, name):
    assert standing(coded(tmp_path, {name: "Non-Responsive"})) == [("no", "")]


@pytest.mark.parametrize(
    "wording",
    [
        *("Attorney-Client", "Work Product", "Privileged - Redact", "Privileged - Withhold"),
        *("AC/WP", "A/C", "Attorney-Client; Work Product", "Partially Privileged", "Redact"),
        *("Withhold in Full", "Yes - Attorney Client Communication", "Common Interest"),
        *("Privileged & Confidential", "Attorney Work-Product", "Legal Professional Privilege"),
    ],
)
def test_wordings_of_privilege_reach_the_log(tmp_path, wording):
    matter = coded(tmp_path, {"Privilege": wording})
    assert standing(matter) == [("", "yes")]
    assert matter.records.privilege_claims([0])["basis"] == [wording]


@pytest.mark.parametrize("wording", ["Not Privileged", "Non-Priv", "NP", "None", "No privilege"])
def test_wordings_of_no_privilege(tmp_path, wording):
    assert standing(coded(tmp_path, {"Privilege": wording})) == [("", "no")]


@pytest.mark.parametrize(
    "wording",
    [
        *("Needs Further Review", "Technical Issue", "Tech issue - file will not open", "?"),
        *("Foreign Language", "Password Protected", "Unsure", "TBD", "Second Level Review"),
        *("Escalate", "Pending", "No - needs further review", "yes?", "Maybe", "Unknown"),
    ],
)
def test_a_reviewer_who_could_not_say_keeps_the_question_open(tmp_path, wording):
    assert standing(coded(tmp_path, {"Responsive": wording})) == [("pending", "")]
    assert standing(coded(tmp_path, {"Responsive": "1", "Priv": wording})) == [("yes", "pending")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Designation": "Responsive - Privileged"}, ("yes", "yes")),
        ({"Responsive": "Responsive, Not Privileged"}, ("yes", "no")),
        ({"Responsive": "Responsive - Request 4"}, ("yes", "")),
        ({"Responsive": "Responsive - Redact"}, ("yes", "pending")),
        ({"Responsive": "Responsive - Withhold"}, ("yes", "pending")),
        ({"Responsive": "Highly Relevant", "Privileged": "NaN"}, ("yes", "")),
        ({"Responsive": "", "Review Status": "Needs Review"}, ("", "")),
        ({"Responsive": "1", "Basis": "Work Product"}, ("yes", "yes")),
        ({"review": "privileged", "responsive": "yes", "decision": "withhold"}, ("yes", "")),
        ({"Tags": "Hot; Responsive; Work Product; Pricing"}, ("yes", "yes")),
        ({"Tags": "Responsive; Potentially Privileged"}, ("yes", "pending")),
        (
            {"Responsive": "yes", "Privileged": "no", "Status": "Technical Issue"},
            ("yes", "pending"),
        ),
        ({"Responsive": "no", "Needs Further Review": "x"}, ("pending", "pending")),
        ({"Responsive": "no", "Needs Further Review": "no"}, ("no", "")),
        ({"Attorney Client": "No", "Work Product": "Yes"}, ("", "yes")),
        ({"Attorney Client": "No", "Work Product": ""}, ("", "")),
        ({"Privileged": "Yes", "Privilege Redacted": "No"}, ("", "yes")),
        ({"Privileged": "", "Privilege Type": "Work Product"}, ("", "yes")),
        ({"Privileged": "No", "Privilege Reason": "sent to the other side"}, ("", "no")),
        ({"Responsive": "x", "Not Responsive": "", "Not Privileged": "x"}, ("yes", "no")),
        ({"Responsive": "x", "Not Privileged": "FALSE"}, ("yes", "")),
        ({"Responsive": "Not Reviewed", "Privileged": "N/A"}, ("", "")),
        ({"Responsive": "1", "Privilege Reviewer": "Kim", "Privilege Score": "0.9"}, ("yes", "")),
        ({"Responsive": "1", "Privilege Review Complete": "Yes"}, ("yes", "")),
    ],
)
def test_a_rows_columns_are_taken_together(tmp_path, cells, expected):
    assert standing(coded(tmp_path, cells)) == [expected]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Privileged": "Tier 2"}, "row 2: 'Tier 2' in 'Privileged' .*--map-value"),
        ({"Privileged": "Not privileged, page 3 aside"}, "--map-value"),
        ({"Privileged": "Privileged - waived"}, "--map-value"),
        ({"Privileged": "No idea"}, "--map-value"),
        ({"Privileged": "Redact - PII"}, "--map-value"),
        ({"Privileged": "#REF!"}, "'#REF!=empty'"),
        ({"Privileged": "No", "Privilege Type": "Work Product"}, "disagree.*--privileged-column"),
        ({"Responsive": "1", "Privilege Waived": "No"}, "--privileged-column.*--ignore-column"),
        ({"Responsive": "1", "Privilege Basis": "advice on the merger"}, "--map-value"),
        ({"Responsive": "1", "Smith": "Privileged"}, "'Smith' holds 'Privileged'"),
        ({"Tags": "Responsive; was privileged once"}, "--map-value"),
        ({"Responsive": "1", "Smith": "Privileged - Redact"}, "'Smith' holds"),
        ({"Responsive": "1", "Treatment": "Withhold"}, "--map-value"),
        ({"Verdict": "Keep"}, "--responsive-column"),
    ],
)
def test_coding_that_is_not_understood_stops_the_run(tmp_path, cells, message):
    with pytest.raises(FileProblem, match=message):
        coded(tmp_path, cells)


def test_options_map_columns_and_values(tmp_path):
    cells = {"Verdict": "Keep", "Legal": "Tier 2", "Privileged": "No", "Smith": "Responsive"}
    options = {
        "responsive_column": ("verdict",),
        "privileged_column": ("Legal",),
        "ignore_column": ("Smith",),
        "map_value": ("keep=yes", "TIER 2=privileged"),
    }
    matter = coded(tmp_path, cells, **options)
    assert standing(matter) == [("yes", "yes")]
    assert matter.records.privilege_claims([0])["basis"] == ["Tier 2"]
    with pytest.raises(FileProblem, match="--privileged-column 'Legl' is not among"):
        coded(tmp_path, cells, **options | {"privileged_column": ("Legl",)})
    with pytest.raises(click.BadParameter, match="WORDING=MEANING"):
        coded(tmp_path, cells, **options | {"map_value": ("keep=perhaps so",)})


def test_the_log_gets_claims_and_never_a_reviewers_notes_or_other_tags(tmp_path):
    cells = {
        "Tags": "Bad for us; Attorney-Client",
        "Work Product": "Y",
        "Privilege Description": "Advice on a recall",
        "Privilege Notes": "weak claim",
    }
    claims = coded(tmp_path, cells).records.privilege_claims([0])
    assert claims["basis"] == ["Attorney-Client; Work Product"]
    assert claims["description"] == ["Advice on a recall"]


@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [
        ("Potentially Privileged", "Yes", "No"),
        ("Priv Term Hit Count", "3", "0"),
        ("Redact", "x", "N/A"),
        ("Reviewer Notes", "may be work product", "dull"),
    ],
)
def test_a_warning_of_privilege_is_screened_and_is_no_answer(tmp_path, column, yes, no):
    matter = matter_of(tmp_path, f"id,text,{column}\nA,a,{yes}\nB,b,{no}\nC,c,\n")
    assert matter.screened.tolist() == [True, False, False]
    assert not len(matter.judgments.rows)


@pytest.mark.parametrize("label", ["1", "+1"])
def test_svmlight_labels_are_numbers(tmp_path, label):
    path = saved(tmp_path, "a.svm", "+1 1:1\n-1 2:1\n1 3:1\n1.0 4:1\n")
    examples = read_review_examples(path, Reading(responsive_label=label))
    assert examples.answers[:, 0].tolist() == [1, 0, 1, 1]
