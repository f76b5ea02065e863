from itertools import product

import numpy as np
import pytest

from reviewrank.values.inspection import ANSWER_STATUSES, CodeFrame, CodingEvidence, Net
from reviewrank.values.models import BLANK, UNIQUE, ModelCard
from reviewrank_service import parallel
from reviewrank_service.errors import RequestError
from tests.service.decisions.coding.helpers import calibrated, f_measure, inspect

ABC = ModelCard(labels=("a", "b", "c"))


@pytest.mark.parametrize(("average", "beta"), list(product(["macro", "micro"], [0.5, 1, 3])))
def test_no_other_codes_have_a_higher_expected_f(average, beta):
    for seed in range(5):
        posteriors = np.random.default_rng(seed).random((5, 2))
        codes = inspect(posteriors, average=average, beta=beta).codes
        every = np.reshape(list(product([False, True], repeat=10)), (-1, 5, 2))
        best = max(f_measure(other, posteriors, average, beta) for other in every)
        assert f_measure(codes, posteriors, average, beta) == pytest.approx(best)


def test_a_code_that_probably_nobody_has_goes_to_nobody():
    result = inspect([[0.9, 0.2], [0.9, 0.01], [0.1, 0.01]])
    assert result.codes.tolist() == [[True, False], [True, False], [False, False]]
    assert result.accuracy_by_code[1] == pytest.approx(np.exp(-0.22))


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_a_small_flat_posterior_does_not_put_a_code_on_everybody(average):
    assert not inspect(np.tile([0.005, 0.08], (3000, 1)), average=average).codes.any()


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_the_default_beats_the_papers_methods_at_equal_depth(average):
    posteriors, truth = calibrated(3000, 8)

    def after_inspection(method):
        result = inspect(posteriors, average=average, method=method, depth=300)
        result.codes[result.ranking] = truth[result.ranking]
        return f_measure(result.codes, truth, average)

    assert after_inspection("best") > max(map(after_inspection, ["static", "probabilistic"]))


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_estimates_follow_the_truth(average):
    posteriors, truth = calibrated(20_000, 5)
    result = inspect(posteriors, average=average)
    codes, curve = result.codes, result.accuracy_by_depth
    assert result.estimated_accuracy == pytest.approx(f_measure(codes, truth, average), abs=0.01)
    codes[result.ranking[:4000]] = truth[result.ranking[:4000]]
    assert curve[3999] == pytest.approx(f_measure(codes, truth, average), abs=0.01)
    assert (np.diff(curve) >= 0).all()
    assert curve[-1] == pytest.approx(1)


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_the_depth_for_a_target_reaches_it_nine_times_in_ten(average):
    reached, depths = [], []
    for seed in range(60):
        posteriors, truth = calibrated(300, 5, seed)
        result = inspect(posteriors, average=average, target=0.85)
        rows = result.ranking[: result.depth_for_target]
        result.codes[rows] = truth[rows]
        reached.append(f_measure(result.codes, truth, average) >= 0.85)
        depths.append(len(rows))
    assert np.mean(reached) >= 0.9
    assert np.mean(depths) < 200


def test_targets_that_are_reached_out_of_sight_or_perfect():
    posteriors, _ = calibrated(200, 3)
    assert inspect(posteriors, target=0.1).depth_for_target == 0
    assert inspect(posteriors, target=0.99, depth=5).depth_for_target is None
    assert inspect(posteriors, target=1).depth_for_target == 200


def test_identical_answers_are_ranked_once_and_counted_in_full():
    posteriors, _ = calibrated(40, 3)
    rows = np.random.default_rng(1).integers(40, size=200)
    apart, together = inspect(posteriors[rows]), inspect(posteriors[rows], rows + 2)
    assert sorted(together.ranking) == sorted(np.unique(rows, return_index=True)[1])
    assert (rows[together.representatives] == rows).all()
    assert (together.codes == apart.codes).all()
    assert together.estimated_accuracy == pytest.approx(apart.estimated_accuracy)
    summed = np.bincount(rows[apart.ranking], apart.utilities)
    assert together.utilities == pytest.approx(summed[rows[together.ranking]])


def test_every_answer_has_a_status():
    inspected = {"inspected_rows": np.array([2, 3]), "inspected_codes": np.zeros((2, 1), bool)}
    result = inspect([[0.9]] * 6, [7, BLANK, 7, UNIQUE, UNIQUE, 8], **inspected)
    statuses = [ANSWER_STATUSES[status] for status in result.statuses]
    assert statuses == ["copied", "blank", "inspected", "inspected", "automatic", "automatic"]
    assert result.representatives.tolist() == [2, 1, 2, 3, 4, 5]
    assert result.codes[:, 0].tolist() == [False, False, False, False, True, True]
    assert result.ranking.tolist() == [4, 5]
    assert result.frequencies.base == 5


def test_identical_answers_that_were_both_inspected_keep_their_own_codes():
    rows, codes = np.array([0, 1]), np.array([[True], [False]])
    result = inspect([[0.5]] * 2, [7, 7], inspected_rows=rows, inspected_codes=codes)
    assert (result.codes == codes).all()


def test_copies_are_not_certain_where_people_code_repeats_differently():
    card = ModelCard(coding_evidence=CodingEvidence(repeat_errors=0.2))
    inspected = {"inspected_rows": np.array([0]), "inspected_codes": np.ones((1, 1), bool)}
    result = inspect([[0.5]] * 10, [7] * 10, card, target=0.95, **inspected)
    assert result.estimated_accuracy == pytest.approx(1 - 9 * 0.2 / 20)
    assert result.depth_for_target is None


def test_blanks_change_nothing_for_the_others():
    posteriors, _ = calibrated(100, 3)
    alone, mixed = inspect(posteriors[:60]), inspect(posteriors, [UNIQUE] * 60 + [BLANK] * 40)
    assert mixed.ranking.tolist() == alone.ranking.tolist()
    assert mixed.accuracy_by_depth == pytest.approx(alone.accuracy_by_depth)
    assert mixed.frequencies.estimate == pytest.approx(alone.frequencies.estimate)


def test_a_collection_of_blanks():
    result = inspect([[0.9, 0.9]] * 3, [BLANK] * 3, frame=CodeFrame((Net("both", ("0", "1")),)))
    assert not result.codes.any()
    assert not len(result.ranking)
    assert not result.frequencies.upper.any()


@pytest.mark.parametrize(
    ("average", "method"), list(product(["macro", "micro"], ["best", "static"]))
)
def test_a_single_code_question_gets_one_plausible_code(average, method):
    posteriors = np.random.default_rng(0).dirichlet(np.geomspace(0.02, 2, 12), 500)
    card = ModelCard(exclusive=True)
    codes = inspect(posteriors, card=card, average=average, method=method).codes
    assert (codes.sum(axis=1) == 1).all()
    assert (posteriors[codes] >= posteriors.max(axis=1) / 4).all()
    if average == "micro":
        assert (codes.argmax(axis=1) == posteriors.argmax(axis=1)).all()


def test_an_exclusive_code_stands_alone_or_gives_way():
    posteriors = [[0.6, 0.1, 0.99], [0.9, 0.9, 0.6], [0.9, 0.1, 0.1]]
    result = inspect(posteriors, card=ABC, average="micro", frame=CodeFrame(exclusive_codes=("c",)))
    assert result.codes.astype(int).tolist() == [[0, 0, 1], [1, 1, 0], [1, 0, 0]]


def test_once_all_is_inspected_the_weighted_table_is_exact_and_a_net_counts_once():
    truth = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0]], bool)
    table = inspect(
        np.full((4, 3), 0.3),
        card=ABC,
        frame=CodeFrame((Net("a or b", ("a", "b")),)),
        weights=np.array([2, 0.5, 1, 1]),
        inspected_rows=np.arange(4),
        inspected_codes=truth,
    ).frequencies
    assert (table.names, table.base) == (("a", "b", "c", "a or b"), 4.5)
    for column in (table.assigned, table.estimate, table.lower, table.upper):
        assert column == pytest.approx([2.5, 2, 1, 2.5])


def test_intervals_of_codes_and_nets_cover_the_true_counts():
    covered = []
    for seed in range(30):
        posteriors, truth = calibrated(1000, 3, seed)
        weights = np.random.default_rng(seed).uniform(0.5, 2, 1000)
        frame = CodeFrame((Net("any", ("a", "b", "c")),))
        table = inspect(posteriors, card=ABC, frame=frame, weights=weights).frequencies
        counts = weights @ np.column_stack([truth, truth.any(axis=1)])
        covered.append((table.lower <= counts) & (counts <= table.upper))
        assert table.upper[-1] - table.lower[-1] < 0.2 * table.base
    assert np.mean(covered, axis=0).min() >= 0.9


def test_respondent_weights_move_no_code():
    posteriors, _ = calibrated(3000, 3)
    card = ModelCard(training_priors=tuple(posteriors.mean(axis=0)), examples=(2000,) * 3)
    weights = np.where(posteriors[:, 2] > 0.3, 3.0, 1.0)
    plain, weighted = (
        inspect(posteriors, card=card),
        inspect(posteriors, card=card, weights=weights),
    )
    assert (weighted.codes == plain.codes).all()
    assert (weighted.ranking == plain.ranking).all()
    assert weighted.frequencies.estimate == pytest.approx(weights @ posteriors, rel=1e-3)


def test_a_count_never_falls_below_what_coders_confirmed():
    card = ModelCard(training_priors=(0.01,), examples=(100,), positives=(1,))
    inspected = {"inspected_rows": np.arange(85), "inspected_codes": np.ones((85, 1), bool)}
    table = inspect(np.full((3000, 1), 0.002), card=card, **inspected).frequencies
    assert 85 - 1e-6 <= table.lower[0] <= table.estimate[0] <= table.upper[0]


def test_a_code_that_nobody_has_been_seen_to_have_has_no_accuracy():
    result = inspect(np.tile([0.9, 0.001], (160, 1)), card=ModelCard(positives=(50, 0)))
    assert np.isnan(result.accuracy_by_code).tolist() == [False, True]


def test_codes_with_few_examples_are_marked():
    result = inspect([[0.1] * 3], card=ModelCard(positives=(0, 4, 5)))
    assert result.low_support.tolist() == [True, True, False]


def test_coders_take_turns_and_ties_go_to_the_earlier_row():
    result = inspect([[0.4]] * 7, coders=3, depth=5)
    assert result.ranking.tolist() == [0, 1, 2, 3, 4]
    assert result.coders.tolist() == [0, 1, 2, 0, 1]


def test_blocks_do_not_change_the_result(monkeypatch):
    posteriors, _ = calibrated(500, 3)
    job = {"card": ABC, "frame": CodeFrame((Net("n", ("a", "b")),), ("c",))}
    whole = inspect(posteriors, np.arange(500) % 400, **job)
    monkeypatch.setattr(parallel, "BLOCK_ROWS", 64)
    cut = inspect(posteriors, np.arange(500) % 400, **job)
    assert (cut.codes == whole.codes).all()
    assert (cut.ranking == whole.ranking).all()
    assert cut.frequencies.estimate == pytest.approx(whole.frequencies.estimate)


@pytest.mark.parametrize(
    ("job", "field"),
    [
        ({"beta": 0}, "beta"),
        ({"target": 1.5}, "target"),
        ({"coders": 0}, "coders"),
        ({"depth": -1}, "depth"),
        ({"inspected_rows": np.array([2])}, "inspected_rows"),
        ({"inspected_rows": np.array([-1])}, "inspected_rows"),
        ({"inspected_rows": np.array([1, 1])}, "inspected_rows"),
        ({"inspected_rows": np.array([1])}, "inspected_codes"),
        ({"inspected_codes": np.ones((1, 3), bool)}, "inspected_codes"),
        ({"weights": np.ones(3)}, "weights"),
        ({"weights": np.array([1e308, 1e308])}, "weights"),
        ({"frame": CodeFrame(exclusive_codes=("z",))}, "frame.exclusive_codes"),
        ({"frame": CodeFrame((Net("n", ("z",)),))}, "frame.nets"),
        ({"frame": CodeFrame((Net("n", ()),))}, "frame.nets"),
        ({"frame": CodeFrame((Net("n", ("a",)),) * 1001)}, "frame.nets"),
    ],
)
def test_bad_input_names_its_field(job, field):
    with pytest.raises(RequestError) as raised:
        inspect([[0.5] * 3] * 2, card=ABC, **job)
    assert raised.value.field == f"inspection.{field}"
