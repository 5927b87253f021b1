"""Errors counted under a sliding window."""

from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from fhmm._checks import whole_number
from fhmm.metrics._lengths import Positions, boundary_positions


def pk(reference: Iterable[int], hypothesis: Iterable[int], *, k: int | None = None) -> float:
    """Return Pk (Beeferman, Berger and Lafferty 1999), an error from 0 to 1.

    It is the share of the pairs of units ``k`` apart that one segmentation separates and the other does not.

    Parameters
    ----------
    reference, hypothesis : sequence of int
        The lengths of the true segments and of the proposed ones. They must have the same total, ``N``.
    k : int, optional
        The window. By default, as in segeval, half the mean reference length, rounded half to even, and at least 2.

    Returns
    -------
    float
        The mean over the ``N - k`` windows; 0 if the text is too short to have one.

    Examples
    --------
    >>> pk([4, 4, 4], [3, 5, 4])
    0.2
    """
    return _share_of_windows(reference, hypothesis, k, lambda true, found: (true > 0) != (found > 0))


def window_diff(reference: Iterable[int], hypothesis: Iterable[int], *, k: int | None = None) -> float:
    """Return WindowDiff (Pevzner and Hearst 2002), an error from 0 to 1.

    It is the share of the windows in which the segmentations have different numbers of boundaries. Unlike Pk, it
    counts a false boundary that lies close to a true one.

    Parameters
    ----------
    reference, hypothesis : sequence of int
        The lengths of the true segments and of the proposed ones. They must have the same total, ``N``.
    k : int, optional
        The window, with the same default as for :func:`pk`.

    Returns
    -------
    float
        The mean over the ``N - k`` windows; 0 if the text is too short to have one.

    Examples
    --------
    >>> window_diff([6, 8], [5, 1, 8], k=4)
    0.4
    """
    return _share_of_windows(reference, hypothesis, k, np.not_equal)


def _share_of_windows(
    reference: Iterable[int],
    hypothesis: Iterable[int],
    k: int | None,
    disagree: Callable[[Positions, Positions], NDArray[np.bool_]],
) -> float:
    true, found, n_units = boundary_positions(reference, hypothesis)
    k = max(2, round(Fraction(n_units, 2 * (len(true) + 1)))) if k is None else whole_number("k", k)
    n_windows = n_units - k
    if n_windows <= 0:
        return 0.0
    # The counts change only where a boundary enters or leaves the window, so one window stands for each stretch.
    changes = np.concatenate([[0], true - k, true, found - k, found, [n_windows]])
    edges = np.sort(changes.clip(0, n_windows), kind="stable")
    starts = edges[:-1]
    true_counts, found_counts = (
        positions.searchsorted(starts + k, side="right") - positions.searchsorted(starts, side="right")
        for positions in (true, found)
    )
    return int(np.diff(edges)[disagree(true_counts, found_counts)].sum()) / n_windows
