"""Scores over a set of documents, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fhmm import metrics
from fhmm.datasets import Gold

_RESAMPLES = 1000
_PERCENTILES = (2.5, 97.5)


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval. One document gives no interval."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The first three scores are means over documents; the F1s, precision and recall pool their boundaries."""

    pk: Estimate
    window_diff: Estimate
    boundary_similarity: Estimate
    precision: Estimate
    recall: Estimate
    f1: Estimate
    segments_found: int
    segments_true: int
    documents: int
    #: Over the documents that have a true boundary; ``None`` if none has.
    near_f1: Estimate | None


def summarise(
    golds: Sequence[Gold], cuts: Sequence[Sequence[int]], *, tolerance: int = 0, random_state: int = 0
) -> Summary:
    """Score each document's cuts. ``tolerance`` is for precision, recall and F1."""
    rows = np.array([_measure(gold, found, tolerance) for gold, found in zip(golds, cuts, strict=True)])

    def scores(sample: NDArray[np.float64]) -> list[float]:
        sums = sample.sum(axis=0)
        pooled = metrics.BoundaryScores(n_matched=int(sums[3]), n_found=int(sums[4]), n_true=int(sums[5]))
        return [*(sums[:3] / len(sample)), pooled.precision, pooled.recall, pooled.f1]

    near = _near_counts(golds, cuts)
    pk, window_diff, similarity, precision, recall, f1 = _bootstrap(rows, scores, random_state)
    return Summary(
        pk=pk,
        window_diff=window_diff,
        boundary_similarity=similarity,
        precision=precision,
        recall=recall,
        f1=f1,
        segments_found=sum(len(found) + 1 for found in cuts),
        segments_true=sum(len(gold.lengths) for gold in golds),
        documents=len(golds),
        near_f1=_bootstrap(near, lambda sample: [_pooled_f1(sample)], random_state)[0] if len(near) else None,
    )


def pk_difference(
    golds: Sequence[Gold], cuts: Sequence[Sequence[int]], rival_cuts: Sequence[Sequence[int]], *, random_state: int = 0
) -> Estimate:
    """Return the mean Pk of ``cuts`` minus the rival's. The interval is paired: both are scored on each resample."""
    differences = [
        metrics.pk(gold.lengths, _lengths(gold, ours)) - metrics.pk(gold.lengths, _lengths(gold, theirs))
        for gold, ours, theirs in zip(golds, cuts, rival_cuts, strict=True)
    ]
    return _bootstrap(np.array(differences), lambda sample: [sample.mean()], random_state)[0]


def near_f1_difference(
    golds: Sequence[Gold], cuts: Sequence[Sequence[int]], rival_cuts: Sequence[Sequence[int]], *, random_state: int = 0
) -> Estimate:
    """Return the near F1 of ``cuts`` minus the rival's, with a paired interval. Some document must have a boundary."""
    rows = np.stack([_near_counts(golds, cuts), _near_counts(golds, rival_cuts)], axis=1)
    return _bootstrap(rows, lambda sample: [_pooled_f1(sample[:, 0]) - _pooled_f1(sample[:, 1])], random_state)[0]


def _near_counts(golds: Sequence[Gold], cuts: Sequence[Sequence[int]]) -> NDArray[np.float64]:
    """Return the paired, found and true boundaries of each document that has a true one."""
    scores = [
        metrics.near_f1(gold.lengths, _lengths(gold, found), gold.units)
        for gold, found in zip(golds, cuts, strict=True)
        if len(gold.lengths) > 1
    ]
    return np.array([[one.n_matched, one.n_found, one.n_true] for one in scores], dtype=np.float64)


def _pooled_f1(counts: NDArray[np.float64]) -> float:
    n_matched, n_found, n_true = map(int, counts.sum(axis=0))
    return metrics.BoundaryScores(n_matched=n_matched, n_found=n_found, n_true=n_true).f1


def _lengths(gold: Gold, cuts: Sequence[int]) -> list[int]:
    return np.diff([0, *cuts, len(gold.units)]).tolist()


def _measure(gold: Gold, cuts: Sequence[int], tolerance: int) -> list[float]:
    pair = gold.lengths, _lengths(gold, cuts)
    counts = metrics.precision_recall_f1(*pair, tolerance=tolerance)
    means = metrics.pk(*pair), metrics.window_diff(*pair), metrics.boundary_similarity(*pair)
    return [*means, counts.n_matched, counts.n_found, counts.n_true]


def _bootstrap(
    rows: NDArray[np.float64], scores: Callable[[NDArray[np.float64]], list[float]], random_state: int
) -> list[Estimate]:
    """Return the scores of the rows, one row a document, with percentile intervals from resampling the rows."""
    if len(rows) == 1:
        return [Estimate(float(value), None, None) for value in scores(rows)]
    random = np.random.default_rng(random_state)
    resampled = [scores(rows[random.integers(len(rows), size=len(rows))]) for _ in range(_RESAMPLES)]
    lows, highs = np.percentile(resampled, _PERCENTILES, axis=0)
    return [Estimate(*map(float, estimate)) for estimate in zip(scores(rows), lows, highs, strict=True)]
