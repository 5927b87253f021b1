import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linear_sum_assignment, minimize_scalar

import fhmm
from fhmm import Corpus, ForgetfulHMM
from fhmm._hmm import counting, inference, smoothing
from tests.hmm.oracles import cases, dense_answer, hmmlearn_twin, random_corpus, random_model

pytestmark = pytest.mark.kernels


def counted_by_oracle(model, corpus):
    """Expected words, entries, and exits and visits by kind of gap."""
    n_topics, n_words = model.emission_.shape
    words, entries, (exits, visits) = np.zeros((n_words, n_topics)), np.zeros(n_topics), np.zeros((2, 3, n_topics))
    for tokens, case in cases(model, corpus):
        answer, kinds = dense_answer(case), corpus.gap_kinds[tokens][1:]
        np.add.at(words, case.ids[case.ids >= 0], answer.posteriors[case.ids >= 0])
        np.add.at(exits, kinds, answer.exits[1:])
        np.add.at(visits, kinds, answer.posteriors[:-1])
        entries += answer.entries.sum(axis=0)
    return words.T, entries, exits, visits


def matched(fitted, true):
    """The order of the fitted topics that is closest to the true ones."""
    return linear_sum_assignment(abs(true.emission_[:, None] - fitted.emission_).sum(axis=2))[1]


def normalised(rows):
    return rows / rows.sum(axis=-1, keepdims=True)


@pytest.mark.parametrize(("n_topics", "in_logarithms"), [(3, False), (3, True), (20, False), (50, False), (70, False)])
def test_one_step_equals_the_dense_expected_counts(n_topics, in_logarithms, monkeypatch):
    if in_logarithms:
        monkeypatch.setattr(smoothing.Chain, "fits_float32", False)
    start = random_model(n_topics, 25, gap_factors=(1, 2, 4))
    corpus = random_corpus(start, [300, 0, 1, 400, 45])
    words, entries, exits, visits = counted_by_oracle(start, corpus)
    fitted = ForgetfulHMM(init=start, max_iter=1, gap_factors="learned").fit(corpus)
    assert_allclose(fitted.emission_, normalised(words), atol=1e-5)
    assert_allclose(fitted.entry_prob_, normalised(entries), atol=1e-5)
    assert_allclose(fitted.gap_exit_prob_, exits / visits, atol=1e-5)
    assert fitted.log_likelihoods_ == [pytest.approx(start.score(corpus), rel=1e-6)]


@pytest.mark.parametrize("factors", [(1, 2, 4), (0, 1, 1), (1, 3, 30)])
def test_exits_tied_by_gap_factors_are_the_likeliest(factors):
    start = random_model(3, 25, gap_factors=factors)
    corpus = random_corpus(start, [600])
    _, _, exits, visits = counted_by_oracle(start, corpus)
    fitted = ForgetfulHMM(init=start, max_iter=1, gap_factors=factors).fit(corpus)
    for topic in range(3):

        def loss(base, left=exits[:, topic], stayed=(visits - exits)[:, topic]):
            chances = np.clip(np.multiply(factors, base), 1e-300, 1)
            return -(left @ np.log(chances) + stayed.round(9) @ np.log(np.maximum(1 - chances, 1e-300)))

        best = minimize_scalar(loss, bounds=(1e-6, 1), method="bounded", options={"xatol": 1e-9})
        assert fitted.exit_prob_[topic] == pytest.approx(best.x, rel=1e-4)


def test_one_step_has_hmmlearns_emissions():
    start = random_model(6, 40)
    corpus, _ = start.sample([500, 900])
    dense = hmmlearn_twin(start, n_iter=1).fit(corpus.ids[:, None], [500, 900])
    assert_allclose(ForgetfulHMM(init=start, max_iter=1).fit(corpus).emission_, dense.emissionprob_, atol=1e-6)


@pytest.mark.parametrize("gap_factors", [(1, 2, 4), (0, 1, 1), (1, 5, 50), "learned"])
@pytest.mark.parametrize("background_weight", [0, 0.9])
def test_no_step_lowers_the_likelihood(gap_factors, background_weight):
    corpus = random_corpus(random_model(4, 60, gap_factors=(1, 2, 4)), [150] * 20)
    options = {"gap_factors": gap_factors, "background_weight": background_weight}
    model = ForgetfulHMM(5, init="random", max_iter=30, tol=0, **options).fit(corpus)
    history = np.array([*model.log_likelihoods_, model.score(corpus)])
    assert model.n_iter_ == 30
    assert np.diff(history).min() > 1e-7 * history[0]
    assert history[-1] > history[0] + 50


@pytest.mark.parametrize("init", ["random", "gap", "nmf"])
def test_recovers_the_model_that_sampled_the_text(init):
    true = random_model(4, 80, seed=1, sharpness=0.1, exits=(0.02, 0.08), gap_factors=(1, 2, 4))
    corpus = random_corpus(true, [100] * 1000)
    fitted = ForgetfulHMM(4, init=init, max_iter=100, tol=1e-7).fit(corpus)
    order = matched(fitted, true)
    assert fitted.n_iter_ < 100
    assert_allclose(fitted.emission_[order], true.emission_, atol=0.015)
    assert_allclose(fitted.entry_prob_[order], true.entry_prob_, atol=0.03)
    assert_allclose(fitted.exit_prob_[order], true.exit_prob_, rtol=0.15)


def test_recovers_a_rate_for_each_kind_of_gap():
    true = random_model(3, 60, sharpness=0.1, exits=(0.03, 0.06), gap_factors=(0.2, 6, 12))
    fitted = ForgetfulHMM(3, init="random", gap_factors="learned", max_iter=100, tol=1e-7)
    fitted.fit(random_corpus(true, [200] * 1000))
    assert_allclose(fitted.gap_exit_prob_[:, matched(fitted, true)], true.gap_exit_prob_, rtol=0.15, atol=0.002)


def test_recovers_topics_under_a_background_that_stays_as_set():
    true = random_model(3, 40, sharpness=0.1, exits=(0.01, 0.02), background_weight=0.6)
    corpus, _ = true.sample([300] * 300)
    fitted = ForgetfulHMM(3, init="random", background_weight=0.6, max_iter=100, tol=1e-8).fit(corpus)
    assert_allclose(fitted.emission_[matched(fitted, true)], true.emission_, atol=0.01)
    assert (fitted.emission_ >= 0.6 * np.bincount(corpus.ids, minlength=40) / corpus.n_tokens * 0.999).all()


def test_only_what_is_named_is_learned():
    start = random_model(3, 20)
    corpus = random_corpus(start, [200])
    for learned, attribute in {"emission": "emission_", "entry": "entry_prob_", "exit": "exit_prob_"}.items():
        fitted = ForgetfulHMM(init=start, max_iter=2, learn=[learned]).fit(corpus)
        names = ["emission_", "entry_prob_", "exit_prob_"]
        assert [name for name in names if not np.allclose(getattr(fitted, name), getattr(start, name))] == [attribute]


@pytest.mark.parametrize("kind", ["GaP", "NMF"])
def test_without_iterations_a_factor_model_gives_the_parameters(kind):
    corpus, _ = random_model(3, 50, sharpness=0.1).sample([60] * 100)
    factors = getattr(fhmm, kind)(n_components=3).fit(corpus.counts())
    emission, shares = factors._topic_parameters()
    model = ForgetfulHMM(init=factors, max_iter=0).fit(corpus)
    assert_allclose(model.emission_, emission, atol=1e-5)
    assert_allclose(1 / model.exit_prob_, 50, rtol=1e-6)
    assert_allclose(normalised(model.entry_prob_ / model.exit_prob_), shares, atol=1e-6)
    fixed = ForgetfulHMM(init=factors, max_iter=0, passage_length=2.5).fit(corpus)
    assert_allclose(fixed.gap_exit_prob_, [[0.4] * 3, [0.8] * 3, [1] * 3])


def test_a_seed_gives_the_same_bits_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(counting, "_TOKENS_PER_SHARD", 3000)
    monkeypatch.setattr(counting, "_TOKENS_PER_PART", 700)
    monkeypatch.setattr(inference, "_ENTRIES_PER_SHARD", 10_000)
    corpus = random_corpus(random_model(4, 30), [97] * 120)
    one, *others = (ForgetfulHMM(5, init="random", max_iter=4, n_jobs=n_jobs).fit(corpus) for n_jobs in (None, 2, 11))
    for other in others:
        for name in ("emission_", "entry_prob_", "gap_exit_prob_", "log_likelihoods_"):
            assert_array_equal(getattr(other, name), getattr(one, name))
        for name in ("predict_proba", "predict", "transform", "score", "change_proba"):
            assert_array_equal(getattr(other, name)(corpus), getattr(one, name)(corpus))
    assert not np.array_equal(
        ForgetfulHMM(5, init="random", max_iter=4, random_state=1).fit(corpus).emission_, one.emission_
    )


@pytest.mark.parametrize("factors", [(1, 2, 4), "learned"])
@pytest.mark.parametrize("weight", [0, 0.7])
def test_shards_add_up_to_the_whole(weight, factors, monkeypatch):
    corpus = random_corpus(random_model(4, 30), [97] * 120)
    options = {"init": "random", "max_iter": 2, "background_weight": weight, "gap_factors": factors}
    whole = ForgetfulHMM(4, **options).fit(corpus)
    monkeypatch.setattr(counting, "_TOKENS_PER_SHARD", 3000)
    monkeypatch.setattr(counting, "_TOKENS_PER_PART", 700)
    assert [len(shard.parts) for shard in counting.training_shards(corpus)] == [8] * 4
    added = ForgetfulHMM(4, **options).fit(corpus)
    for name in ("emission_", "entry_prob_", "gap_exit_prob_"):
        assert_allclose(getattr(added, name), getattr(whole, name), atol=1e-5)
    assert_allclose(added.log_likelihoods_, whole.log_likelihoods_, rtol=1e-6)


@pytest.mark.parametrize("rare_exit", [0, 1e-35, 1e-30, 1e-20, 1e-9])
@pytest.mark.parametrize("run_length", [5, 10, 12, 40])
def test_a_topic_that_is_hardly_ever_left_is_counted_rightly(rare_exit, run_length):
    start = ForgetfulHMM.from_parameters(normalised(np.array([[1, 1e-4], [1e-4, 1]])), [0.5, 0.5], [rare_exit, 0.1])
    corpus = Corpus.from_token_ids([0] * run_length + [1] * run_length, vocabulary_size=2)
    _, entries, exits, visits = counted_by_oracle(start, corpus)
    fitted = ForgetfulHMM(init=start, max_iter=1, gap_factors="learned").fit(corpus)
    assert_allclose(fitted.entry_prob_, normalised(entries), atol=1e-5)
    seen = visits[0] > 1e-6
    assert_allclose(fitted.gap_exit_prob_[0, seen], exits[0, seen] / visits[0, seen], atol=1e-5)


def test_counts_survive_a_document_that_float32_cannot_hold():
    start = ForgetfulHMM.from_parameters([[0.99, 0.01], [0.01, 0.99]], [0.5, 0.5], [0, 0])
    documents = [[0, 0, 1] * 200, [0] * 40 + [1] * 41, [1, 1, 0] * 200]
    corpus = Corpus.from_token_ids(np.concatenate(documents), lengths=list(map(len, documents)))
    words, entries, _, _ = counted_by_oracle(start, corpus)
    fitted = ForgetfulHMM(init=start, max_iter=1).fit(corpus)
    assert_allclose(fitted.emission_, normalised(words), atol=1e-5)
    assert_allclose(fitted.entry_prob_, normalised(entries), atol=1e-5)


def test_partial_fit_approaches_the_true_model():
    true = random_model(3, 60, sharpness=0.1, exits=(0.02, 0.08), gap_factors=(1, 2, 4))
    model = ForgetfulHMM(3, init="random")
    for batch in range(150):
        model.partial_fit(random_corpus(true, [100] * 20, seed=batch))
    order = matched(model, true)
    assert model.n_iter_ == 150
    assert_allclose(model.emission_[order], true.emission_, atol=0.03)
    assert_allclose(model.exit_prob_[order], true.exit_prob_, rtol=0.3)


@pytest.mark.parametrize("background_weight", [0, 0.5])
def test_partial_fit_learns_words_that_come_late(background_weight):
    random = np.random.default_rng(0)
    early, late = (Corpus.from_token_ids(random.integers(low, low + 10, 2000), vocabulary_size=20) for low in (0, 10))
    model = ForgetfulHMM(2, init="random", background_weight=background_weight).fit(early)
    for _ in range(10):
        model.partial_fit(late)
    assert model.score(late) / late.n_tokens > np.log(0.08 * (1 - background_weight))


def test_samples_have_the_models_frequencies():
    model = random_model(3, 10, background_weight=0.3, gap_factors=(1, 0, 4))
    kinds = np.arange(300_000) % 3
    corpus, topics = model.sample([100] * 3000, gap_kinds=kinds)
    inside = np.flatnonzero(np.arange(300_000) % 100)
    assert_allclose(np.bincount(topics[::100]) / 3000, model.entry_prob_, atol=0.03)
    for topic in range(3):
        words = np.bincount(corpus.ids[topics == topic], minlength=10)
        assert_allclose(normalised(words), model.emission_[topic], atol=0.01)
        after = inside[topics[inside - 1] == topic]
        changes = [np.mean(topics[after[kinds[after] == kind]] != topic) for kind in range(3)]
        assert_allclose(changes, model.gap_exit_prob_[:, topic] * (1 - model.entry_prob_[topic]), atol=0.012)
