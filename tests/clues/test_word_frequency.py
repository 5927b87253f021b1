from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from fhmm._word_models.good_turing import simple_good_turing, smooth_counts
from fhmm._word_models.katz import UNKNOWN_TRIPLE, fit_katz, log_ratios
from fhmm.evidence._word_frequency import WordFrequency
from tests.clues.readings import reading_of, readings

PROSODY = """1:120 2:40 3:24 4:13 5:15 6:5 7:11 8:2 9:2 10:1 12:3 14:2 15:1 16:1 17:3 19:1 20:3 21:2 23:3 24:3 25:3
26:2 27:2 28:1 31:2 32:2 33:1 34:2 36:2 41:3 43:1 45:3 46:1 47:1 50:1 71:1 84:1 101:1 105:1 121:1 124:1
146:1 162:1 193:1 199:1 224:1 226:1 254:1 257:1 339:1 421:1 456:1 481:1 483:1 1140:1 1256:1 1322:1
1530:1 2131:1 2395:1 6925:1 7846:1"""
TRIPLES = np.array([[0.5, 0.6, 6.0], [0.001, 0.1, 2.2], [0.05, 0.9, 3.5], UNKNOWN_TRIPLE], dtype=np.float32)


def test_good_turing_matches_gale_and_sampson():
    found = simple_good_turing(*np.array([pair.split(":") for pair in PROSODY.split()], dtype=int).T)
    assert_allclose([found.unseen, found.slope], [0.003883244, -1.389374], rtol=1e-6)
    assert_allclose(found.adjusted[:3], [0.7628079, 1.706448, 2.679796], rtol=1e-6)


def test_good_turing_uses_raw_estimates_until_the_line_is_as_good():
    counts, n_kinds = np.arange(1, 9), [100_000, 5_000, 3_000, 40, 20, 12, 8, 700]
    adjusted, _, slope = simple_good_turing(counts, n_kinds)
    raw = [2 * 5_000 / 100_000, 3 * 3_000 / 5_000, 4 * 40 / 3_000]
    # The raw estimate for 7 is far from the line too, but the switch is for good.
    expected = np.array([*raw, *(counts * (1 + 1 / counts) ** (slope + 1))[3:]])
    assert_allclose(adjusted, expected * (counts @ n_kinds - 100_000) / (expected @ n_kinds))


def test_smoothing_moves_the_singletons_mass_to_unseen_words():
    counts = np.repeat([0, 1, 2, 3, 4, 9], [5000, 600, 150, 70, 40, 5])
    expected = smooth_counts(counts)
    assert_allclose([expected.sum(), expected[counts == 0].sum()], [counts.sum(), 600])
    assert_array_equal(smooth_counts(counts[counts > 1]), counts[counts > 1])


def katz(triple, count):
    presence, topicality, burst = map(float, triple)
    if count < 2:
        return [1 - presence, presence * (1 - topicality)][count]
    return presence * topicality * (1 - 1 / (burst - 1)) ** (count - 2) / (burst - 1)


def plain_log_ratio(reading, gap, window):
    """Straight from the definition, with whole counts and the tail summed."""
    left, right = Counter(reading.terms[max(gap - window, 0) : gap]), Counter(reading.terms[gap : gap + window])
    total = 0.0
    for term in (left.keys() | right.keys()) - {-1}:
        triple = TRIPLES[reading.vocabulary_ids[term]]
        at_least = sum(katz(triple, left[term] + more) for more in range(100))
        total += np.log(katz(triple, right[term]) * at_least / katz(triple, left[term] + right[term]))
    return total


@pytest.mark.kernels
@given(readings(["x", "y", "z", "new", "rare", "the"], 40, vocabulary="xyz"), st.sampled_from([1, 3, 10, 10**30]))
def test_sliding_equals_the_definition(reading, window):
    expected = [plain_log_ratio(reading, gap, window) for gap in reading.gaps.tolist()]
    assert_allclose(WordFrequency(TRIPLES)._profile(reading, window)[0], expected, atol=1e-4)


@pytest.mark.kernels
@given(readings(["x", "y", "z", "new", "the"], 80, vocabulary="xyz"), st.sampled_from([1, 7, 24, 1000]))
def test_the_profile_equals_its_definition(reading, window):
    clue, gaps, n_words = WordFrequency(TRIPLES, window=window), reading.gaps, len(reading.terms)
    log_ratio, *found = clue._profile(reading, window)
    window, before = min(window, n_words), np.append(0, np.cumsum(reading.terms >= 0))
    left = before[gaps] - before[(gaps - window).clip(0)]
    right = before[(gaps + window).clip(0, n_words)] - before[gaps]
    per_word = log_ratio / np.maximum((left + right) / 2, 1)
    level = per_word.sum() / max(len(gaps), 1)
    balance = np.log((np.minimum(left, right) + 0.1) / (np.maximum(left, right) + 5))
    log_odds = 22 * (per_word - level) + 9 * max(level, -0.22) + 4.8 * balance - 0.5
    at_ends = np.minimum(gaps, n_words - gaps) < window / 4
    apart, heights = gaps[:, None] - gaps, np.where(at_ends, -np.inf, log_ratio)
    higher = (heights > heights[:, None]) | ((heights == heights[:, None]) & (apart > 0))
    isolation = np.where(higher, abs(apart) / (0.35 * window), 1).min(axis=1, initial=1)
    isolation = np.minimum(isolation, np.where(at_ends, 0.1, 1))
    assert_allclose(found, [per_word, per_word - level, isolation, log_odds], atol=1e-9)
    expected = [(isolation == 1) & (log_odds > 0), isolation == 1, per_word, per_word - level]
    assert_allclose(clue.features(reading).T, expected, atol=1e-5)


def test_fit_recovers_the_triples_and_shards_add():
    random = np.random.default_rng(0)
    chances = [[katz(triple, count) for count in range(200)] for triple in TRIPLES[[0, 2]]]
    counts = np.column_stack([random.choice(200, 40_000, p=row) for row in chances])
    whole = fit_katz([sparse.csr_array(counts)])
    assert_allclose(whole, TRIPLES[[0, 2, 3]], rtol=0.05)
    shards = sparse.csr_array(counts[:99]), sparse.csr_array(counts[99:])
    assert_array_equal(fit_katz(shards), whole)


@pytest.mark.parametrize("counts", [np.zeros((0, 2)), np.zeros((3, 0)), [[0, 1, 2, 10**6]], np.full((9000, 1), 2)])
def test_any_corpus_gives_finite_ratios(counts):
    assert np.isfinite(log_ratios(fit_katz([sparse.csr_array(np.array(counts))]))).all()


def stories(n_stories, seed=0, common=0.0):
    """Stories of twelve 20-word sentences. ``common`` is the share of unlisted function words."""
    random = np.random.default_rng(seed)

    def word(story):
        draw = random.random()
        return f"f{random.integers(12)}" if draw < common else "the" if draw > 0.6 else f"{story}w{random.integers(70)}"

    return reading_of(" | ".join(" ".join(word(n // 12) for _ in range(20)) for n in range(12 * n_stories)))


@pytest.mark.parametrize("common", [0.0, 0.25])
def test_untrained_model_cuts_between_stories_and_only_there(common):
    reading, clue = stories(4, common=common), WordFrequency()
    assert reading.gaps[clue.probabilities(reading) > 0.5].tolist() == [240, 480, 720]
    assert reading.gaps[clue.features(reading)[:, 0] == 1].tolist() == [240, 480, 720]
    assert clue.probabilities(stories(1, common=common)).max() < 0.5


def test_a_higher_threshold_keeps_fewer_cuts():
    reading, clue = stories(4), WordFrequency(window=60)
    n_cuts = [(clue.probabilities(reading, threshold) > 0.5).sum() for threshold in (-30, 2, 30)]
    assert n_cuts[0] > n_cuts[1] > n_cuts[2] == 0


def test_stop_words_alone_are_no_evidence():
    assert WordFrequency().probabilities(reading_of("the of a | " * 200)).max() < 0.01
