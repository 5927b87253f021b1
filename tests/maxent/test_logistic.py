import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from fhmm._maxent.logistic import fit_binary, fit_multinomial, sigmoid


def problem(n_classes):
    random = np.random.default_rng(0)
    features = random.normal(size=(300, 6)) * (random.random((300, 6)) < 0.6) * [1, 1, 10, 0.1, 1, 0]
    scores = features @ random.normal(size=(6, n_classes)) + random.gumbel(size=(300, n_classes))
    return features, scores.argmax(axis=1), random.random(300) * 3


@pytest.mark.parametrize("container", [np.asarray, np.float32, sparse.csr_array, sparse.coo_matrix])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_equals_scikit_learn(container, n_classes):
    features, labels, weight = problem(n_classes)
    oracle = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000).fit(features, labels, sample_weight=weight)
    if n_classes == 2:
        model = fit_binary(container(features), labels, penalty=2, sample_weight=weight)
        found, expected = sigmoid(features @ model.weights + model.intercept), oracle.predict_proba(features)[:, 1]
    else:
        model = fit_multinomial(container(features), labels, n_classes=4, penalty=2, sample_weight=weight)
        found, expected = softmax(features @ model.weights + model.intercept, axis=1), oracle.predict_proba(features)
    assert_allclose(model.weights, oracle.coef_.T.squeeze(), atol=5e-3)
    assert_allclose(found, expected, atol=2e-3)


def test_two_fits_give_the_same_bits():
    features, labels, _ = problem(2)
    assert_array_equal(fit_binary(features, labels).weights, fit_binary(features, labels).weights)


def test_each_feature_can_have_its_own_penalty():
    features, labels, _ = problem(2)
    held = fit_binary(features, labels, penalty=[1e12, 1, 1, 1, 1, 1])
    assert_allclose(held.weights, [0, *fit_binary(features[:, 1:], labels).weights], atol=1e-4)


def test_one_class_and_no_features_stay_finite():
    never = fit_binary(np.ones((5, 1)), np.zeros(5))
    assert 0 < sigmoid(never.weights[0] + never.intercept) < 1e-3
    assert_allclose(sigmoid(fit_binary(np.empty((4, 0)), [1, 0, 0, 0]).intercept), 0.25, atol=1e-5)
    assert_array_equal(sigmoid([-1e9, 0, 1e9]), [0, 0.5, 1])


@pytest.mark.parametrize(
    ("features", "labels", "options", "message"),
    [
        ([[np.nan]], [1], {}, "not finite"),
        ([[1.0]], [2], {}, "labels"),
        ([[1.0]], [0, 1], {}, "2 labels"),
        ([[1.0]], [1], {"penalty": -1}, "penalty"),
        ([[1.0]], [1], {"sample_weight": [0]}, "nothing to fit"),
    ],
)
def test_bad_input_is_named(features, labels, options, message):
    with pytest.raises(ValueError, match=message):
        fit_binary(features, labels, **options)
