import numpy as np
import pytest

from reviewrank.values.arrays import UNDECIDED
from reviewrank_service.decisions.coding.answers import Answers
from reviewrank_service.rounds.coding.sample import FIRST_DRAWS, RandomSample

SIZE = 600
ORDER = np.random.default_rng(0).permutation(SIZE)


def sample_of(judged, fingerprints=None, examples=0, verdicts=None):
    verdicts = np.zeros((len(judged), 2), np.int8) if verdicts is None else verdicts
    answers = Answers.judged(SIZE, fingerprints, np.array(judged, int), verdicts, True)
    return RandomSample.of(ORDER, answers, np.zeros((examples, 2), np.int8))


@pytest.mark.parametrize("distinct", [SIZE, 250])
@pytest.mark.parametrize("batch", [1, 17, 200])
def test_batches_of_any_size_keep_the_sample_up(distinct, batch):
    fingerprints, judged = 2 + np.arange(SIZE) % distinct, []
    while len(judged) < 200:
        sample = sample_of(judged, fingerprints)
        waiting = np.flatnonzero(sample.answers.copies)
        ranking, _ = sample.interleaved(waiting, len(judged))
        assert sorted(ranking) == waiting.tolist()
        judged += ranking[:batch].tolist()
    drawn = sample_of(judged, fingerprints).drawn
    assert drawn.tolist() == ORDER[: len(drawn)].tolist()
    assert len(drawn) >= FIRST_DRAWS + len(judged) // 14
    assert distinct < SIZE or len(drawn) < 55


def test_a_short_ranking_starts_as_the_whole_one_does():
    sample = sample_of([])
    whole, marks = sample.interleaved(np.arange(SIZE), 0)
    assert whole[marks].tolist()[:FIRST_DRAWS] == ORDER[:FIRST_DRAWS].tolist()
    assert sample.interleaved(np.arange(100), 0)[0].tolist() == whole[:100].tolist()


def test_judgments_off_the_lottery_are_no_evidence_but_random_examples_are():
    assert sample_of(ORDER[1:]).evidence == "none"
    assert sample_of(ORDER[:FIRST_DRAWS]).evidence == "judgments"
    with_examples = sample_of([], examples=100)
    assert with_examples.evidence == "examples"
    assert not with_examples.interleaved(np.arange(SIZE), 0)[1].any()


def test_a_draw_that_nobody_could_decide_does_not_hold_the_lottery_up():
    verdicts = np.zeros((40, 2), np.int8)
    verdicts[3] = UNDECIDED
    sample = sample_of(ORDER[:40], verdicts=verdicts)
    assert (sample.evidence, len(sample.drawn)) == ("judgments", 39)
