import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewrank import Judgments
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rounds.judgments import resolve

VALUE = st.sampled_from([1, 0, -1, -2])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3), VALUE, VALUE), max_size=9))
def test_a_judgment_gives_way_only_to_one_known_to_be_later(table):
    columns = np.array(table, int).reshape(-1, 4)
    standing = resolve(Judgments(columns[:, 0], columns[:, 2:], times=columns[:, 1]), 3, 2)
    in_conflict = set(zip(standing.conflicts.rows, standing.conflicts.labels, strict=True))
    for row, label in np.ndindex(3, 2):
        said = [(j[1], j[2 + label]) for j in table if j[0] == row and j[2 + label] != -1]
        last = {value for time, value in said if not any(0 < time < other for other, _ in said)}
        assert ((row, label) in in_conflict) == (len(last) > 1)
        assert standing.table(3)[row, label] == (-2 if len(last) > 1 else min(last, default=-1))


def test_an_overturn_names_both_judgments():
    values = np.array([[1, 0], [0, -1], [-1, 1]])
    overturns = resolve(
        Judgments(np.array([4, 2, 4]), values, times=np.arange(1, 4)), 5, 2
    ).overturns
    assert [column.tolist() for column in vars(overturns).values()] == [[4], [1], [0], [2]]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"rows": np.array([5])}, "rows"),
        ({"values": np.array([[2, 0]])}, "values"),
        ({"values": np.array([[1, 0, 0]])}, "values"),
        ({"times": np.array([-1])}, "times"),
        ({"selections": np.array([3])}, "selections"),
    ],
)
def test_a_wrong_column_is_named(change, field):
    with pytest.raises(InvalidInput, match=f"judgments.{field}"):
        resolve(Judgments(**{"rows": np.array([0]), "values": np.array([[1, 0]])} | change), 5, 2)
