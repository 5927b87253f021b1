import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fhmm import Corpus, ForgetfulHMM
from fhmm._hmm import log_space, smoothing
from fhmm._hmm.run import make_run
from tests.hmm.oracles import cases, dense_answer, enumerate_paths, hmmlearn_twin, random_corpus, random_model

pytestmark = pytest.mark.kernels


def check(model, corpus, oracle, exit_prob=None):
    """Compare everything that the model can say with the oracle."""
    options = {"exit_prob": exit_prob}
    posteriors, path = model.predict_proba(corpus, **options), model.predict(corpus, **options)
    forgetting, change = model.forgetting_proba(corpus, **options), model.change_proba(corpus, **options)
    mixtures = iter(model.transform(corpus, **options)[np.diff(corpus.offsets) > 0])
    total = 0
    for tokens, case in cases(model, corpus, exit_prob):
        answer = oracle(case)
        assert_allclose(posteriors[tokens], answer.posteriors, atol=2e-5)
        assert_allclose(forgetting[tokens], answer.forgetting, atol=2e-5)
        assert_allclose(change[tokens], answer.change, atol=2e-5)
        assert_allclose(next(mixtures), answer.posteriors.mean(axis=0), atol=2e-5)
        assert case.log_probability(path[tokens]) == pytest.approx(answer.best, abs=1e-4)
        total += answer.log_likelihood
    assert model.score(corpus, **options) == pytest.approx(total, rel=1e-6, abs=1e-5)


@st.composite
def tiny_chains(draw):
    def several(values, count):
        return np.array(draw(st.lists(st.sampled_from(values), min_size=count, max_size=count)))

    def distribution(size):
        weights = several([1.0, 0.0, 0.3, 5.0, 1e-3], size)
        weights[0] += not weights.any()
        return weights / weights.sum()

    n_topics, lengths = draw(st.integers(1, 3)), draw(st.lists(st.integers(0, 4), min_size=1, max_size=3))
    chances = [0.1, 0.0, 0.5, 1.0, 0.03]
    model = ForgetfulHMM.from_parameters(
        [distribution(3) for _ in range(n_topics)],
        distribution(n_topics),
        several(chances, n_topics),
        gap_factors=draw(st.sampled_from([(1, 2, 4), (1, 1, 1), (0, 1, 1)])),
        background_weight=draw(st.sampled_from([0, 0.5])),
    )
    ids, kinds = (several(values, sum(lengths)).astype(int) for values in ([0, 1, 2, -1, -2], [0, 1, 2]))
    corpus = Corpus.from_token_ids(ids, lengths=lengths, vocabulary_size=3, gap_kinds=kinds)
    return model, corpus, several(chances, len(ids)) if draw(st.booleans()) else None


@pytest.fixture(params=["float32", "logarithms"])
def small_blocks(request, monkeypatch):
    """Make short documents cross many blocks and calls, on either route."""
    monkeypatch.setattr(smoothing, "BLOCK_ENTRIES", 24)
    monkeypatch.setattr(smoothing, "PIECE_TOKENS", 7)
    monkeypatch.setattr(smoothing, "LATTICE_ENTRIES", 1)
    monkeypatch.setattr(smoothing, "ENTRIES_PER_CALL", 500)
    monkeypatch.setattr(log_space, "BLOCK_ENTRIES", 1)
    monkeypatch.setattr(log_space, "MIN_BLOCK_TOKENS", 11)
    if request.param == "logarithms":
        monkeypatch.setattr(smoothing.Chain, "fits_float32", False)


@given(tiny_chains())
def test_everything_equals_enumeration_of_all_paths(chain):
    model, corpus, exit_prob = chain
    assume(all(enumerate_paths(case) for _, case in cases(model, corpus, exit_prob)))
    check(model, corpus, enumerate_paths, exit_prob)


@pytest.mark.parametrize("n_topics", [1, 2, 7, 8, 9, 20, 30, 40, 45, 50, 64, 70])
@pytest.mark.parametrize("own_exits", [False, True])
def test_any_number_of_topics_equals_the_dense_recursions(n_topics, own_exits):
    model = random_model(n_topics, 40, gap_factors=(1, 2, 9))
    corpus = random_corpus(model, [3, 0, 140, 1])
    exits = np.random.default_rng(0).choice([0, 0, 0, 0.01, 0.4, 1], corpus.n_tokens)
    check(model, corpus, dense_answer, exits if own_exits else None)


@pytest.mark.parametrize("gap_factors", [(1, 2, 4), (0, 1, 1), None])
def test_blocks_do_not_show(small_blocks, gap_factors):
    model = random_model(5, 30, gap_factors=gap_factors or (1, 1, 1))
    corpus = random_corpus(model, [2, 150, 0, 6, 7, 8, 14, 15, 61])
    exits = None if gap_factors else np.random.default_rng(0).choice([0, 0, 0.05, 1], corpus.n_tokens)
    check(model, corpus, dense_answer, exits)


def test_sums_over_spans_equal_sums_of_the_posteriors(small_blocks):
    model = random_model(6, 30)
    corpus = random_corpus(model, [400])
    run = make_run(model._chain, corpus.ids, corpus.gap_kinds)
    edges = np.array([0, 0, 1, 7, 7, 7, 200, 399, 400, 400])
    running = np.vstack([np.zeros(6), smoothing.posteriors(model._chain, run).cumsum(axis=0, dtype=float)])
    assert_allclose(smoothing.summarise(model._chain, run, edges).sums, np.diff(running[edges], axis=0), atol=2e-4)


def test_agrees_with_hmmlearn():
    model = random_model(12, 200)
    corpus, _ = model.sample([700, 1, 2500, 40])
    dense, words, lengths = hmmlearn_twin(model), corpus.ids[:, None], np.diff(corpus.offsets)
    assert_allclose(model.predict_proba(corpus), dense.predict_proba(words, lengths), atol=1e-5)
    assert model.score(corpus) == pytest.approx(dense.score(words, lengths), rel=1e-7)
    assert_array_equal(model.predict(corpus), dense.predict(words, lengths))


def test_a_million_tokens_do_not_underflow():
    model = random_model(3, 50)
    corpus, _ = model.sample(1_000_000)
    dense, words = hmmlearn_twin(model, implementation="scaling"), corpus.ids[:, None]
    likelihood, expected = dense.score_samples(words)
    assert abs(model.predict_proba(corpus) - expected).max() < 1e-5
    assert model.score(corpus) == pytest.approx(likelihood, rel=1e-7)
    assert_allclose(model.transform(corpus)[0], expected.mean(axis=0), atol=1e-5)
    assert np.mean(model.predict(corpus) == dense.predict(words)) > 0.9999


@pytest.mark.parametrize("lead", [10, 17, 20, 23, 26, 30, 400])
def test_a_topic_that_falls_far_behind_can_come_back(lead):
    model = ForgetfulHMM.from_parameters([[0.99, 0.01], [0.01, 0.99]], [0.5, 0.5], [0, 0])
    documents = [[0, 1] * 300, [0] * lead + [1] * (lead + 1), [1, 0] * 300]
    corpus = Corpus.from_token_ids(np.concatenate(documents), lengths=list(map(len, documents)))
    check(model, corpus, dense_answer)


def test_a_word_that_cannot_occur_is_no_evidence_and_has_no_likelihood():
    model = ForgetfulHMM.from_parameters([[1, 0, 0], [0, 1, 0]], [0.5, 0.5], [0, 0])
    for ids in ([0, 0, 1, 0], [0, 2, 0, 0]):
        corpus = Corpus.from_token_ids(ids, vocabulary_size=3)
        assert_allclose(model.predict_proba(corpus), [[1, 0]] * 4, atol=1e-6)
        assert_array_equal(model.predict(corpus), [0] * 4)
        assert model.score(corpus) == -np.inf


def test_tiny_probabilities_are_not_taken_for_zero():
    model = ForgetfulHMM.from_parameters([[1, 0], [0, 1]], [1, 1e-60], [1e-50, 1e-50])
    check(model, Corpus.from_token_ids([0, 0, 1, 1, 0]), enumerate_paths)


def test_the_kernels_leave_denormal_numbers_switched_on():
    model = random_model(3, 5)
    model.predict_proba(model.sample(10)[0])
    assert np.float32(1e-38) / np.float32(16) > 0
