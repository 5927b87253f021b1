"""Topic coherence, against gensim's and against counting every window."""

from itertools import combinations

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import fhmm
from fhmm.metrics import _coherence, coherence

WORDS = [f"w{number}" for number in range(40)]
TOPICS = [WORDS[:5], WORDS[30:3:-3], ["w39", "w0"]]


def documents(repeats):
    random, weights = np.random.default_rng(0), 1 / np.arange(1, 41)
    return [
        random.choice(WORDS, size, repeats, weights / weights.sum()).tolist() for size in random.integers(1, 30, 60)
    ]


@pytest.mark.parametrize(
    ("repeats", "ours", "theirs"),
    [
        (True, {"measure": "umass"}, {"coherence": "u_mass"}),
        (True, {"window": 10**30}, {"coherence": "c_npmi", "window_size": 100}),
        # gensim forgets a word when one of its tokens leaves a sliding window, even if another is still inside.
        (False, {}, {"coherence": "c_npmi"}),
    ],
)
def test_it_equals_gensims(repeats, ours, theirs, monkeypatch):
    monkeypatch.setattr(_coherence, "_TOKENS_AT_ONCE", 300)
    monkeypatch.setattr(_coherence, "_STRETCHES_AT_ONCE", 7)
    texts = documents(repeats)
    expected = [
        CoherenceModel(topics=[words], texts=texts, dictionary=Dictionary(texts), processes=1, **theirs).get_coherence()
        for words in TOPICS
    ]
    assert_allclose(coherence(TOPICS, fhmm.Corpus.from_tokens(texts), **ours), expected, rtol=1e-6)


@given(st.lists(st.lists(st.sampled_from("abcx-"), max_size=12), max_size=4), st.integers(2, 6))
def test_it_equals_counting_every_window(texts, window):
    texts = [*texts, ["a"], ["b"], ["c"]]
    counted = [[word for word in text if word != "-"] for text in texts]
    windows = [set(text[at : at + window]) for text in counted for at in range(max(1, len(text) - window + 1))]

    def chance(*words):
        return np.mean([held >= set(words) for held in windows]) + 1e-12

    scores = [np.log(chance(a, b) / chance(a) / chance(b)) / -np.log(chance(a, b)) for a, b in combinations("abc", 2)]
    corpus = fhmm.Corpus.from_tokens(texts, stop_words=["-"])
    assert_allclose(coherence([list("abc")], corpus, window=window), np.mean(scores), atol=1e-8)


def test_words_may_be_any_form_and_absent_ones_are_left_out():
    corpus = fhmm.Corpus.from_texts(["Prices rose.", "Prices rose again.", "Harvests fell."])
    assert_allclose(coherence([["prices", "rose"], ["price", "Rose"], ["pricing", "rose"]], corpus), 1)
    assert_allclose(coherence([["prices", "rose", "fell"], ["prices", "fell"]], corpus[:2]), [1, np.nan])
    with pytest.raises(ValueError, match="'zebra', of topic 0, is not in"):
        coherence([["prices", "zebra"]], corpus)
    with pytest.raises(TypeError, match="one list of words for each topic"):
        coherence(["prices", "rose"], corpus)
