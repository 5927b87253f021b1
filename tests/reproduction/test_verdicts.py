"""Each criterion says yes to results made to fit its claim, and no to others."""

from itertools import product

import numpy as np
import pytest

from evaluation.reproduction import clustering, cost, learned, lengths, perplexity, weights
from evaluation.reproduction.models import KINDS, TOPIC_COUNTS, Run, Segments
from evaluation.reproduction.report import by_runs

RUNS = [Run(*setting) for setting in product(KINDS, TOPIC_COUNTS, [0])]


@pytest.fixture
def random():
    return np.random.default_rng(0)


def verdicts(section):
    return [finding.holds for finding in section.findings]


def found_with(draw):
    def one(exit_prob):
        sizes = draw(exit_prob)
        return Segments(sizes.cumsum() - sizes, sizes, np.arange(len(sizes)) % 3)

    return {run: {exit_prob: one(exit_prob) for exit_prob in lengths.EXIT_PROBS} for run in RUNS}


@pytest.mark.parametrize(("n_passed", "n_runs", "holds"), [(4, 5, True), (3, 5, False), (23, 30, False), (0, 0, False)])
def test_four_runs_in_five_must_pass(n_passed, n_runs, holds):
    assert by_runs("", "", np.arange(n_runs) < n_passed).holds is holds


def test_weights(random):
    spiked = random.exponential(1, (10, 3000)) * (random.random((10, 3000)) < 0.2)
    assert verdicts(weights.judge(dict.fromkeys(RUNS, spiked))) == [True, True]
    assert verdicts(weights.judge(dict.fromkeys(RUNS, random.random((10, 3000))))) == [False, False]


def test_lengths(random):
    def judged(rate):
        return verdicts(lengths.judge(found_with(lambda exit_prob: random.geometric(rate(exit_prob), 20_000))))

    assert judged(lambda exit_prob: 0.1 + 0.3 * exit_prob**2) == [True, True, True]
    assert judged(lambda exit_prob: 0.3 * exit_prob**0.5) == [True, False, False]
    assert not verdicts(lengths.judge(found_with(lambda _: random.zipf(2.2, 5000))))[0]


def test_modes(random):
    one = found_with(lambda _: random.geometric(0.2, 600))
    two = found_with(lambda _: np.append(random.geometric(0.2, 400), random.poisson(40, 200)))
    assert verdicts(lengths.judge_modes(one)) + verdicts(lengths.judge_modes(two)) == [False, True]


@pytest.mark.parametrize(
    ("gains", "expected"),
    [((0.1, 0.1), [True, True, True]), ((-0.01, 0.002), [True, True, False]), ((0.1, -0.05), [False, False, False])],
)
def test_clustering(gains, expected):
    gap = np.array([[0.49, 0.5, 0.51]] * 2)
    others = dict.fromkeys([clustering.FROM_GAP, clustering.BAUM_WELCH, clustering.NMF], gap + np.c_[list(gains)])
    assert verdicts(clustering.judge({clustering.GAP: gap} | others)) == expected


def test_a_lower_mean_perplexity_is_not_enough():
    results = {"GaP": [700, 710, 720], perplexity.VARIATIONAL: [750, 762, 771], perplexity.GIBBS: [690, 760, 715]}
    assert verdicts(perplexity.judge(results)) == [True, False]


@pytest.mark.parametrize(
    ("length", "factors", "expected"), [(40, (2.5, 2.5), [True, True, False]), (51, (3.1, 5), [False, False, True])]
)
def test_learned_lengths_and_factors(length, factors, expected):
    results = learned.Learned({"all words": [length]}, {("all words", 0.0): [learned.Moves(1, *factors)]})
    assert verdicts(learned.judge(results)) == expected


@pytest.mark.parametrize(("seconds", "holds"), [(18, True), (8, False)])
def test_cost(content_words, seconds, holds):
    assert verdicts(cost.judge({cost.EQUAL_WORK: [cost.Cost(2, seconds, 30, 30)]}, content_words.train)) == [holds]
