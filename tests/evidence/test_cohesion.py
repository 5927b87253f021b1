from collections import Counter
from itertools import pairwise, product
from math import lgamma

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.special import logsumexp

import fhmm
from fhmm.evidence import _cohesion
from fhmm.evidence._cohesion import boundary_probabilities
from tests.clues.readings import reading_of, readings
from tests.evidence.helpers import WORDS, lexicon, units_of

pytestmark = pytest.mark.kernels
MASSES = np.array([3, 5, 10, 30, 100, 300, 1000, 2500], np.float32)
SHARES = np.array([np.linspace(0, 0.7, 8), np.linspace(1, 0, 8)], np.float32) * MASSES


def enumerated(units, prior, mass, cost, allowed=lambda segment: True):
    """Sum the Dirichlet-multinomial likelihood over every segmentation."""

    def score(segment):
        counts = Counter(term for unit in segment for term in unit)
        likelihood = sum(lgamma(prior[term] + count) - lgamma(prior[term]) for term, count in counts.items())
        likelihood -= lgamma(mass + counts.total()) - lgamma(mass)
        independent = sum(count * np.log(prior[term] / mass) for term, count in counts.items())
        return likelihood - independent - cost if allowed(segment) else -np.inf

    cuttings = np.array(list(product([False, True], repeat=len(units) - 1)))
    scores = [
        sum(score(units[first:end]) for first, end in pairwise([0, *np.flatnonzero(cuts) + 1, len(units)]))
        for cuts in cuttings
    ]
    return np.exp(scores - logsumexp(scores)) @ cuttings, logsumexp(scores)


def check_against_enumeration(reading, *allowed, tolerance=2e-4):
    units = [unit[unit >= 0].tolist() for unit in units_of(reading, reading.terms)]
    language = np.random.default_rng(0).uniform(1e-4, 0.1, len(reading.stems)).astype(np.float32)
    roots, cost = np.sqrt(reading.content.counts), 0.4 * np.log(max(sum(map(len, units)), 20))
    prior = np.column_stack([roots / roots.sum(), language]) @ SHARES
    task = _cohesion.cohesion_task(reading, MASSES, SHARES, language, 0.4)
    posteriors, evidence = _cohesion.boundary_posteriors(reading, task)
    for lane in range(_cohesion.N_PRIORS):
        expected, total = enumerated(units, prior[:, lane], float(MASSES[lane]), cost, *allowed)
        assert_allclose(posteriors[:, lane], expected, atol=tolerance)
        assert_allclose(evidence[lane], total, atol=tolerance, rtol=1e-4)


@given(readings(WORDS, max_words=30).filter(lambda reading: 0 < len(reading.gaps) < 7 and reading.stems))
def test_posteriors_equal_enumeration_of_all_segmentations(reading):
    check_against_enumeration(reading)


def test_segments_keep_within_the_longest_span(monkeypatch):
    monkeypatch.setattr(_cohesion, "MAX_UNITS", 3)
    monkeypatch.setattr(_cohesion, "MAX_TOKENS", 4)
    reading = reading_of("oven | oven | the | oven star | star | star star comet star oven | star | comet star")
    check_against_enumeration(reading, lambda units: len(units) == 1 or (len(units) <= 3 and sum(map(len, units)) <= 4))


def test_a_word_repeated_all_through_long_units():
    check_against_enumeration(reading_of("oven star " * 90 + "| oven comet | " + "oven " * 200), tolerance=3e-3)


def test_a_huge_unit_of_one_word_is_scored():
    # Comparing each of its tokens with each earlier one would take minutes.
    document = fhmm.Document.from_sentences(["market " * 300_000, "A comet has an orbit.", "The comet is icy."])
    assert fhmm.segment(document, method="cohesion")[1].text.startswith("A comet")


def test_the_method_finds_a_change_of_vocabulary():
    text = "bread flour oven dough yeast | " * 6 + "star comet orbit moon planet | " * 6
    assert np.flatnonzero(boundary_probabilities(reading_of(text)) > 0.5).tolist() == [5]


@given(readings(WORDS, max_words=60).filter(lambda reading: len(reading.gaps)))
def test_the_clue_gives_the_posteriors_their_log_odds_and_the_fit(reading):
    clue = _cohesion.Cohesion(lexicon())
    posteriors, evidence = _cohesion.boundary_posteriors(reading, clue.task(reading))
    fit = np.where(np.arange(8) == 2, evidence, 4 * (evidence - evidence[2])) / (len(reading.content.terms) + 20)
    expected = posteriors, np.log((posteriors + 1e-4) / (1.001 - posteriors)) / 4, np.tanh(fit) + 0 * posteriors
    assert_allclose(clue.features(reading), np.hstack(expected), atol=1e-4)
