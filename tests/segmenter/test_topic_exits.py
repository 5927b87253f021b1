"""``method="topic"`` follows the HMM's gap factors and each topic's own exit probability."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fhmm

TEXT = "Ships and bread. It is. Ships in the harbour oven.\n\nBread ships. The oven harbour.\n\nOven bread. Harbour."


def hmm_with(gap_factors, exit_prob=(0.01, 0.01)):
    emission = [[0.35, 0.35, 0.15, 0.15], [0.15, 0.15, 0.35, 0.35]]
    words = ["ships", "harbour", "bread", "oven"]
    return fhmm.ForgetfulHMM.from_parameters(emission, [0.3, 0.7], exit_prob, words, gap_factors=gap_factors)


def probabilities(hmm):
    return fhmm.Segmenter.from_hmm(hmm).segment(TEXT).gap_probabilities


@pytest.mark.parametrize("gap_factors", [(0, 2, 4), (0, 50, 1), (0, 0, 9), (0, 1, 1000)])
def test_without_exits_inside_sentences_it_is_the_hmms_own_posterior(gap_factors):
    hmm = hmm_with(gap_factors, (0.002, 0.015))
    corpus = fhmm.Corpus.from_texts([TEXT], vocabulary=hmm.vocabulary_)
    assert_allclose(probabilities(hmm), hmm.change_proba(corpus)[corpus.gap_kinds > 0][1:], atol=1e-5)


def test_exits_inside_sentences_move_to_the_gaps():
    # The text has 11 word gaps, 4 sentence gaps and 2 paragraph gaps: 11 + 8 + 8 = 27 exits in the place of 16.
    moved = hmm_with((0, 2 * 27 / 16, 4 * 27 / 16), (0.001, 0.003))
    assert_allclose(probabilities(hmm_with((1, 2, 4), (0.001, 0.003))), probabilities(moved), rtol=0.01)


def test_a_saved_segmenter_keeps_its_exits_and_the_clue_ignores_them(tmp_path):
    usual, odd = (fhmm.Segmenter.from_hmm(hmm_with(factors)) for factors in [(1, 2, 4), (1, 50, 1)])
    odd.save(tmp_path / "model")
    loaded = fhmm.load(tmp_path / "model").segment(TEXT).gap_probabilities
    assert_array_equal(loaded, odd.segment(TEXT).gap_probabilities)
    assert np.abs(loaded - usual.segment(TEXT).gap_probabilities).max() > 0.05
    reading = usual._current().read(fhmm.Document(TEXT))
    assert_array_equal(usual._current().topics.features(reading), odd._current().topics.features(reading))
