"""Each criterion says yes to results made to fit its claim, and no to others."""

from itertools import product

import numpy as np
import pytest

from evaluation.reproduction import article, catch_all, clustering, cost, learned, lengths, perplexity, weights
from evaluation.reproduction.models import KINDS, TOPIC_COUNTS, Run, Segments
from evaluation.reproduction.report import UNTESTED, Check, Finding, by_runs, verdict_table

RUNS = [Run(*setting) for setting in product(KINDS, TOPIC_COUNTS, [0])]


@pytest.fixture
def random():
    return np.random.default_rng(0)


def passes(*findings):
    return [check.holds for finding in findings for check in finding.checks]


def verdicts(section):
    return passes(*section.findings)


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
    assert verdicts(weights.judge(dict.fromkeys(RUNS, spiked))) == [True, True, True]
    assert verdicts(weights.judge(dict.fromkeys(RUNS, random.random((10, 3000))))) == [False, False, False]
    # Many small weights bend the start of the tail, and leave the far part as it was.
    bent = spiked + random.exponential(0.25, spiked.shape) * (spiked == 0)
    assert verdicts(weights.judge(dict.fromkeys(RUNS, bent)))[1:] == [False, True]


@pytest.mark.parametrize(
    ("passed", "standing", "verdict"),
    [
        ([True], None, "holds"),
        ([False, True], None, "depends on the rule"),
        ([False, False], None, "does not hold"),
        ([True], UNTESTED, "untested"),
    ],
)
def test_a_later_rule_makes_no_pass_and_every_figure_is_kept(passed, standing, verdict):
    finding = Finding("Claim", [Check("Ours", f"figure {n}", holds) for n, holds in enumerate(passed)], standing)
    assert finding.verdict == verdict
    assert verdict_table([finding]).count("figure") == len(passed)


def test_the_shape_of_the_lengths(random):
    assert passes(lengths.judge_shape(found_with(lambda _: random.geometric(0.2, 5000)))) == [True, True]
    assert passes(lengths.judge_shape(found_with(lambda _: random.zipf(2.2, 20_000)))) == [False, False]


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        (lambda exit_prob: 0.1 + 0.3 * exit_prob**2, [True, True, True]),
        (lambda exit_prob: 0.3 * exit_prob**0.4, [False, True, False]),
        (lambda exit_prob: exit_prob, [False, False, True]),
    ],
)
def test_the_sensitivity_of_the_lengths(random, rate, expected):
    found = found_with(lambda exit_prob: random.geometric(rate(exit_prob), 20_000))
    assert passes(*lengths.judge_sensitivity(found)) == expected


@pytest.mark.parametrize(("score", "holds"), [(0.9, True), (0.1, False)])
def test_the_papers_catch_all_topic_must_score_high(score, holds):
    topics = catch_all.Topics(np.array([0.5, score, *[0.3] * 28]), [["oil"], ["he", "said"], *[["the"]] * 28])
    found = found_with(lambda _: np.array([1, 2, 7]))
    section = catch_all.judge(dict.fromkeys(RUNS, topics), 30, found, found)
    assert verdicts(section) == [holds]
    assert "20.0 (20.0 to 20.0) percent" in section.text


@pytest.mark.parametrize(("count", "holds"), [(1, False), (2, True), (6, True), (7, False)])
def test_the_article_must_have_about_the_printed_number_of_segments(count, holds):
    assert passes(article.judge([article.Reading("", None, [], [count], (0, 10, 20))])) == [holds]


def test_modes(random):
    one = found_with(lambda _: random.geometric(0.2, 600))
    two = found_with(lambda _: np.append(random.geometric(0.2, 400), random.poisson(40, 200)))
    assert passes(lengths.judge_modes(one), lengths.judge_modes(two)) == [False, True]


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
