import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import digamma, gammaln
from scipy.stats import gamma

import fhmm
from fhmm._engine.tables import padded
from fhmm._engine.threads import Threads
from fhmm._factor import completion, gap_steps
from fhmm._factor.documents import documents_of
from tests.factor.samples import counts, gamma_poisson

pytestmark = pytest.mark.kernels


def shard_of(matrix):
    return documents_of(matrix, np.inf).read(slice(0, matrix.shape[0]))


def twin(dense, topics, shape, scale, loads, n_passes, tol=0):
    """Return the loads, the expected counts and the textbook bound of each document's last pass."""
    loads, weights, bounds = loads.copy(), np.empty_like(loads), np.empty(len(loads))
    for document, row in enumerate(dense):
        for _ in range(n_passes):
            old = loads[document].copy()
            if shape is None:
                weight, bound = old, -old.sum()
            else:
                posterior, rate = shape + old, 1 + 1 / scale
                mean, mean_log = posterior / rate, digamma(posterior) - np.log(rate)
                log_prior = (shape - 1) * mean_log - mean / scale - shape * np.log(scale) - gammaln(shape)
                weight, bound = np.exp(mean_log), (log_prior + gamma.entropy(posterior, scale=1 / rate) - mean).sum()
            rates = np.maximum(weight @ topics, 1e-300)
            loads[document] = weight * (topics @ (row / rates))
            weights[document], bounds[document] = weight, bound + row @ np.log(rates)
            if np.abs(loads[document] - old).sum() < tol * row.sum():
                break
    return loads, topics * (weights.T @ (dense / np.maximum(weights @ topics, 1e-300))), bounds.sum()


@pytest.mark.parametrize("n_topics", [1, 7, 8, 50, 70])
@pytest.mark.parametrize(("prior", "n_passes", "size"), [(True, 1, 1), (True, 4, 1), (True, 2, 1e6), (False, 2, 1)])
@pytest.mark.parametrize("n_words", [41, 330])
def test_one_iteration_equals_its_numpy_twin(n_topics, prior, n_passes, size, n_words):
    random = np.random.default_rng(n_topics)
    dense = random.poisson(random.random((35, 1)), (35, n_words)) * size
    topics, start = random.dirichlet(np.ones(n_words), n_topics), random.gamma(1, 2, (35, n_topics)) * size
    shape, scale = random.uniform(0.05, 3, (2, n_topics)) if prior else (None, None)
    parameters, loads = gap_steps.Parameters(padded(topics.T), np.zeros(n_topics), shape, scale), padded(start)
    passes = gap_steps.TRAINING._replace(most=n_passes)
    step = gap_steps.Expectation(parameters.topics, gap_steps.prior_table(parameters), passes)
    found = step(shard_of(dense), loads)
    wanted_loads, expected, bound = twin(dense, topics, shape, scale, start, *passes)
    assert_allclose(loads[:, :n_topics], wanted_loads, rtol=2e-4, atol=1e-6 * size)
    assert not loads[:, n_topics:].any()
    objective, n_documents = found.sums[2, :2]
    assert_allclose(objective - (n_documents * shape @ np.log1p(scale) if prior else 0), bound, rtol=1e-5)
    if prior:
        gains = (digamma(shape + wanted_loads) - digamma(shape)).sum(axis=0)
        assert_allclose(found.sums[1, :n_topics], gains, rtol=1e-4, atol=1e-3)
    improved = gap_steps.maximise(parameters, found, 0.5, Threads(None))
    wanted = (expected + 0.5) / (expected + 0.5).sum(axis=1, keepdims=True)
    assert_allclose(improved.topics[:, :n_topics].T, wanted, rtol=1e-4)
    assert_allclose(improved.log_sum, np.log(wanted).sum(), rtol=1e-5)


def test_the_priors_table_equals_scipys():
    shape, scale = (
        np.geomspace(*gap_steps.SHAPE_RANGE, 29).astype(np.float32).astype(float),
        np.geomspace(1e-10, 1e9, 29),
    )
    table = gap_steps.prior_table(gap_steps.Parameters(padded(np.ones((2, 29))), np.zeros(29), shape, scale))
    assert_allclose(table[:, :29], [shape, scale / (1 + scale), gammaln(shape), digamma(shape)], rtol=1e-6, atol=1e-7)
    assert table[:3, 29:].T.tolist() == [[1, 0, 0]] * 3


@pytest.mark.parametrize("options", [{}, {"smoothing": 0}, {"smoothing": 2}, {"prior": False, "smoothing": 0}])
@pytest.mark.parametrize("n_topics", [3, 20])
def test_no_iteration_lowers_the_objective(options, n_topics):
    objectives = fhmm.GaP(n_topics, max_iter=60, tol=0, **options).fit(counts()).objectives_
    assert len(objectives) == 60
    assert np.diff(objectives).min() >= -1e-6 * counts().sum()
    assert objectives[-1] > objectives[1]


@pytest.mark.parametrize("noise", [-0.1, 0.1])
def test_rounding_does_not_move_the_prior_of_a_topic_without_words(noise):
    shape, scale = np.array([gap_steps.SHAPE_RANGE[0]]), np.array([gap_steps.LEAST_SCALE])
    parameters = gap_steps.Parameters(padded(np.ones((2, 1))), np.zeros(1), shape, scale)
    assert gap_steps._with_prior(parameters, np.array([[1e-25, 0], [noise, 0], [0, 150]]), 0).shape == shape


def matched(found, topics):
    distances = np.abs(topics[:, None] - found).sum(axis=2) / 2
    order = linear_sum_assignment(distances)[1]
    return order, distances[np.arange(len(order)), order].max()


def test_it_recovers_the_model_that_drew_the_counts():
    shape, scale = np.array([0.2, 0.5, 1, 3]), np.array([100, 50, 30, 10])
    matrix, topics = gamma_poisson(shape, scale, 3000, 200)
    model = fhmm.GaP(4, max_iter=300, tol=1e-7).fit(matrix)
    order, distance = matched(model.components_, topics)
    assert distance < 0.05
    assert_allclose(model.shape_[order], shape, rtol=0.2)
    assert_allclose(model.passage_length_[order], scale, rtol=0.2)
    assert_allclose(model.total_length_[order], shape * scale, rtol=0.1)
    assert_allclose(model.total_length_, model.shape_ * model.scale_)


@pytest.mark.parametrize("prior", [True, False])
def test_batches_come_close_to_a_whole_fit(prior):
    matrix, topics = gamma_poisson([0.2, 0.3, 0.3, 0.5], [100, 60, 80, 40], 4200, 200)
    model = fhmm.GaP(4, prior=prior)
    for first in range(0, 4000, 100):
        model.partial_fit(matrix[first : first + 100])
    whole = fhmm.GaP(4, prior=prior).fit(matrix[:4000])
    assert matched(model.components_, topics)[1] < 0.1
    assert model.perplexity(matrix[4000:]) < 1.05 * whole.perplexity(matrix[4000:])
    before = whole.components_
    assert whole.partial_fit(matrix[:2] * 0).components_ is before
    assert matched(whole.partial_fit(matrix[:1]).components_, before)[1] < 0.01


def test_a_prior_set_by_hand_is_converted_or_refused():
    model = fhmm.GaP(3, max_iter=2).fit(counts())
    model.shape_, model.scale_ = np.array([1.0, 2, 3]), np.full(3, 0.5)
    wanted = model.transform(counts())
    model.shape_, model.scale_ = np.array([1, 2, 3]), np.full(3, 0.5, np.float32)
    assert_allclose(model.transform(counts()), wanted)
    model.scale_ = np.ones(2)
    with pytest.raises(ValueError, match="each of the 3 topics"):
        model.transform(counts())


def test_transform_is_a_fixed_point_of_the_variational_update():
    model, dense = fhmm.GaP(4).fit(counts()), counts().toarray()
    loads = np.maximum(model.transform(dense) * (1 + 1 / model.scale_) - model.shape_, 0)
    again = twin(dense, model.components_, model.shape_, model.scale_, loads, 1)[0]
    assert (np.abs(again - loads).sum(axis=1) <= 2e-3 * dense.sum(axis=1) + 1e-4).all()


def test_perplexity_is_that_of_the_second_halves_given_the_first():
    model, held_out = fhmm.GaP(4).fit(counts(400)[:300]), counts(400)[300:]
    parts = completion.halves(shard_of(held_out), np.random.default_rng(5).spawn(1)[0])
    seen, scored = (sparse.csr_matrix(part[::-1], held_out.shape).toarray() for part in parts)
    assert_allclose(seen + scored, held_out.toarray())
    assert 0.45 < seen.sum() / held_out.sum() < 0.55
    factors = model.transform(seen)
    logs = np.log(factors / factors.sum(axis=1, keepdims=True) @ model.components_)
    assert_allclose(model.perplexity(held_out, random_state=5), np.exp(-np.average(logs, weights=scored)), rtol=1e-5)
    assert model.perplexity(held_out) < fhmm.GaP(1).fit(counts(400)[:300]).perplexity(held_out)


def test_perplexity_needs_words_and_survives_unseen_ones():
    model = fhmm.GaP(2, prior=False, smoothing=0).fit([[3, 1, 0], [1, 4, 0]])
    assert np.isfinite(model.perplexity(np.tile([0, 0, 1], (20, 1))))
    with pytest.raises(ValueError, match="too few known words"):
        model.perplexity([[0, 0, 0]])
