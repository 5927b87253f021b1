"""Topics with cohesion, against every cutting of a small text and against the two models that it joins."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import gammaln, logsumexp

import fhmm
from fhmm._reading.reading import Content
from fhmm._segmenter import topic_cohesion
from fhmm._word_models import topic_passages
from fhmm.evidence import _cohesion
from tests.workflow.subjects import fitted, passage

pytestmark = pytest.mark.kernels
N_TERMS = 6


def content_of(units):
    terms = np.array([term for unit in units for term in unit], np.int32)
    return Content(terms, np.cumsum([0, *map(len, units)]), np.bincount(terms, minlength=N_TERMS))


def random_model(n_topics, n_gaps, seed):
    random = np.random.default_rng(seed)
    bases = random.dirichlet(np.full(N_TERMS, 0.5), n_topics).T * 0.9 + 0.1 / N_TERMS
    return bases, random.dirichlet(np.ones(n_topics)), random.uniform(0.01, 0.99, (n_gaps, n_topics))


def by_enumeration(units, bases, concentration, entry_prob, exit_prob, max_units):
    """The Dirichlet-multinomial likelihood of each passage under each topic, in every way of cutting."""
    prior, exits = concentration * bases, np.vstack([exit_prob, np.ones(len(entry_prob))])

    def log_passage(start, end):
        if end - start > max_units:
            return -np.inf
        counts = content_of(units[start:end]).counts
        words = (gammaln(prior + counts[:, None]) - gammaln(prior)).sum(axis=0)
        moves = np.log(entry_prob * exits[end - 1]) + np.log1p(-exits[start : end - 1]).sum(axis=0)
        return logsumexp(words + moves) + gammaln(concentration) - gammaln(concentration + counts.sum())

    spans = {(start, end): log_passage(start, end) for end in range(len(units) + 1) for start in range(end)}
    cuttings = np.array(list(product([0, 1], repeat=len(units) - 1)))
    scores = [sum(spans[span] for span in pairwise([0, *(np.flatnonzero(cuts) + 1), len(units)])) for cuts in cuttings]
    return np.exp(scores - logsumexp(scores)) @ cuttings, logsumexp(scores)


@given(
    st.lists(st.lists(st.integers(0, N_TERMS - 1), max_size=9), min_size=1, max_size=7),
    st.sampled_from([1, 3, 8, 19]),
    st.sampled_from([0.3, 5, 400]),
    st.sampled_from([2, 400]),
    st.integers(0, 99),
)
def test_it_equals_enumeration(units, n_topics, concentration, max_units, seed):
    bases, entry_prob, exit_prob = random_model(n_topics, len(units) - 1, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(topic_passages, "MAX_UNITS", max_units)
        found = topic_passages.posteriors(content_of(units), bases, concentration, entry_prob, exit_prob)
    expected = by_enumeration(units, bases, concentration, entry_prob, exit_prob, max_units)
    assert_allclose(found[0], expected[0], atol=1e-4)
    assert found[1] == pytest.approx(expected[1], abs=1e-3)


def test_long_units_neither_overflow_nor_underflow():
    random = np.random.default_rng(0)
    units = [random.choice(N_TERMS, 300, p=mix).tolist() for mix in np.repeat(random.dirichlet([4] * 6, 3), 2, axis=0)]
    bases, entry_prob, exit_prob = random_model(5, 5, 0)
    found = topic_passages.posteriors(content_of(units), bases, 20, entry_prob, exit_prob)
    expected = by_enumeration(units, bases, 20, entry_prob, exit_prob, 400)
    assert_allclose(found[0], expected[0], atol=1e-3)
    assert found[1] == pytest.approx(expected[1], abs=0.01)


def sampled_units(n_units):
    random = np.random.default_rng(1)
    mixtures = np.repeat(random.dirichlet(np.ones(N_TERMS), n_units // 5), 5, axis=0)
    return [random.choice(N_TERMS, random.integers(1, 8), p=mixture).tolist() for mixture in mixtures]


def test_with_endless_concentration_it_is_the_forgetful_hmm():
    content = content_of(sampled_units(60))
    bases, entry_prob, (exit_prob,) = random_model(4, 1, 2)
    hmm = fhmm.ForgetfulHMM.from_parameters(bases.T, entry_prob, exit_prob / 3, gap_factors=(0, 1, 1))
    gap_kinds = np.isin(np.arange(len(content.terms)), content.starts).astype(int)
    corpus = fhmm.Corpus.from_token_ids(content.terms, gap_kinds=gap_kinds)
    found, log_likelihood = topic_passages.posteriors(content, bases, 1e9, entry_prob, exit_prob / 3)
    assert_allclose(found, hmm.forgetting_proba(corpus)[content.starts[1:-1]], atol=1e-4)
    assert log_likelihood == pytest.approx(hmm.score(corpus), abs=0.01)


def test_with_one_topic_it_is_lexical_cohesion():
    text = " ".join(" ".join(f"word{'abcdef'[term]}" for term in unit) + "." for unit in sampled_units(60))
    reading = fhmm.Segmenter.from_hmm(fitted(fhmm.ForgetfulHMM))._current().read(fhmm.Document(text))
    (bases, entry_prob, _), masses = random_model(1, 0, 3), 2 ** np.arange(8, dtype=np.float32)
    task = _cohesion.cohesion_task(reading, masses, np.array([0 * masses, masses]), bases[:, 0].astype(np.float32), 0.4)
    (expected, _), cost = _cohesion.boundary_posteriors(reading, task), 0.4 * np.log(len(reading.content.terms))
    exit_prob = 1 / (1 + np.exp([cost]))
    found = [topic_passages.posteriors(reading.content, bases, mass, entry_prob, exit_prob)[0] for mass in masses]
    assert expected.shape == (59, 8)
    assert_allclose(np.transpose(found), expected, atol=1e-3)


def test_the_method_finds_changes_of_topic_and_of_words_that_no_topic_has():
    segmenter = fhmm.Segmenter.from_hmm(fitted(fhmm.ForgetfulHMM))
    zoo, sky = "Zebras and lions roam the savanna. " * 12, "Comets orbit distant stars. " * 12
    parts = [passage("oil", 50), passage("bank", 51), zoo, sky]
    assert [segment.text for segment in segmenter.segment("".join(parts), method="topic-cohesion")] == parts


def test_the_likeliest_topics_give_what_all_of_them_give(monkeypatch, inputs):
    document = fhmm.read(inputs / "01_clean_control.txt")
    found = fhmm.segment(document, method="topic-cohesion").gap_probabilities
    monkeypatch.setattr(topic_cohesion, "_MOST_TOPICS", 10_000)
    assert_allclose(found, fhmm.segment(document, method="topic-cohesion").gap_probabilities, atol=0.15)
