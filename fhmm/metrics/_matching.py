"""Scores that pair each proposed boundary with at most one true one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fhmm._checks import whole_number
from fhmm.metrics._lengths import Positions, boundary_positions, words_before_units


@dataclass(frozen=True, kw_only=True)
class BoundaryScores:
    """Counts of boundaries, and the scores that follow from them. Add the counts to pool several texts.

    Where neither segmentation has a boundary, all three scores are 1. Where only one has none, they are 0.
    """

    #: Proposed boundaries that were paired with a true one.
    n_matched: int
    #: Boundaries in the hypothesis.
    n_found: int
    #: Boundaries in the reference.
    n_true: int

    @property
    def precision(self) -> float:
        """The share of the proposed boundaries that are true."""
        return self.n_matched / self.n_found if self.n_found else float(self.n_true == 0)

    @property
    def recall(self) -> float:
        """The share of the true boundaries that were proposed."""
        return self.n_matched / self.n_true if self.n_true else float(self.n_found == 0)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.n_matched / (self.n_found + self.n_true) if self.n_found or self.n_true else 1.0


def precision_recall_f1(reference: Iterable[int], hypothesis: Iterable[int], *, tolerance: int = 0) -> BoundaryScores:
    """Return the precision, recall and F1 of the boundaries. The ends of the text are not boundaries.

    Parameters
    ----------
    reference, hypothesis : sequence of int
        The lengths of the true segments and of the proposed ones. They must have the same total.
    tolerance : int, default 0
        How many units a boundary may be off and still count in full. As many pairs are made as can be, with no
        boundary in two of them.

    Returns
    -------
    BoundaryScores

    Examples
    --------
    >>> precision_recall_f1([5, 7, 4], [6, 6, 4]).f1
    0.5
    >>> precision_recall_f1([5, 7, 4], [6, 6, 4], tolerance=1).f1
    1.0
    """
    true, found, n_units = boundary_positions(reference, hypothesis)
    return _most_pairs(true, found, min(whole_number("tolerance", tolerance, minimum=0), n_units))


def near_f1(
    reference: Iterable[int], hypothesis: Iterable[int], units: Iterable[str], *, tolerance: int = 50
) -> BoundaryScores:
    """Return the precision, recall and F1 of the boundaries, where a boundary may be off by some words.

    Unlike Pk, it gives nothing for marking no boundary. Unlike a tolerance in sentences, it is as strict for short
    sentences as for long ones.

    Parameters
    ----------
    reference, hypothesis : sequence of int
        The lengths of the true segments and of the proposed ones, in units.
    units : sequence of str
        The text of each unit, usually a sentence. Words are split at white space.
    tolerance : int, default 50
        The most words that may lie between two paired boundaries; 50 are about 20 seconds of speech. As many pairs
        are made as can be, with no boundary in two of them.

    Returns
    -------
    BoundaryScores
        Its ``f1`` is the near F1. For a set of texts, add the counts of those that have a true boundary.

    Examples
    --------
    >>> sentences = ["word " * 30] * 10
    >>> near_f1([5, 5], [6, 4], sentences).f1, near_f1([5, 5], [7, 3], sentences).f1
    (1.0, 0.0)
    """
    true, found, n_units = boundary_positions(reference, hypothesis)
    words_before = words_before_units(units, n_units)
    tolerance = min(whole_number("tolerance", tolerance, minimum=0), int(words_before[-1]))
    return _most_pairs(words_before[true], words_before[found], tolerance)


def _most_pairs(true: Positions, found: Positions, tolerance: int) -> BoundaryScores:
    firsts = found.searchsorted(true - tolerance, side="left")
    stops = found.searchsorted(true + tolerance, side="right")
    in_reach = firsts < stops
    # All ranges are equally wide, so giving each the earliest free boundary makes the most pairs.
    n_matched = earliest_free = 0
    for first, stop in zip(firsts[in_reach].tolist(), stops[in_reach].tolist(), strict=True):
        if earliest_free < stop:
            earliest_free = max(earliest_free, first) + 1
            n_matched += 1
    return BoundaryScores(n_matched=n_matched, n_found=len(found), n_true=len(true))


def boundary_similarity(reference: Iterable[int], hypothesis: Iterable[int], *, tolerance: int = 1) -> float:
    """Return boundary similarity (Fournier 2013), from 0 for nothing in common to 1 for the same boundaries.

    An exact pair of boundaries scores 1, a pair ``d`` units apart scores ``1 - d / (tolerance + 1)``, and a boundary
    with no partner scores 0. The result is the mean. The closest pairs are made first.

    Parameters
    ----------
    reference, hypothesis : sequence of int
        The lengths of the segments. They must have the same total; their order does not matter.
    tolerance : int, default 1
        The most units that a near miss may be off. segeval's ``n_t`` is ``tolerance + 1``.

    Returns
    -------
    float
        1 if neither segmentation has a boundary.

    Examples
    --------
    >>> boundary_similarity([5, 7, 4], [6, 6, 4])
    0.75
    """
    true, found, _ = boundary_positions(reference, hypothesis)
    tolerance = whole_number("tolerance", tolerance, minimum=0)
    if len(true) == len(found) == 0:
        return 1.0
    n_pairs, total_distance = _closest_pairs(true, found, tolerance)
    return (n_pairs - total_distance / (tolerance + 1)) / (len(true) + len(found) - n_pairs)


def _closest_pairs(true: Positions, found: Positions, tolerance: int) -> tuple[int, int]:
    """Pair boundaries by rising distance, from the left among equals. Return the pairs and their summed distance."""
    positions = np.concatenate([true, found])
    order = positions.argsort(kind="stable")
    positions, is_true = positions[order], order < len(true)
    n_pairs = total_distance = 0
    while True:
        # The closest unpaired boundaries of opposite sides are always neighbours.
        distances, opposite = np.diff(positions), is_true[1:] != is_true[:-1]
        if not opposite.any() or (distance := int(distances[opposite].min())) > tolerance:
            return n_pairs, total_distance
        lefts = np.flatnonzero(opposite & (distances == distance))
        # Along a run of candidates each shares a boundary with the next, so every other one is taken.
        run_starts = np.maximum.accumulate(np.where(np.diff(lefts, prepend=-2) > 1, lefts, 0))
        lefts = lefts[(lefts - run_starts) % 2 == 0]
        n_pairs += len(lefts)
        total_distance += distance * len(lefts)
        paired = np.concatenate([lefts, lefts + 1])
        positions, is_true = np.delete(positions, paired), np.delete(is_true, paired)
