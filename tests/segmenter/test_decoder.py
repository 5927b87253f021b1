from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fhmm._decoding.decoder import _lattice, decode
from fhmm._decoding.paths import Lattice, NoPathError


@st.composite
def lattices(draw):
    n_nodes = draw(st.integers(2, 9))
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    # Whole numbers make ties, which is where a search by cost cannot reach every count.
    edges = np.sort(rng.integers(0, 6, n_nodes + 2)).astype(float)
    positions = np.cumsum(rng.integers(1, 4, n_nodes))
    shortest, longest = draw(st.integers(1, 3)), draw(st.integers(3, 30))
    return Lattice(
        reward=rng.integers(-1, 2, n_nodes).astype(float),
        left=edges[:-2].copy(),
        right=edges[2:].copy(),
        earliest=np.searchsorted(positions, positions - longest),
        latest=np.searchsorted(positions, positions - shortest, side="right") - 1,
    )


def every_path(lattice):
    """Each allowed path with its score, by enumeration."""
    last = len(lattice.reward) - 1
    paths = [(0, *cuts, last) for count in range(last) for cuts in combinations(range(1, last), count)]
    return {
        path: sum(
            lattice.reward[j] + lattice.right[j] - max(lattice.left[j], lattice.right[i]) for i, j in pairwise(path)
        )
        for path in paths
        if all(lattice.earliest[j] <= i <= lattice.latest[j] for i, j in pairwise(path))
    }


@settings(max_examples=200)
@given(lattices(), st.sampled_from([-1.5, 0, 0.5, 2]))
def test_the_best_path_equals_enumeration(lattice, cost):
    net = {path: score - cost * len(path) for path, score in every_path(lattice).items()}
    if net:
        assert net[tuple(lattice.best(cost))] == max(net.values())
    else:
        with pytest.raises(NoPathError):
            lattice.best(cost)


@settings(max_examples=400)
@given(lattices(), st.integers(1, 6))
def test_the_best_path_of_a_given_length_equals_enumeration(lattice, n_segments):
    scores = {path: score for path, score in every_path(lattice).items() if len(path) == n_segments + 1}
    if scores:
        assert scores[tuple(lattice.best_with(n_segments))] == max(scores.values())
    else:
        with pytest.raises(NoPathError):
            lattice.best_with(n_segments)


def test_doubt_between_neighbours_gives_one_cut():
    probabilities = np.full(40, 1e-4)
    probabilities[[19, 20, 21]] = 0.3, 0.35, 0.3
    assert decode(probabilities).tolist() == [20]


def test_sure_boundaries_are_kept_even_side_by_side():
    probabilities = np.zeros(40)
    probabilities[[5, 6, 30]] = 1
    assert decode(probabilities).tolist() == [5, 6, 30]


def test_no_likely_boundary_gives_one_segment():
    assert decode(np.full(30, 0.005)).size == 0
    assert decode(np.zeros(0)).size == 0


@given(st.lists(st.floats(0, 1), max_size=30), st.integers(1, 40))
def test_a_given_count_is_met_as_far_as_there_are_gaps(probabilities, n_segments):
    cuts = decode(np.array(probabilities), n_segments=n_segments)
    assert len(set(cuts.tolist())) == min(n_segments - 1, len(probabilities))


def test_granularity_orders_the_counts():
    probabilities = np.random.default_rng(0).beta(0.1, 1, 300)
    coarse, usual, fine = (len(decode(probabilities, granularity=value)) for value in (0.5, 1, 2))
    assert 0 < coarse < usual < fine


def test_near_misses_prefer_doubt_that_is_close_together_to_a_lone_likelier_gap():
    probabilities = np.full(60, 1e-4)
    probabilities[[18, 19, 20, 21, 22]], probabilities[26] = [0.08, 0.1, 0.14, 0.1, 0.08], 0.3
    assert decode(probabilities, n_segments=2).tolist() == [26]
    assert decode(probabilities, n_segments=2, near_misses=True).tolist() == [20]


def test_near_misses_keep_sure_boundaries_exact_and_add_none_beside_them():
    probabilities = np.full(30, 0.01)
    probabilities[[9, 11, 20]], probabilities[21] = 0.99, 0.3
    assert decode(probabilities, near_misses=True).tolist() == [9, 11, 20]


@given(st.lists(st.sampled_from([1e-12, 0.001, 0.02, 0.3, 0.9]), max_size=40), st.booleans())
def test_the_lattice_equals_its_definition(chances, near_misses):
    chances, gaps = np.array(chances), np.arange(len(chances))
    nearness = np.array([1, 1, 0.8, 0.4, 0]).take(abs(gaps[:, None] - gaps), mode="clip")
    peak = np.where(nearness > 0, chances, 0).max(1, initial=0)
    nearby = np.minimum(nearness @ chances, 1) * np.sqrt(chances / peak) * (1 - peak + chances)
    own, own_weight = (0.1 * chances + 0.25 * nearby, 0.35) if near_misses else (0.4 * chances, 0.4)
    width = max(1, round((len(gaps) + 1) / (chances.sum() + 1) / 2))
    windows = [min(chances[max(last - width + 1, 0) : last + 1].sum(), 1) for last in range(len(gaps) + width - 1)]
    covered = np.cumsum([0, *windows]) * (1 - own_weight) / width
    lattice = _lattice(chances, None, near_misses)
    assert_allclose(lattice.reward, [0, *(own + 1e-4 * np.log(chances)), 0], atol=1e-12)
    assert_allclose(lattice.left, [0, *covered[gaps], covered[-1]], atol=1e-12)
    assert_allclose(lattice.right, [0, *covered[gaps + width], covered[-1]], atol=1e-12)
    assert (np.diff([lattice.left, lattice.right]) >= 0).all()
