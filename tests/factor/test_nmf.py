import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import nnls
from sklearn import decomposition
from sklearn.feature_extraction.text import TfidfTransformer

import fhmm
from tests.factor.samples import counts, gamma_poisson

pytestmark = pytest.mark.kernels


def unit_rows(matrix):
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-300)


def sweep(factor, other, dense):
    gram, targets = other @ other.T, dense @ other.T
    for topic in np.flatnonzero(gram.diagonal()):
        step = (targets[:, topic] - factor @ gram[topic]) / gram[topic, topic]
        factor[:, topic] = np.maximum(factor[:, topic] + step, 0)


@pytest.mark.parametrize("n_topics", [1, 7, 8, 21])
@pytest.mark.parametrize("n_documents", [63, 64, 150])
def test_iterations_equal_their_numpy_twin(n_topics, n_documents):
    random = np.random.default_rng(0)
    dense = random.poisson(random.random((n_documents, 1)), (n_documents, 70)).astype(float)
    loads, topics = random.random((n_documents, n_topics)) / n_topics, random.random((n_topics, 70))
    model = fhmm.NMF(n_topics, init="custom", max_iter=3, tol=0).fit(dense, W=loads, H=topics)
    for _ in range(3):
        sweep(loads, topics, dense)
        sweep(topics.T, loads.T, dense.T)
    assert_allclose(model.components_, unit_rows(topics), atol=1e-4)
    assert_allclose(model.reconstruction_err_, np.linalg.norm(dense - loads @ topics), rtol=1e-5)
    words = loads.sum(axis=0) * topics.sum(axis=1)
    assert_allclose(model._topic_parameters()[1], words / words.sum(), atol=1e-4)


def test_the_error_is_scikit_learns_from_the_same_start():
    matrix, random = counts().astype(float), np.random.default_rng(0)
    start = {"W": random.random((150, 4)), "H": random.random((4, 60))}
    ours = fhmm.NMF(4, init="custom", max_iter=20, tol=0).fit(matrix, **start)
    peer = decomposition.NMF(4, init="custom", max_iter=20, tol=0).fit(matrix, **start)
    assert_allclose(ours.reconstruction_err_, peer.reconstruction_err_, rtol=1e-4)


def test_no_iteration_raises_the_error():
    objectives = fhmm.NMF(10, max_iter=50, tol=0).fit(counts()).objectives_
    assert len(objectives) == 50
    assert np.diff(objectives).min() >= -1e-6 * counts().power(2).sum()


def test_it_recovers_the_topics_that_drew_the_counts():
    matrix, topics = gamma_poisson([0.3] * 4, 300, 1000, 200)
    found = fhmm.NMF(4).fit(matrix).components_
    assert (unit_rows(topics) @ found.T).max(axis=1).min() > 0.995


def test_transform_solves_non_negative_least_squares():
    model, dense = fhmm.NMF(4).fit(counts()), counts(70, seed=1).toarray()
    assert_allclose(model.transform(dense), [nnls(model.components_.T, row)[0] for row in dense], atol=0.01)


@pytest.mark.parametrize("weighting", ["tfidf", "ncut", "tfidf-ncut"])
def test_weighting_equals_weighting_beforehand(weighting):
    matrix = sparse.vstack([counts(), counts()[:1] * 0], format="csr")
    dense = TfidfTransformer().fit_transform(matrix.toarray()).toarray() if "tfidf" in weighting else matrix.toarray()
    if "ncut" in weighting:
        dense = dense / np.sqrt(np.maximum((dense @ dense.T).sum(axis=1, keepdims=True), 1e-300))
    start = np.random.default_rng(0).random((4, 60))
    ours = fhmm.NMF(4, weighting=weighting, init="custom", max_iter=10, tol=0).fit(matrix, H=start)
    plain = fhmm.NMF(4, init="custom", max_iter=10, tol=0).fit(dense, H=start)
    assert_allclose(ours.components_, plain.components_, atol=1e-4)
    assert_allclose(ours.transform(matrix[-9:]), plain.transform(dense[-9:]), atol=1e-4)


def test_the_idf_is_undone_for_a_topic_model():
    matrix = np.array([[6, 2, 0, 0]] * 9 + [[0, 0, 1, 3]])
    matrix[:, 0] += 4
    emission = (
        fhmm.NMF(2, weighting="tfidf", max_iter=1, init="custom").fit(matrix, H=matrix[-2:])._topic_parameters()[0]
    )
    assert_allclose(emission[0], matrix[0] / 12, atol=0.01)
    assert emission.min() > 0


@pytest.mark.parametrize("size", [2.0**-90, 2.0**80])
def test_the_scale_of_the_data_changes_nothing_else(size):
    plain, scaled = fhmm.NMF(4).fit(counts() * 1.0), fhmm.NMF(4).fit(counts() * size)
    assert_allclose(scaled.components_, plain.components_, atol=1e-3)
    assert_allclose(scaled.reconstruction_err_ / size, plain.reconstruction_err_, rtol=1e-4)
    assert_allclose(scaled.transform(counts() * size) / size, plain.transform(counts()), atol=0.05)


def test_sparse_input_is_never_made_dense():
    matrix = sparse.identity(50_000, format="csr")
    tracemalloc.start()
    fhmm.NMF(2, weighting="tfidf-ncut", max_iter=2).fit_transform(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize(
    ("init", "start", "message"),
    [
        ("custom", {}, "needs both"),
        ("random", {"H": np.ones((2, 60))}, "needs both"),
        ("custom", {"H": np.ones((3, 60))}, r"H must have shape \(2, 60\)"),
        ("custom", {"H": np.zeros((2, 60))}, "all zeros"),
        ("custom", {"H": np.ones((2, 60)), "W": np.full((150, 2), np.nan)}, "W contains NaN"),
        ("custom", {"H": np.ones((2, 60)), "W": np.full((150, 2), 1e25)}, "Scale the start down"),
    ],
)
def test_a_bad_start_is_named(init, start, message):
    with pytest.raises(ValueError, match=message):
        fhmm.NMF(2, init=init).fit(counts(), **start)


def test_the_start_is_left_as_it_was():
    start = {"W": np.ones((150, 8), np.float32), "H": np.ones((8, 60), np.float32)}
    fhmm.NMF(8, init="custom", max_iter=2).fit(counts(), **start)
    for factor in start.values():
        assert_array_equal(factor, 1)
