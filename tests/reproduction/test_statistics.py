import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import normalized_mutual_info_score

from evaluation.reproduction import statistics


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("exit_prob", [0.02, 0.4])
def test_geometric_lengths_give_their_rate(random, exit_prob):
    tail = statistics.length_tail(random.geometric(exit_prob, 20_000))
    assert tail.is_exponential
    assert tail.rate == pytest.approx(-np.log1p(-exit_prob), rel=0.04)


def test_a_power_law_and_equal_lengths_are_not_exponential(random):
    assert not statistics.length_tail(random.zipf(2.2, 5000)).is_exponential
    assert not statistics.length_tail(np.full(100, 7)).is_exponential


def test_the_spike_does_not_disturb_the_tail_of_the_weights(random):
    tail = statistics.weight_tail(np.append(np.zeros(9000), random.exponential(40, 4000)), 5)
    assert tail.is_exponential
    assert tail.rate == pytest.approx(1 / 40, rel=0.05)
    assert not statistics.weight_tail(random.uniform(0, 100, 4000), 5).is_exponential
    assert not statistics.weight_tail(np.zeros(10), 0).is_exponential


@pytest.mark.parametrize("shape", [0.5, 3])
def test_the_distance_equals_scipys(random, shape):
    sample = random.gamma(shape, size=40)
    expected = stats.ks_1samp(sample, stats.expon(scale=sample.mean()).cdf).statistic
    assert statistics.weight_tail(sample + 2, 2).distance == pytest.approx(expected)


def test_small_exponential_samples_seldom_fail(random):
    passed = [statistics.weight_tail(random.exponential(1, 30), 0).is_exponential for _ in range(300)]
    assert 0.9 < np.mean(passed) < 0.99


def test_the_dip_test_sees_a_second_mode_and_not_the_whole_numbers(random):
    short = random.geometric(0.4, 300)
    assert statistics.one_mode_p_value(short, random) > 0.5
    assert statistics.one_mode_p_value(np.append(short, random.poisson(30, 100)), random) < 0.001


def test_accuracy_matches_clusters_to_classes_one_to_one():
    classes, clusters = np.array([0, 0, 0, 0, 0, 1, 1]), np.array([4, 4, 4, 9, 9, 4, 4])
    assert statistics.agreement(classes, clusters).accuracy == pytest.approx(4 / 7)


def test_nmi_equals_scikit_learns(random):
    classes = random.integers(5, size=200)
    clusters = (classes + (random.random(200) < 0.3)) % 4
    expected = normalized_mutual_info_score(classes, clusters, average_method="max")
    assert statistics.agreement(classes, clusters).nmi == pytest.approx(expected)


def test_a_paired_difference_has_students_interval():
    # The differences are 1, 2 and 3, and t is 4.303 at two degrees of freedom.
    margin = 4.303 / 3**0.5
    found = statistics.difference([11, 52, 93], [10, 50, 90], paired=True)
    assert found == pytest.approx((2, 2 - margin, 2 + margin), abs=1e-3)
