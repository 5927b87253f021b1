"""Boundary probabilities to cuts, for every method.

A cut earns the probability of a boundary exactly there, and the probability of one in each window of half a segment
that it falls in, as Pk and WindowDiff count them. A window pays once, so doubt spread over neighbouring gaps gives
one cut, at its centre of mass, rather than none or several.

With ``near_misses``, most of what a cut earns at its own gap is earned for a boundary within three gaps instead. That
suits the bundled network on real documents, where readers disagree by a sentence or two.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._decoding.paths import Lattice, NoPathError
from fhmm._kernels import decoder

EXACT_WEIGHT = 0.4  # the rest goes to the windows
CUT_COST = 0.36
_NEAR_EXACT_WEIGHT, _NEAR_WEIGHT, _NEAR_CUT_COST = 0.1, 0.25, 0.39
_NEARNESS = np.array([0.4, 0.8, 1, 1, 1, 0.8, 0.4])
# Where boundaries are likely but none can be placed with confidence, still make this share of the expected cuts.
LEAST_SHARE = 0.6
# Orders the gaps whose probabilities are all but zero, for the cuts that a count or a size limit forces.
_TIE_BREAK = 1e-4
_FLOOR = 1e-12


class Allowed(NamedTuple):
    """The places where a size limit lets a text be cut. Node 0 is the start, and node ``c + 1`` is place ``c``."""

    gaps: NDArray[np.int64]  # (n_places,) the scored gap at each place, or else the last one before it (-1: none)
    penalties: NDArray[np.float64]  # (n_places,) at most 0 at a scored gap; elsewhere more than a cut can earn
    earliest: NDArray[np.int64]  # (n_places + 2,) the first node that may precede each node; never descends
    latest: NDArray[np.int64]  # (n_places + 2,) the last such node; never descends
    merges: bool = False  # a least size joins topics, so the expected number of cuts is no guide


def decode(
    probabilities: NDArray[np.float64],
    *,
    n_segments: int | None = None,
    granularity: float = 1.0,
    allowed: Allowed | None = None,
    near_misses: bool = False,
) -> NDArray[np.int64]:
    """Return the gaps to cut at or, with ``allowed``, its places. Raise NoPathError if it allows no such cutting."""
    if allowed is None and n_segments is not None:
        n_segments = min(n_segments, len(probabilities) + 1)
    probabilities = np.minimum(np.maximum(probabilities, _FLOOR, dtype=np.float64), 1 - _FLOOR)
    if n_segments is not None:
        return _lattice(rescaled(probabilities, n_segments - 1), allowed, near_misses).best_with(n_segments)[1:-1] - 1
    if granularity != 1:
        probabilities = rescaled(probabilities, granularity * probabilities.sum())
    lattice = _lattice(probabilities, allowed, near_misses)
    path = lattice.best(_NEAR_CUT_COST if near_misses else CUT_COST)
    fewest = 1 + int(LEAST_SHARE * probabilities.sum() + 0.25)
    if len(path) - 1 < fewest and not (allowed and allowed.merges):
        try:
            path = lattice.best_with(fewest)
        except NoPathError as error:  # min_size leaves no room for so many
            path = lattice.best_with(error.possible or 1)
    return path[1:-1] - 1


def rescaled(probabilities: NDArray[np.float64], n_cuts: float) -> NDArray[np.float64]:
    """Multiply every gap's odds by one factor, so that about ``n_cuts`` boundaries are expected."""
    n_cuts = min(n_cuts, len(probabilities) - 0.25)
    if n_cuts <= _FLOOR:
        return probabilities if n_cuts <= 0 else np.full_like(probabilities, _FLOOR)
    odds = probabilities / (1 - probabilities)
    low, high, shift = -60.0, 60.0, 0.0
    for _ in range(20):
        shifted = 1 - 1 / (1 + odds * math.exp(shift))
        excess = shifted.sum() - n_cuts
        if abs(excess) <= 0.01 * n_cuts:
            break
        low, high = (low, shift) if excess > 0 else (shift, high)
        shift = (low + high) / 2
    return shifted.clip(_FLOOR, 1 - _FLOOR)


def _lattice(probabilities: NDArray[np.float64], allowed: Allowed | None, near_misses: bool) -> Lattice:
    n_gaps = len(probabilities)
    exact_weight, near_weight = (_NEAR_EXACT_WEIGHT, _NEAR_WEIGHT) if near_misses else (EXACT_WEIGHT, 0)
    width = max(1, round((n_gaps + 1) / (float(probabilities.sum()) + 1) / 2))
    reward, left, right = values = np.empty((3, n_gaps + 2))
    decoder.fill_lattice(probabilities, _NEARNESS, exact_weight, near_weight, _TIE_BREAK, width, values)
    if allowed is None:
        return Lattice(reward, left, right, np.zeros(n_gaps + 2, np.int64), np.arange(-1, n_gaps + 1, dtype=np.int64))
    nodes = np.concatenate([[0], allowed.gaps + 1, [n_gaps + 1]])
    reward = reward[nodes]
    reward[1:-1] = np.where(allowed.penalties > 0, 0, reward[1:-1]) - allowed.penalties
    return Lattice(reward, left[nodes], right[nodes], allowed.earliest, allowed.latest)
