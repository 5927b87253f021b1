import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from fhmm._maxent.logistic import fit_binary, sigmoid
from training.multinomial import fit_multinomial


def problem(n_classes):
    random = np.random.default_rng(0)
    features = random.normal(size=(300, 6)) * (random.random((300, 6)) < 0.6) * [1, 1, 10, 0.1, 1, 0]
    scores = features @ random.normal(size=(6, n_classes)) + random.gumbel(size=(300, n_classes))
    return features, scores.argmax(axis=1), random.random(300) * 3


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_equals_scikit_learn(dtype):
    features, labels, _ = problem(2)
    oracle = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000).fit(features, labels)
    model = fit_binary(features.astype(dtype), labels, penalty=2)
    assert_allclose(model.weights, oracle.coef_[0], atol=5e-3)
    assert_allclose(
        sigmoid(features @ model.weights + model.intercept), oracle.predict_proba(features)[:, 1], atol=2e-3
    )


def test_several_classes_equal_scikit_learn():
    features, labels, weight = problem(4)
    oracle = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000).fit(features, labels, sample_weight=weight)
    weights, intercepts = fit_multinomial(sparse.csr_array(features), labels, 4, np.full(6, 2.0), weight, 500)
    assert_allclose(weights, oracle.coef_.T, atol=5e-3)
    assert_allclose(softmax(features @ weights + intercepts, axis=1), oracle.predict_proba(features), atol=2e-3)


def test_two_fits_give_the_same_bits():
    features, labels, _ = problem(2)
    assert_array_equal(fit_binary(features, labels).weights, fit_binary(features, labels).weights)


def test_an_offset_is_left_out_of_the_weights():
    features, labels, _ = problem(2)
    free = fit_binary(features, labels, penalty=1e-3)
    shifted = fit_binary(features, labels, penalty=1e-3, offset=features[:, 0] + 2)
    assert_allclose([shifted.weights[0] + 1, shifted.intercept + 2], [free.weights[0], free.intercept], atol=5e-3)


def test_one_class_and_no_features_stay_finite():
    never = fit_binary(np.ones((5, 1)), np.zeros(5))
    assert 0 < sigmoid(never.weights[0] + never.intercept) < 1e-3
    assert_allclose(sigmoid(fit_binary(np.empty((4, 0)), [1, 0, 0, 0]).intercept), 0.25, atol=1e-4)
    assert_array_equal(sigmoid([-1e9, 0, 1e9]), [0, 0.5, 1])
