"""Logistic regression with several classes, on sparse features that each have a penalty of their own."""

import numpy as np
from scipy import optimize, sparse, special


def fit_multinomial(
    features: sparse.csr_array,
    labels: np.ndarray,
    n_classes: int,
    penalties: np.ndarray,
    sample_weights: np.ndarray,
    max_iter: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights (n_features, n_classes) and the intercepts."""
    truth = np.arange(len(labels)), labels
    shares, ridge = sample_weights / sample_weights.sum(), penalties[:, None] / sample_weights.sum()
    # In units of its curvature, a rare word's weight is learned in as few steps as a common one's.
    unit = np.append(0.1 * (features.power(2).T @ shares) + ridge[:, 0], 0.1)[:, None] ** -0.5

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, intercepts = np.split(point.reshape(-1, n_classes) * unit, [-1])
        log_probabilities = special.log_softmax(features @ weights + intercepts, axis=1)
        slopes = np.exp(log_probabilities)
        slopes[truth] -= 1
        slopes *= shares[:, None]
        gradient = np.vstack([features.T @ slopes + ridge * weights, slopes.sum(0)])
        return 0.5 * (ridge * weights**2).sum() - shares @ log_probabilities[truth], (gradient * unit).ravel()

    start, options = np.zeros(len(unit) * n_classes), {"maxiter": max_iter, "gtol": 1e-6, "ftol": 1e-12}
    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    parameters = found.x.reshape(-1, n_classes) * unit
    return parameters[:-1], parameters[-1]
