"""GaP's scale at a real size, and the HMM's start, which must not rest on it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fhmm


def test_the_hmm_finds_the_passage_length_that_gaps_scale_misses():
    random = np.random.default_rng(0)
    common = 1 / np.arange(10, 5010)
    topics = np.array([random.dirichlet(200 * common / common.sum()) for _ in range(50)])
    truth = fhmm.ForgetfulHMM.from_parameters(topics, np.full(50, 1 / 50), np.full(50, 1 / 40))
    corpus, _ = truth.sample([100] * 3000)
    gap = fhmm.GaP(50, max_iter=40).fit(corpus)
    assert np.median(gap.passage_length_) > 80  # as its documentation warns
    assert_allclose(gap.total_length_.sum(), 100, rtol=0.02)
    assert_allclose(1 / fhmm.ForgetfulHMM(init=gap, max_iter=0).fit(corpus).exit_prob_, 50)
    assert_allclose(np.median(1 / fhmm.ForgetfulHMM(init=gap).fit(corpus).exit_prob_), 40, rtol=0.15)


def test_the_first_passages_are_no_longer_than_the_documents():
    corpus = fhmm.Corpus.from_token_ids(np.arange(120) % 30, lengths=[12, 0] * 10)
    assert_allclose(1 / fhmm.ForgetfulHMM(2, max_iter=0).fit(corpus).exit_prob_, 12)


@pytest.mark.parametrize("init", ["nmf", "random"])
def test_the_other_starts_have_passages_of_50_words(init):
    corpus = fhmm.Corpus.from_token_ids(np.arange(120) % 30, lengths=[12] * 10)
    assert_allclose(1 / fhmm.ForgetfulHMM(2, init=init, max_iter=0).fit(corpus).exit_prob_, 50)
