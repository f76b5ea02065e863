import numpy as np
import pytest

from reviewrank.values.coding_round import Code
from reviewrank.values.rounds import Judgments
from reviewrank_service.rounds.judgments import resolve
from reviewrank_service.rounds.study.frame_changes import reframed

VERDICTS = {"y": 1, "n": 0, ".": -1, "?": -2}


def changed(frame, labels, said, rows=None, times=None, answers=100):
    """`frame` is such as "C=AB D": C was A and B. Each word of `said` is a judgment of `labels`."""
    codes = [Code(code[0], formerly=tuple(code[2:])) for code in frame.split()]
    values = np.array([[VERDICTS[mark] for mark in word] for word in said.split()], np.int8)
    rows = np.arange(len(values)) if rows is None else np.array(rows)
    judgments = Judgments(rows, values, tuple(labels), times=times and np.array(times))
    return reframed(judgments, values, codes, answers)


def spelt(values):
    marks = {value: mark for mark, value in VERDICTS.items()}
    return " ".join("".join(marks[value] for value in row) for row in values.tolist())


@pytest.mark.parametrize(
    ("frame", "labels", "said", "expected"),
    [
        pytest.param("B=A", "AB", "y. n. ?. .y .n", "y n ? y n", id="rename"),
        pytest.param("C=AB", "ABC", "n.. y.. .n. ..n", "n y n n", id="two renames in turn"),
        pytest.param("C=AB", "AB", "yn ny yy nn n?", "y y y n ?", id="merge"),
        pytest.param("C=AB", "AB", "nn n. y.", "n . y", id="merge with a code that came later"),
        pytest.param("A=B", "AB", "ny yn nn n.", "y y n n", id="merge into one of them"),
        pytest.param("B=A C=A D", "AD", "yy ny", "..y nny", id="split"),
        pytest.param("B=A C=A", "ABC", "ynn yyn .ny", ".. yn ny", id="split, with noes filled in"),
        pytest.param("A B=A", "AB", "y. n. yn ny", ".. nn yn ny", id="split that keeps the name"),
        pytest.param("C=AB D=B", "AB", "yy ny yn", "y. .. yn", id="split and merge"),
        pytest.param("B=A", "ZA", "yn", "ny", id="a label that the frame lacks is kept"),
    ],
)
def test_earlier_judgments_count(frame, labels, said, expected):
    assert spelt(changed(frame, labels, said).judgments.values) == expected


@pytest.mark.parametrize(
    ("said", "times", "expected", "still_open"),
    [
        ("n.. y..", [1, 2], "..", True),
        ("y.. n..", [1, 2], "nn", False),
        ("y.. n..", None, "..", True),
        ("y.. .ny", [1, 2], "ny", False),
        ("y.. .ny", None, "ny", False),
    ],
)
def test_the_latest_word_on_a_split_code_stands(said, times, expected, still_open):
    found = changed("B=A C=A", "ABC", said, [0, 0], times)
    standing = resolve(found.judgments, 1, 2)
    assert spelt(standing.values) == expected
    assert not len(standing.conflicts.rows)
    assert found.open_parts.any() == still_open


def test_examples_keep_neither_side_of_a_code_that_is_known_on_one_side_only():
    assert spelt(changed("B=A C=A D", "AD", "yy ny", answers=0).judgments.values) == "..y ..y"
    assert spelt(changed("C=AB", "AB", "ny nn n. y.", answers=0).judgments.values) == "y n . ."
