from itertools import accumulate

import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fhmm._evaluate.baselines import baseline_cuts
from fhmm._evaluate.runs import nearest_units
from fhmm._evaluate.scores import Estimate, near_f1_difference, pk_difference, summarise
from fhmm._evaluate.tables import table, with_interval
from fhmm.datasets import Gold, read_gold


def gold_of(*lengths):
    return Gold(id="x", units=("Word.",) * sum(lengths), lengths=lengths, labels=(None,) * len(lengths))


@pytest.fixture(scope="module")
def golds():
    random = np.random.default_rng(1)
    return [gold_of(*random.integers(2, 9, random.integers(2, 7)).tolist()) for _ in range(80)]


def test_errors_are_averaged_over_documents_and_boundaries_are_pooled():
    pair = [gold_of(4, 4, 4), gold_of(6, 6)], [[3, 8], [2, 6, 9]]
    summary = summarise(*pair)
    expected = (segeval.pk([3, 5, 4], [4, 4, 4]) + segeval.pk([2, 4, 3, 3], [6, 6])) / 2
    assert summary.pk.value == pytest.approx(float(expected))
    assert (summary.precision.value, summary.recall.value, summary.f1.value) == (2 / 5, 2 / 3, 1 / 2)
    assert (summary.segments_found, summary.segments_true, summary.documents) == (7, 5, 2)
    assert summarise(*pair, tolerance=1).recall.value == 1


def test_the_interval_agrees_with_scipy_and_follows_the_seed(golds):
    cuts = baseline_cuts(golds, count_given=True)["random"]
    errors = [summarise([gold], [found]).pk.value for gold, found in zip(golds, cuts, strict=True)]
    expected = stats.bootstrap((errors,), np.mean, method="percentile", random_state=0).confidence_interval
    pk = summarise(golds, cuts).pk
    assert (pk.low, pk.high) == pytest.approx(expected, abs=0.005)
    assert pk == summarise(golds, cuts).pk != summarise(golds, cuts, random_state=1).pk


def test_one_document_has_no_interval():
    assert summarise([gold_of(4, 4, 4)], [[3, 8]]).pk == Estimate(0.2, None, None)


def test_a_difference_is_paired(golds):
    even = baseline_cuts(golds, count_given=True)["even"]
    perfect = [list(accumulate(gold.lengths[:-1])) for gold in golds]
    assert pk_difference(golds, even, even) == Estimate(0, 0, 0)
    assert pk_difference(golds, perfect, even).value == pytest.approx(-summarise(golds, even).pk.value)


@given(st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=6), min_size=1, max_size=4), st.booleans())
def test_baselines_make_valid_cuts_and_even_ones_are_even(lengths, count_given):
    golds = [gold_of(*segments) for segments in lengths]
    cuts = baseline_cuts(golds, count_given=count_given)
    assert cuts == baseline_cuts(golds, count_given=count_given)
    for gold, nothing, even, random in zip(golds, *cuts.values(), strict=True):
        even_lengths, random_lengths = (np.diff([0, *found, len(gold.units)]) for found in (even, random))
        assert nothing == []
        assert min(*even_lengths, *random_lengths) >= 1
        assert np.ptp(even_lengths) <= 1
        assert len(even) == len(random)
        assert not count_given or len(even) == len(gold.lengths) - 1


def test_without_the_count_baselines_know_only_the_mean_length():
    golds = [gold_of(12), gold_of(2, 2, 2, 3, 3)]
    assert baseline_cuts(golds, count_given=False)["even"] == [[4, 8], [4, 8]]


def test_offsets_move_to_the_nearest_gap_between_units():
    assert nearest_units([0, 10, 20, 50], [1, 9, 36, 70]) == [1, 3]
    assert nearest_units([0, 10, 20, 50], [19]) == [2]
    assert nearest_units([0, 10], []) == nearest_units([0], [4]) == []


def test_tables_are_aligned_markdown():
    cell = with_interval(Estimate(0.25, 0.2, 0.3))
    assert table(["Set", "Pk"], [["wiki", cell]]).splitlines() == [
        "| Set  |                   Pk |",
        "| ---- | -------------------: |",
        "| wiki | 0.250 (0.200, 0.300) |",
    ]


def test_no_boundary_on_wiki50_equals_segeval(data):
    golds = read_gold(data / "segmentation" / "wiki50.test.jsonl.gz")
    expected = np.mean([float(segeval.pk([len(gold.units)], gold.lengths)) for gold in golds])
    assert summarise(golds, [[]] * len(golds)).pk.value == pytest.approx(expected)


def test_near_f1_pools_the_documents_that_have_a_boundary():
    golds, cuts = [gold_of(100, 100, 100), gold_of(200, 200), gold_of(300)], [[150], [149, 200, 201], [9, 99]]
    assert summarise(golds, cuts).near_f1.value == pytest.approx(2 * 2 / (4 + 3))
    assert near_f1_difference(golds, [[100, 200], [200], []], cuts).value == pytest.approx(1 - 4 / 7)
    assert near_f1_difference(golds, cuts, cuts) == Estimate(0, 0, 0)
    assert summarise(golds[2:], cuts[2:]).near_f1 is None
