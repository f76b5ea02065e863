"""The coding round, through a real server. All answers are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from reviewrank import Code, InspectionJob, Judgments, StudyJob
from reviewrank.values.arrays import UNDECIDED
from reviewrank.values.rounds import RANDOM
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.rounds.coding import prepared, waves
from tests.service.decisions.coding.helpers import TOPICS, f_measure, survey
from tests.synthetic import collection

NAMES = list(TOPICS)
FRAME = {name: ", ".join(words[:2]) for name, words in TOPICS.items()}
TEXTS, TRUTH = survey(600, 1)
# The same words, with other meanings.
OTHER_TRUTH = np.roll(TRUTH, 1, axis=1)


def work(coding, truth, *sizes):
    for size in sizes:
        rows = coding.next_batch(size)
        coding.record(rows, truth[rows])
    return coding.result().inspection


def claims_nothing(inspection):
    table = inspection.frequencies
    figures = inspection.estimated_accuracy, inspection.accuracy_by_depth, table.estimate
    unknown = all(np.isnan(figure).all() for figure in (*figures, table.lower, table.upper))
    return unknown and inspection.evidence == "none" and inspection.depth_for_target is None


def assert_true_claims(inspection, truth):
    table, counts = inspection.frequencies, truth.sum(axis=0)
    assert inspection.evidence == "judgments"
    assert inspection.estimated_accuracy < f_measure(inspection.codes, truth, "macro") + 0.03
    assert ((table.lower - 0.5 <= counts) & (counts <= table.upper + 0.5)).all()


def test_a_brand_list_codes_misspelt_answers_before_any_judgment(client):
    frame = [Code("1", "Coca-Cola", ("coke", "cocacola")), Code("Pepsi"), Code("3", "Dr Pepper")]
    answers = ["Coke", "coca cola", "pepsie", "dr peper", "Pepsi, coke and water", "water"]
    codes = client.start_coding(answers=answers, frame=frame).codes()
    assert [np.flatnonzero(row).tolist() for row in codes] == [[0], [0], [1], [2], [0, 1], []]


def test_from_a_frame_alone_claims_wait_for_the_draws(client):
    coding = client.start_coding(answers=TEXTS, frame=FRAME, job=InspectionJob(target=0.01))
    assert (coding.result().ranking_selections[:30] == RANDOM).all()
    assert claims_nothing(work(coding, TRUTH, 29))
    assert work(coding, TRUTH, 1).depth_for_target == 0
    inspection = work(coding, TRUTH, 40)
    assert_true_claims(inspection, TRUTH)
    assert f_measure(inspection.codes, TRUTH, "macro") > 0.93

    # A platform that kept only ids and codes, in another order, has lost nothing.
    judged = coding.judgments
    bare = Judgments(judged.rows[::-1], judged.values[::-1])
    again = client.start_coding(answers=TEXTS, frame=FRAME, judgments=bare).result().inspection
    assert again.estimated_accuracy == inspection.estimated_accuracy


@pytest.mark.parametrize("form", ["sparse", "dense"])
def test_rows_of_features_start_from_nothing(client, form):
    rows, truth = collection(form, 300, labels=3)
    coding = client.start_coding(answers=rows, frame=["a", "b", "c"])
    assert f_measure(work(coding, truth, 30, 50).codes, truth, "macro") > 0.75
    unjudged = coding.result().inspection.statuses == 0
    scored = client.score(sparse.csr_matrix(rows), coding.model).posteriors
    assert np.median(abs(scored - coding.scores.posteriors)[unjudged]) < 1e-6


@pytest.mark.parametrize("learn", [True, False])
def test_examples_count_as_random_only_if_they_pass_for_it(client, learn):
    texts, codes = survey(400)
    random = client.start_coding(texts, codes, TEXTS, learn=learn).result()
    assert random.inspection.evidence == "examples"
    assert RANDOM not in random.ranking_selections
    hits = np.flatnonzero(codes[:, 0] | (np.arange(400) < 40))
    coding = client.start_coding([texts[row] for row in hits], codes[hits], TEXTS, learn=learn)
    assert claims_nothing(coding.result().inspection)
    assert_true_claims(work(coding, TRUTH, 30, 30), TRUTH)


def test_a_code_brought_in_midway_is_unknown_for_what_was_judged_before(client):
    before = client.start_coding(answers=TEXTS, frame=NAMES[:3])
    work(before, TRUTH[:, :3], 30, 270)
    coding = client.start_coding(answers=TEXTS, frame=NAMES, judgments=before.judgments)
    first, earlier = coding.result().inspection, before.judgments.rows
    assert np.isnan(first.frequencies.estimate).tolist() == [False, False, False, True]
    assert np.isnan(first.estimated_accuracy)
    assert (first.codes[earlier, :3] == TRUTH[earlier, :3]).all()
    assert set(earlier) <= set(first.ranking)
    inspection = work(coding, TRUTH, 30, 30, 30)
    assert_true_claims(inspection, TRUTH)
    assert inspection.codes[:, 3].sum() == pytest.approx(TRUTH[:, 3].sum(), rel=0.1)


@pytest.mark.parametrize("learn", [True, False])
def test_a_saved_model_earns_its_claims_on_each_wave(client, learn):
    model = client.train(*survey(300), labels=NAMES)
    job = InspectionJob(target=0.5)
    same = client.start_coding(answers=TEXTS, model=model, learn=learn, job=job)
    assert claims_nothing(same.result().inspection)
    assert f_measure(same.codes(), TRUTH, "macro") > 0.97
    assert work(same, TRUTH, 30).estimated_accuracy > 0.95

    other = client.start_coding(answers=TEXTS, model=model, learn=learn)
    inspection = work(other, OTHER_TRUTH, 30, 30, 30)
    assert inspection.estimated_accuracy < f_measure(inspection.codes, OTHER_TRUTH, "macro") + 0.05
    assert (f_measure(inspection.codes, OTHER_TRUTH, "macro") > 0.9) == learn


def test_a_wave_s_model_has_the_old_codes_and_the_new_and_stops_growing(client, monkeypatch):
    monkeypatch.setattr(waves, "_EARLIER_WAVES", 1)
    (texts, codes), sizes = survey(300), []
    model = client.train(texts, codes[:, :3], labels=NAMES[:3])
    for _ in range(3):
        coding = client.start_coding(answers=TEXTS, frame=NAMES, model=model)
        work(coding, TRUTH, 30, 50)
        model = coding.model
        sizes.append(len(model.content))
        assert f_measure(client.score(texts, model).posteriors > 0.5, codes, "macro") > 0.9
    assert sizes[2] < 1.1 * sizes[1]


def test_opinions_count_as_far_as_the_judgments_bear_them_out(client):
    rows, truth = collection("text", 500, labels=4)
    good = np.where(np.arange(500)[:, None] % 10, truth, np.nan)
    noise = np.random.default_rng(0).random(truth.shape)

    def accuracy(**opinions):
        coding = client.start_coding(answers=rows, frame=list("1234"), opinions=opinions)
        return f_measure(work(coding, truth, 30, 30).codes, truth, "macro")

    alone = accuracy()
    assert min(accuracy(a=good, b=noise), accuracy(a=1 - good)) > 0.96 > alone + 0.1
    assert accuracy(a=noise) > alone - 0.02


def test_answers_unlike_any_example_rank_early(client):
    texts, codes = survey(300, noise=0.04)
    codes[::4], texts[::4] = False, ["it was really very so so"] * 75
    foreign = ["viel zu teuer", "服务员很粗鲁", "очень долго ждать"]
    coding = client.start_coding(texts, codes, [*survey(400, 1)[0], *foreign])
    result = coding.result()
    is_draw = result.ranking_selections == RANDOM
    ranked = result.inspection.ranking[~is_draw]
    assert {400, 401, 402} <= {*result.inspection.ranking[:30], *ranked[:15]}


def test_a_batch_does_not_ask_one_thing_twice(client):
    odd = [f"no parking spaces{'!' * count}" for count in range(8)]
    coding = client.start_coding(*survey(200), [*odd, *survey(300, 1)[0], "dirty", "noisy", "cold"])
    result = coding.result()
    ranked = result.inspection.ranking[result.ranking_selections != RANDOM]
    assert ranked[0] < len(odd)
    assert {308, 309, 310} <= set(ranked[:8])


def test_an_opinion_that_no_judgment_has_tested_does_not_spoil_a_claim(client):
    coding = client.start_coding(*survey(400), TEXTS, opinions={"wrong": OTHER_TRUTH})
    assert coding.result().inspection.evidence == "examples"
    assert (coding.codes() == client.start_coding(*survey(400), TEXTS).codes()).all()


def test_conflicts_and_doubts_stay_open(client):
    values = np.vstack([TRUTH[:100], ~TRUTH[[7]]]).astype(np.int8)
    values[9, 0] = UNDECIDED
    judgments = Judgments(np.r_[:100, 7], values)
    result = client.start_coding(answers=TEXTS, frame=NAMES, judgments=judgments).result()
    assert {7, 9} == {row for row in result.inspection.ranking.tolist() if row < 100}
    assert result.inspection.ranking[result.ranking_selections != RANDOM][0] == 7


def test_the_same_words_under_another_question_are_another_answer(client):
    study = StudyJob(questions=np.array([0, 0, 1]))
    coding = client.start_coding(answers=["slow"] * 3, frame=FRAME, study=study)
    coding.record([0], [[0, 0, 1, 0]])
    assert coding.result().inspection.statuses.tolist() == [1, 2, 0]


def test_a_later_round_tokenises_nothing_and_the_cache_changes_no_answer(client, monkeypatch):
    coding = client.start_coding(*survey(40), TEXTS, frame=FRAME)
    hashes, calls = Tokenizer.hashes, []
    monkeypatch.setattr(Tokenizer, "hashes", lambda *given: calls.append(1) or hashes(*given))
    work(coding, TRUTH, 40)
    kept = coding.scores.posteriors
    assert not calls

    # A space makes it another collection to the cache, and this one is not given room.
    monkeypatch.setattr(prepared, "_MOST_KEPT_BYTES", 0)
    collection = replace(
        coding.request.collection, key="", documents=[*TEXTS[:-1], TEXTS[-1] + " "]
    )
    coding.request = replace(coding.request, collection=collection)
    assert (coding.scores.posteriors == kept).all()
    assert calls
