"""Regularised logistic regression: the maximum-entropy model with a Gaussian prior on its weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._arrays import Doubles


class Logistic(NamedTuple):
    """A sample's log-odds are ``features @ weights + intercept``."""

    weights: Doubles
    intercept: float


def sigmoid(log_odds: ArrayLike) -> Doubles:
    """Return the probabilities with these log-odds, without overflow."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(log_odds, dtype=np.float64))))


def fit_binary(
    features: NDArray[np.floating], labels: ArrayLike, *, penalty: float = 1.0, offset: Doubles | float = 0.0
) -> Logistic:
    """Minimise the summed log loss plus ``penalty / 2`` times the squared weights. The intercept is free.

    ``features`` is ``(n_samples, n_features)``, with at least one sample, and is not copied. ``offset`` is a known part
    of each sample's log-odds, which the result leaves out.
    """
    from scipy import optimize

    targets = np.asarray(labels, dtype=np.float64)
    shares, ridge = np.full(len(targets), 1 / len(targets)), penalty / len(targets)
    # The search runs in units of each weight's curvature, which puts rare and common features on one footing.
    curvature = np.append(0.1 * np.einsum("ij,ij,i->j", features, features, shares) + ridge, 0.1)
    unit = 1.0 / np.sqrt(curvature)

    def objective(point: Doubles) -> tuple[float, Doubles]:
        weights, intercept = np.split(point * unit, [-1])
        log_odds = features @ weights.astype(features.dtype) + intercept + offset
        softplus = np.maximum(log_odds, 0.0) + np.log1p(np.exp(-np.abs(log_odds)))
        loss = (shares * (softplus - targets * log_odds)).sum() + 0.5 * (ridge * weights**2).sum()
        slopes = (np.exp(log_odds - softplus) - targets) * shares
        return loss, np.append(features.T @ slopes.astype(features.dtype) + ridge * weights, slopes.sum()) * unit

    options = {"maxiter": 500, "gtol": 1e-5, "ftol": 1e-12}
    found = optimize.minimize(objective, np.zeros(len(unit)), jac=True, method="L-BFGS-B", options=options).x * unit
    return Logistic(found[:-1], float(found[-1]))
