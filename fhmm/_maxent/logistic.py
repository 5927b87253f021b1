"""Regularised logistic regression: the maximum-entropy model with a Gaussian prior on its weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fhmm._arrays import Doubles
from fhmm._checks import real_number, whole_number

# Scores (n_samples, n_outputs) -> each sample's loss, and the loss's slope in each score.
Loss = Callable[[Doubles], tuple[Doubles, Doubles]]


@dataclass(frozen=True, eq=False)
class Logistic:
    """A fitted model. A binary one has no class axis, and its score is the log-odds."""

    weights: Doubles  # (n_features,) or (n_features, n_classes)
    intercept: Doubles  # () or (n_classes,)


def sigmoid(log_odds: ArrayLike) -> Doubles:
    """Return the probabilities with these log-odds, without overflow."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(log_odds, dtype=np.float64))))


def fit_binary(
    features: Any,
    labels: ArrayLike,
    *,
    penalty: ArrayLike = 1.0,
    sample_weight: ArrayLike | None = None,
    offset: Doubles | float = 0.0,
    max_iter: int = 500,
    tol: float = 1e-6,
) -> Logistic:
    """Minimise the summed, weighted log loss plus ``penalty / 2`` times the squared weights.

    ``features`` is a dense or sparse ``(n_samples, n_features)`` matrix; float32 is used without a copy. ``labels``
    lie between 0 and 1. ``penalty`` is one number or one for each feature; the intercept is free.
    ``offset`` is a known part of each sample's log-odds, which the result leaves out.
    """
    targets = np.asarray(labels, dtype=np.float64)
    if targets.ndim != 1 or not ((targets >= 0) & (targets <= 1)).all():
        raise ValueError("labels must be one number from 0 to 1 for each sample.")

    def loss(scores: Doubles) -> tuple[Doubles, Doubles]:
        log_odds = scores[:, 0] + offset
        softplus = np.maximum(log_odds, 0.0) + np.log1p(np.exp(-np.abs(log_odds)))
        return softplus - targets * log_odds, (np.exp(log_odds - softplus) - targets)[:, None]

    model = _minimise(features, loss, (len(targets), 1), penalty, sample_weight, max_iter, tol)
    return Logistic(model.weights[:, 0], model.intercept.reshape(()))


def fit_multinomial(
    features: Any,
    labels: ArrayLike,
    *,
    n_classes: int,
    penalty: ArrayLike = 1.0,
    sample_weight: ArrayLike | None = None,
    max_iter: int = 500,
    tol: float = 1e-6,
) -> Logistic:
    """Like ``fit_binary``, for labels from 0 to ``n_classes - 1``."""
    n_classes = whole_number("n_classes", n_classes, minimum=2)
    classes = np.asarray(labels)
    if classes.ndim != 1 or classes.dtype.kind not in "iu" or not ((classes >= 0) & (classes < n_classes)).all():
        raise ValueError(f"labels must be one whole number from 0 to {n_classes - 1} for each sample.")
    truth = np.arange(len(classes)), classes

    def loss(scores: Doubles) -> tuple[Doubles, Doubles]:
        slopes, log_total = _softmax(scores)
        slopes[truth] -= 1.0
        return log_total - scores[truth], slopes

    return _minimise(features, loss, (len(classes), n_classes), penalty, sample_weight, max_iter, tol)


def _softmax(scores: Doubles) -> tuple[Doubles, Doubles]:
    """Return each row's probabilities, and the log of its normaliser."""
    by_class = np.array(scores.T, order="C")  # NumPy reduces a short last axis slowly
    top = by_class.max(axis=0)
    np.exp(by_class - top, out=by_class)
    total = by_class.sum(axis=0)
    return (by_class / total).T, top + np.log(total)


def _non_negative(name: str, values: ArrayLike, length: int) -> Doubles:
    array = np.asarray(values, dtype=np.float64)
    if array.shape not in ((), (length,)) or not (np.isfinite(array) & (array >= 0)).all():
        raise ValueError(f"{name} must be one finite, non-negative number, or {length} of them.")
    return np.broadcast_to(array, (length,))


def _minimise(
    features: Any,
    loss: Loss,
    shape: tuple[int, int],
    penalty: ArrayLike,
    sample_weight: ArrayLike | None,
    max_iter: int,
    tol: float,
) -> Logistic:
    from scipy import optimize, sparse

    n_samples, n_outputs = shape
    is_sparse = sparse.issparse(features)
    matrix: Any = sparse.csr_array(features) if is_sparse else np.asarray(features)
    if matrix.ndim != 2 or matrix.shape[0] != n_samples:
        raise ValueError(f"features has shape {matrix.shape}, but there are {n_samples} labels.")
    if matrix.dtype != np.float32:
        matrix = matrix.astype(np.float64, copy=False)
    if not np.isfinite(matrix.data if is_sparse else matrix).all():
        raise ValueError("features holds values that are not finite.")
    shares = _non_negative("sample_weight", 1.0 if sample_weight is None else sample_weight, n_samples)
    total = shares.sum()
    if total == 0:
        raise ValueError("There is nothing to fit: give at least one sample of positive weight.")
    shares = shares / total
    ridge = _non_negative("penalty", penalty, matrix.shape[1])[:, None] / total

    # The search runs in units of each weight's curvature, which puts rare and common features on one footing.
    squares = matrix.power(2).T @ shares if is_sparse else np.einsum("ij,ij,i->j", matrix, matrix, shares)
    curvature = np.append(0.1 * squares + ridge[:, 0], 0.1)
    unit = 1.0 / np.sqrt(np.where(curvature > 0, curvature, 1.0))[:, None]

    def objective(point: Doubles) -> tuple[float, Doubles]:
        parameters = point.reshape(-1, n_outputs) * unit
        weights = parameters[:-1]
        losses, slopes = loss(matrix @ weights.astype(matrix.dtype) + parameters[-1])
        slopes *= shares[:, None]
        gradient = np.vstack([matrix.T @ slopes.astype(matrix.dtype) + ridge * weights, slopes.sum(axis=0)])
        return (shares * losses).sum() + 0.5 * (ridge * weights**2).sum(), (gradient * unit).ravel()

    options = {"maxiter": whole_number("max_iter", max_iter), "gtol": real_number("tol", tol, minimum=0), "ftol": 1e-12}
    found = optimize.minimize(objective, np.zeros(len(unit) * n_outputs), jac=True, method="L-BFGS-B", options=options)
    parameters = found.x.reshape(-1, n_outputs) * unit
    return Logistic(parameters[:-1], parameters[-1])
