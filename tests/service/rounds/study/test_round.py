"""A study's features, through a real server."""

import numpy as np
import pytest

from reviewrank import CodeFrame, Grouping, InspectionJob, Net, ReviewRankError, StudyJob
from reviewrank.values.coding_round import Code, CodingBrief, CodingRoundRequest
from reviewrank.values.rounds import Judgments, RoundCollection
from tests.service.decisions.coding.helpers import TOPICS, f_measure, survey

NAMES = tuple(TOPICS)
TEXTS, TRUTH = survey(900)


def coded(client, judgments, codes=(), job=None, texts=TEXTS, **study):
    request = CodingRoundRequest(
        RoundCollection(texts),
        judgments,
        CodingBrief(tuple(codes)),
        job or InspectionJob(),
        study=StudyJob(**study),
    )
    return client.coding_round(request)


def first(count, values=TRUTH, labels=NAMES):
    return Judgments(np.arange(count), values[:count].astype(np.int8), labels)


def test_merged_and_renamed_codes_give_what_the_same_judgments_would_in_the_new_frame(client):
    codes = Code("cost", formerly=("price",)), Code("service", formerly=NAMES[1:3]), Code("food")
    truth = np.column_stack([TRUTH[:, 0], TRUTH[:, 1:3].any(axis=1), TRUTH[:, 3]])
    names = tuple(code.name for code in codes)
    changed = coded(client, first(200), codes).inspection
    direct = coded(client, first(200, truth, names), map(Code, names)).inspection
    assert changed.frequencies.names == names
    assert (changed.codes == direct.codes).all()
    assert (changed.ranking == direct.ranking).all()


def test_a_split_asks_again_only_about_the_answers_that_it_touches(client):
    service = TRUTH[:, 1:3].any(axis=1)
    values = np.column_stack([TRUTH, service]).astype(np.int8)
    old = np.where([1, 0, 0, 1, 1], values[:200], -1)
    labels, touched = (*NAMES, "service"), np.flatnonzero(service[:200])
    codes = [Code(name, formerly=("service",) * (name in NAMES[1:3])) for name in NAMES]
    result = coded(client, Judgments(np.arange(200), old, labels), codes)
    ranking = result.inspection.ranking
    assert result.study.split_rows.tolist() == touched.tolist() == sorted(ranking[ranking < 200])
    assert np.isin(touched, ranking[: len(touched) + 50]).all()

    new = np.where([1, 1, 1, 1, 0], values[touched], -1)
    both = Judgments(np.r_[:200, touched], np.concatenate([old, new]), labels)
    result = coded(client, both, codes)
    assert len(result.study.split_rows) == len(result.conflicts.rows) == 0
    assert f_measure(result.inspection.codes, TRUTH, "macro") > 0.95


def test_a_code_that_the_frame_lacks_is_the_first_theme(client):
    study = coded(client, first(300, TRUTH[:, :3], NAMES[:3]), themes=5).study
    theme, members = study.themes[0], np.flatnonzero(study.answer_themes == 0)
    assert theme.words[0] in TOPICS["food"]
    assert theme.size == len(members) > 20
    assert TRUTH[members, 3].all()
    assert set(theme.rows) < set(members)


def test_typical_answers_have_their_code_in_each_question(client):
    questions = np.arange(900) % 2
    study = coded(client, first(300), typical_answers=3, questions=questions).study
    assert TRUTH[study.typical_rows, study.typical_codes].all()
    assert np.bincount(2 * study.typical_codes + questions[study.typical_rows]).tolist() == [3] * 8


def test_tables_by_question_and_group_mark_only_the_true_difference(client):
    random = np.random.default_rng(0)
    questions, weights = np.arange(900) % 2, random.uniform(0.5, 2, 900)
    # In the second question alone, the north talks of price.
    north = random.random(900) < np.where(TRUTH[:, 0] & (questions == 1), 0.95, 0.4)
    groups = np.column_stack([north, random.integers(-1, 2, 900)])
    groupings = Grouping("region", ("south", "north")), Grouping("wave", ("1", "2", "3"))
    job = InspectionJob(frame=CodeFrame((Net("service", NAMES[1:3]),)), weights=weights)
    given = {"questions": questions, "groupings": groupings, "groups": groups}
    table = coded(client, first(900), job=job, **given).study.crosstab

    assert table.names == (*NAMES, "service")
    assert table.groups.tolist() == [-1, 0, 1, 0, 1, 2] * 2
    own = weights * (questions == 1) * north
    counts = own @ np.column_stack([TRUTH, TRUTH[:, 1:3].any(axis=1)])
    column = table.frequencies(8)
    assert column.base == pytest.approx(own.sum())
    for part in (column.assigned, column.estimate, column.lower, column.upper):
        assert part == pytest.approx(counts, rel=1e-4)
    assert (table.population_lower[8] < counts - 5).all()
    assert table.respondents[5] == table.bases[5] == 0
    marks = set(zip(table.difference_names, table.higher_columns, table.lower_columns, strict=True))
    assert (0, 8, 7) in marks
    assert {mark[1:] for mark in marks} <= {(8, 7), (7, 8)}


def test_an_overlap_is_dealt_twice_and_its_disagreements_wait_to_be_settled(client):
    job = InspectionJob(coders=3)
    result = coded(client, first(100), job=job, overlap=0.25)
    ranking, second = result.inspection.ranking, result.study.second_coders
    assert 0.2 < (second >= 0).mean() < 0.3
    assert (second != result.inspection.coders).all()
    shared, alone = ranking[second >= 0][:21], ranking[second < 0][0]

    def judged(*later):
        rows = np.r_[:100, shared, alone, [row for row, _, _ in later]].astype(int)
        values = TRUTH[rows].astype(np.int8)
        values[122:, 0] ^= np.array([differs for _, _, differs in later], np.int8)
        judges = [""] * 100 + ["Ann"] * 22 + [judge for _, judge, _ in later]
        judgments = Judgments(rows, values, NAMES, judges, np.arange(len(rows)) + 1)
        return coded(client, judgments, job=job, overlap=0.25)

    bens = [(row, "Ben", row == shared[0]) for row in shared[:20]] + [(alone, "Ben", True)]
    result = judged(*bens)
    assert result.conflicts.rows.tolist() == [shared[0]]
    assert result.overturns.rows.tolist() == [alone]
    assert result.study.unpaired_rows.tolist() == [shared[20]]
    agreement = result.study.agreement
    assert (agreement.judges, agreement.answers) == (("Ann", "Ben"), 20)
    assert 0.8 < agreement.by_code[0] < agreement.by_code[1] == 1

    for settler in ("Cy", "Ann"):
        result = judged(*bens, (shared[0], settler, True))
        assert not len(result.conflicts.rows)
        assert result.inspection.codes[shared[0], 0] != TRUTH[shared[0], 0]
        assert result.study.agreement.by_code.tolist() == agreement.by_code.tolist()


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        ({"overlap": 1.5}, "study.overlap"),
        ({"themes": 101}, "limit of 100"),
        ({"questions": np.zeros(3, int)}, "3 values for 900"),
        ({"questions": np.full(900, -1)}, "row 0 holds -1"),
        ({"groups": np.zeros(900, int)}, "needs 0 for each"),
        ({"groupings": (Grouping("wave", ("1",)),), "groups": np.ones(900, int)}, "row 0 holds 1"),
    ],
)
def test_a_wrong_job_is_refused(client, study, cause):
    with pytest.raises(ReviewRankError, match=cause):
        coded(client, first(50), **study)


def test_nothing_is_claimed_of_a_part_that_only_examples_were_asked_about(client):
    examples, codes = survey(400, 1)
    old = np.column_stack([codes[:, 0], codes[:, 1:3].any(axis=1), codes[:, 3]]).astype(np.int8)
    frame = [Code(name, formerly=("service",) * (name in NAMES[1:3])) for name in NAMES]
    request = CodingRoundRequest(
        RoundCollection(TEXTS, examples),
        Judgments(900 + np.arange(400), old, ("price", "service", "food")),
        CodingBrief(tuple(frame)),
        study=StudyJob(questions=np.zeros(900, int)),
    )
    upper = client.coding_round(request).study.crosstab.upper[0]
    assert np.isnan(upper).tolist() == [False, True, True, False]


def test_with_no_frame_the_themes_draft_one(client):
    coding = client.start_coding(answers=TEXTS, study=StudyJob(themes=4))
    study = coding.result().study
    assert coding.names == ("1", "2", "3", "4")
    for code, theme in enumerate(study.themes):
        assert all(theme.words[0] in TEXTS[row] for row in theme.rows)
        assert coding.codes()[study.answer_themes == code, code].mean() > 0.5
    with pytest.raises(ReviewRankError, match="too little in common"):
        client.start_coding(answers=["one", "two"], study=StudyJob(themes=4))


def test_agreement_and_conflicts_are_in_the_frames_order(client):
    values = np.tile(TRUTH[:40, ::-1], (2, 1)).astype(np.int8)
    values[0, 0] ^= 1
    judges = ["Ann"] * 40 + ["Ben"] * 40
    result = coded(
        client, Judgments(np.r_[:40, :40], values, NAMES[::-1], judges), map(Code, NAMES)
    )
    assert result.conflicts.labels.tolist() == [3]
    assert (result.study.agreement.by_code < 1).tolist() == [False, False, False, True]
