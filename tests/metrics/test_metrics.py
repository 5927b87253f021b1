import json

import numpy as np
import pytest
import segeval
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching

from fhmm import LimitError
from fhmm.metrics import boundary_similarity, pk, precision_recall_f1, window_diff

MEASURES = [pk, window_diff, boundary_similarity, precision_recall_f1]
thorough = settings(max_examples=150)


@st.composite
def segmentation_pairs(draw):
    n_units = draw(st.integers(3, 40))
    cuts = st.sets(st.integers(1, n_units - 1))
    return [np.diff([0, *sorted(draw(cuts)), n_units]).tolist() for _ in range(2)]


@thorough
@given(segmentation_pairs(), st.none() | st.integers(1, 12))
def test_window_measures_equal_segeval(pair, k):
    reference, hypothesis = pair
    assert pk(reference, hypothesis, k=k) == pytest.approx(float(segeval.pk(hypothesis, reference, window_size=k)))
    if k is None or k < sum(reference):
        expected = segeval.window_diff(hypothesis, reference, window_size=k)
        assert window_diff(reference, hypothesis, k=k) == pytest.approx(float(expected))


@pytest.mark.parametrize(("reference", "k"), [([5, 5], 2), ([7, 7], 4), ([9, 9], 4), ([6, 7, 8], 4), ([1] * 9, 2)])
def test_the_default_window_rounds_half_to_even_and_is_at_least_two(reference, k):
    hypothesis = [sum(reference) - 1, 1]
    assert segeval.compute_window_size(reference) == k
    assert window_diff(reference, hypothesis) == window_diff(reference, hypothesis, k=k)


@thorough
@given(segmentation_pairs(), st.integers(0, 5))
def test_boundary_similarity_equals_segeval(pair, tolerance):
    assume(max(map(len, pair)) > 1)
    expected = segeval.boundary_similarity(*pair, n_t=tolerance + 1)
    assert boundary_similarity(*pair, tolerance=tolerance) == pytest.approx(float(expected))


@given(segmentation_pairs())
def test_exact_precision_and_recall_equal_segeval(pair):
    assume(min(map(len, pair)) > 1)
    matrix = segeval.boundary_confusion_matrix(*pair, n_t=1)
    scores = precision_recall_f1(*pair)
    expected = [float(measure(matrix, 1)) for measure in (segeval.precision, segeval.recall, segeval.fmeasure)]
    assert [scores.precision, scores.recall, scores.f1] == pytest.approx(expected)


@thorough
@given(segmentation_pairs(), st.integers(0, 5))
def test_tolerant_matching_makes_as_many_pairs_as_can_be(pair, tolerance):
    assume(min(map(len, pair)) > 1)
    true, found = (np.cumsum(lengths)[:-1] for lengths in pair)
    partners = maximum_bipartite_matching(csr_matrix(abs(true[:, None] - found) <= tolerance))
    assert precision_recall_f1(*pair, tolerance=tolerance).n_matched == (partners >= 0).sum()


def test_a_worked_example():
    reference, hypothesis = (2, 3, 3, 1, 3, 6, 3), (2, 6, 4, 2, 4, 3)
    assert pk(reference, hypothesis, k=2) == 5 / 19
    assert window_diff(reference, hypothesis, k=2) == 6 / 19
    assert boundary_similarity(reference, hypothesis) == 4 / 7


def test_the_edge_cases_on_file(inputs):
    for case in json.loads((inputs / "25_metric_cases.json").read_text()):
        pair = {name: case[name] for name in ("reference", "hypothesis")}
        for name, measure in (("pk", pk), ("windowdiff", window_diff)):
            if "error" in case:
                with pytest.raises(ValueError, match="add up to"):
                    measure(**pair, k=case["k"])
            else:
                assert measure(**pair, k=case["k"]) == pytest.approx(case[name], abs=1e-12), case["name"]
                assert 0 <= measure(**pair) <= 1


@pytest.mark.parametrize(
    ("reference", "hypothesis", "score"), [([9], [9], 1), ([1], [1], 1), ([9], [4, 5], 0), ([4, 5], [9], 0)]
)
def test_segmentations_with_no_boundary(reference, hypothesis, score):
    scores = precision_recall_f1(reference, hypothesis)
    assert scores.precision == scores.recall == scores.f1 == boundary_similarity(reference, hypothesis) == score


def test_cost_does_not_depend_on_the_lengths():
    unit = 10**15
    reference, hypothesis = [4 * unit] * 3, [3 * unit, 5 * unit, 4 * unit]
    assert pk(reference, hypothesis) == window_diff(reference, hypothesis) == 0.2
    assert boundary_similarity(reference, hypothesis, tolerance=2 * unit - 1) == 0.75
    assert precision_recall_f1(reference, hypothesis, tolerance=10**30).f1 == 1


def test_arrays_and_iterators_are_lengths_too():
    assert pk(np.array([200, 200], dtype=np.uint8), iter([np.int64(100), 300])) == pk([200, 200], [100, 300]) == 2 / 3


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("lengths", [[], [0, 4], [-1, 5], [1.5, 2.5], [True, 3], "0100", 4, None, [[2, 2]], [np.nan]])
def test_what_is_not_a_list_of_lengths_is_refused(measure, lengths):
    with pytest.raises(ValueError, match="hypothesis"):
        measure([2, 2], lengths)


def test_bad_options_and_totals_past_the_limit_are_refused():
    with pytest.raises(ValueError, match="k must"):
        pk([2, 2], [4], k=0)
    with pytest.raises(ValueError, match="tolerance must"):
        boundary_similarity([2, 2], [4], tolerance=-1)
    with pytest.raises(LimitError):
        pk([2**62, 2**62], [2**63])
