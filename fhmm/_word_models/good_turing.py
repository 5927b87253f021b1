"""Simple Good-Turing smoothing (Gale and Sampson, 1995)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class GoodTuring(NamedTuple):
    adjusted: NDArray[np.float64]  # r* for each r: the kind's probability times the size of the sample
    unseen: float  # the probability of all unseen kinds together
    slope: float  # of log N_r against log r; the method holds only if it is below -1


def simple_good_turing(counts: ArrayLike, n_kinds: ArrayLike) -> GoodTuring:
    """Smooth a table in which ``n_kinds[i]`` kinds were seen ``counts[i]`` times; at least two counts, ascending."""
    r, n = np.asarray(counts, dtype=np.float64), np.asarray(n_kinds, dtype=np.float64)
    # Large counts are sparse, so each N_r is spread over the empty counts around it.
    edges = np.concatenate([[0.0], r, [2 * r[-1] - r[-2]]])
    slope = float(np.polyfit(np.log(r), np.log(2 * n / (edges[2:] - edges[:-2])), 1)[0])
    smoothed = r * (1 + 1 / r) ** (slope + 1)

    n_next = np.append(np.where(np.diff(r) == 1, n[1:], 0.0), 0.0)
    turing = (r + 1) * n_next / n
    deviation = (r + 1) / n * np.sqrt(n_next * (1 + n_next / n))
    # Turing's estimate serves until the first count where the line is as good, and never after it.
    use_turing = np.logical_and.accumulate((n_next > 0) & (np.abs(turing - smoothed) > 1.96 * deviation))
    adjusted = np.where(use_turing, turing, smoothed)
    total, n_singletons = r @ n, n[r == 1].sum()
    return GoodTuring(adjusted * (total - n_singletons) / (adjusted @ n), float(n_singletons / total), slope)


def smooth_counts(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return each kind's count as Good-Turing expects it in a new sample of the same size.

    The counts stay as they are where the method does not hold: in a tiny sample, or with the rare kinds pruned.
    """
    seen = counts > 0
    values, places, n_kinds = np.unique(counts[seen], return_inverse=True, return_counts=True)
    expected = counts.astype(np.float64)
    if len(values) < 3 or values[0] != 1:
        return expected
    adjusted, unseen, slope = simple_good_turing(values, n_kinds)
    if slope >= -1:
        return expected
    expected[seen] = adjusted[places]
    expected[~seen] = min(counts.sum() * unseen / max(len(counts) - seen.sum(), 1), expected[seen].min())
    return expected
