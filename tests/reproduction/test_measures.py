from itertools import groupby, pairwise

import numpy as np
import pytest
from scipy.sparse import csr_matrix

import fhmm
from evaluation.reproduction import learned, models, perplexity


def dense_likeliest_topics(emission, exit_prob, ids, gap_kinds):
    n_topics = len(emission)
    exits = np.minimum(exit_prob * np.array([1, 2, 4])[gap_kinds], 1)
    moves = [(1 - chance) * np.eye(n_topics) + chance / n_topics for chance in exits]
    seen = emission.T[ids].astype(float)
    forward, backward = seen.copy(), np.ones_like(seen)
    for word in range(1, len(ids)):
        forward[word] *= forward[word - 1] @ moves[word]
        backward[-word - 1] = moves[-word] @ (seen[-word] * backward[-word])
    return (forward * backward).argmax(axis=1)


@pytest.mark.parametrize("exit_prob", [0.01, 0.3, 0.5])
def test_segments_equal_those_of_a_dense_hmm(exit_prob):
    random = np.random.default_rng(0)
    kinds = random.choice(3, 150, p=[0.8, 0.1, 0.1])
    ids = random.integers(12, size=150)
    emission = random.dirichlet(np.full(12, 0.5), 4)
    vocabulary = fhmm.Corpus.from_tokens([list("abcdefghijkl")]).vocabulary
    corpus = fhmm.Corpus.from_token_ids(ids, lengths=[60, 1, 89], gap_kinds=kinds, vocabulary=vocabulary)
    topics = fhmm.ForgetfulHMM.from_parameters(emission, [0.7, 0.1, 0.1, 0.1], np.full(4, 0.9), vocabulary)
    found = models.segments(models.paper_hmm(topics, exit_prob), corpus)
    expected = [
        (topic, len(list(run)))
        for start, end in pairwise(corpus.offsets)
        for topic, run in groupby(dense_likeliest_topics(emission, exit_prob, corpus.ids[start:end], kinds[start:end]))
    ]
    assert list(zip(found.topics, found.lengths, strict=True)) == expected


def test_the_gap_factors_of_sampled_text_are_recovered():
    random = np.random.default_rng(0)
    emission = random.dirichlet(np.full(200, 0.05), 5)
    true = fhmm.ForgetfulHMM.from_parameters(emission, np.full(5, 0.2), np.full(5, 0.03), gap_factors=(1, 5, 12))
    corpus, _ = true.sample([500] * 120, gap_kinds=random.choice(3, 60_000, p=[0.9, 0.06, 0.04]))
    start = fhmm.ForgetfulHMM.from_parameters(emission, np.full(5, 0.2), np.full(5, 0.1))
    hmm = fhmm.ForgetfulHMM(init=start, gap_factors="learned", max_iter=50).fit(corpus)
    assert learned.moves_of(hmm, corpus) == pytest.approx((1 / (0.03 * 1.68 + 1 / 500), 5, 12), rel=0.12)


def test_the_halves_add_up_to_the_counts(content_words):
    counts = content_words.test.counts()
    seen, scored = perplexity.halves(counts, 0)
    assert (seen + scored != counts).nnz == 0
    assert scored.min() == 0
    assert seen.sum() / counts.sum() == pytest.approx(0.5, abs=0.05)


def test_perplexity_by_hand():
    topics, mixtures = np.array([[3.0, 1], [0, 2]]), np.array([[1.0, 1], [5, 0]])
    expected = (3 / 8 * (5 / 8) ** 2 * 3 / 4) ** (-1 / 4)
    assert perplexity.perplexity((topics, mixtures), csr_matrix([[1, 2], [1, 0]])) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "needs"), [(perplexity.GAP, "fhmm"), (perplexity.VARIATIONAL, "sklearn"), (perplexity.GIBBS, "tomotopy")]
)
def test_each_model_nears_the_true_perplexity(content_words, name, needs):
    pytest.importorskip(needs)
    train = content_words.train.counts()
    seen, scored = perplexity.halves(train[::6], 0)
    # Each story draws evenly from its subject's five words.
    assert perplexity.perplexity(perplexity.MODELS[name](train, seen, 6, 0), scored) == pytest.approx(5, abs=0.5)
