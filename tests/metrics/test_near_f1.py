from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from fhmm.metrics import near_f1


@st.composite
def cases(draw):
    units = [" ".join(["word"] * size) for size in draw(st.lists(st.integers(0, 40), min_size=2, max_size=25))]
    cuts = st.sets(st.integers(1, len(units) - 1))
    return *(np.diff([0, *sorted(draw(cuts)), len(units)]).tolist() for _ in range(2)), units


@given(cases())
def test_the_pairs_are_those_of_an_optimal_assignment(case):
    reference, hypothesis, units = case
    true, found = (list(accumulate(lengths[:-1])) for lengths in (reference, hypothesis))
    is_near = np.zeros((len(true), len(found)))
    for row, column in np.ndindex(is_near.shape):
        first, last = sorted((true[row], found[column]))
        is_near[row, column] = len(" ".join(units[first:last]).split()) <= 50
    scores = near_f1(reference, hypothesis, units)
    assert scores.n_matched == is_near[linear_sum_assignment(is_near, maximize=True)].sum()
    assert (scores.n_true, scores.n_found) == is_near.shape


@pytest.mark.parametrize(("n_words", "f1"), [(50, 1), (51, 0)])
def test_fifty_words_may_lie_between_a_pair(n_words, f1):
    assert near_f1([1, 2], [2, 1], ["First.", "well-known\t\n" * n_words, "Last."]).f1 == f1


def test_taking_the_closest_pair_first_would_lose_one():
    units = ["word " * size for size in (5, 40, 10, 40, 5)]
    assert near_f1([1, 2, 2], [2, 2, 1], units).n_matched == 2


def test_the_tolerance_can_be_set():
    arguments = [1, 2], [2, 1], ["One.", "Two words.", "Three."]
    assert [near_f1(*arguments, tolerance=words).f1 for words in (1, 2, 10**30)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("units", "message"),
    [("ab", "list of strings"), ([3, 4], "list of strings"), (None, "list of strings"), (["One."], "are 1 units")],
)
def test_units_that_do_not_fit_are_refused(units, message):
    with pytest.raises(ValueError, match=message):
        near_f1([1, 1], [2], units)
