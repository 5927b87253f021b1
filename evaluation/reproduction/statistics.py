"""The statistics behind the verdicts."""

from typing import NamedTuple

import numpy as np
from diptest import diptest
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, stats

#: The greatest gap between two cumulative distributions that still counts as one shape.
GREATEST_DISTANCE = 0.1
# Over the root of the sample size, the distance that one exponential sample in 20 exceeds (Lilliefors 1969).
_CHANCE_DISTANCE = 1.06
# The logarithm of a smaller count is mostly noise.
_LEAST_COUNT = 5


class Tail(NamedTuple):
    """The exponential that best fits the values above a threshold."""

    rate: float
    #: The Kolmogorov-Smirnov distance from it to those values.
    distance: float
    size: int

    @property
    def is_exponential(self) -> bool:
        return self.size > 1 and self.distance <= max(GREATEST_DISTANCE, _CHANCE_DISTANCE / self.size**0.5)


_NO_TAIL = Tail(np.inf, 1.0, 0)


def weight_tail(weights: NDArray[np.floating], threshold: float) -> Tail:
    """Fit an exponential to what the weights have above a threshold."""
    excess = weights[weights > threshold].astype(float) - threshold
    if not len(excess):
        return _NO_TAIL
    expected = -np.expm1(-np.sort(excess) / excess.mean())
    steps = np.linspace(0, 1, len(excess) + 1)
    return Tail(1 / excess.mean(), max((steps[1:] - expected).max(), (expected - steps[:-1]).max()), len(excess))


def length_tail(lengths: NDArray[np.integer]) -> Tail:
    """Fit a geometric distribution, the exponential of whole numbers, to the lengths above the median."""
    median = int(np.median(lengths))
    excess = lengths[lengths > median] - median
    if not (excess > 1).any():
        return _NO_TAIL
    survival = 1 - 1 / excess.mean()
    observed = np.bincount(excess).cumsum() / len(excess)
    return Tail(-np.log(survival), np.abs(observed - (1 - survival ** np.arange(len(observed)))).max(), len(excess))


def log_plot_straightness(lengths: NDArray[np.integer]) -> float:
    """Return the R² of a line through the logarithms of the lengths' counts, as far as the first count under five."""
    counts = np.bincount(lengths)[1:]
    counts = counts[: np.argmax(np.append(counts, 0) < _LEAST_COUNT)]
    return stats.linregress(np.arange(len(counts)), np.log(counts)).rvalue ** 2 if len(set(counts)) > 2 else 0.0


def one_mode_p_value(lengths: NDArray[np.integer], random: np.random.Generator) -> float:
    """Return the p-value of Hartigan's dip test. Jitter keeps each whole number from being a mode of its own."""
    return float(diptest(lengths + random.random(len(lengths)))[1])


class Agreement(NamedTuple):
    """How well clusters match classes, by the two measures of Xu, Liu and Gong (2003)."""

    #: The share of documents in the right class, under the best one-to-one matching.
    accuracy: float
    #: Mutual information over the greater of the two entropies.
    nmi: float


def agreement(classes: NDArray[np.integer], clusters: NDArray[np.integer]) -> Agreement:
    """Compare two labellings of the same documents."""
    joint = stats.contingency.crosstab(classes, clusters).count / len(classes)
    entropies = stats.entropy(joint.sum(axis=0)), stats.entropy(joint.sum(axis=1))
    information = sum(entropies) - stats.entropy(joint.ravel())
    return Agreement(joint[optimize.linear_sum_assignment(joint, maximize=True)].sum(), information / max(entropies))


class Difference(NamedTuple):
    """One mean minus another, with its 95% interval."""

    value: float
    low: float
    high: float

    def describe(self, digits: int) -> str:
        return f"{self.value:+.{digits}f} ({self.low:+.{digits}f}, {self.high:+.{digits}f})"


def difference(first: ArrayLike, second: ArrayLike, *, paired: bool = False) -> Difference:
    """Compare the means of two sets of runs by Student's t, in Welch's form unless they are paired."""
    test = stats.ttest_rel(first, second) if paired else stats.ttest_ind(first, second, equal_var=False)
    return Difference(np.mean(first) - np.mean(second), *test.confidence_interval())
