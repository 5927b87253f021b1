"""A segmenter's cuts in documents whose true segments are known."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fhmm._parallel import map_in_order
from fhmm._progress import report
from fhmm._segmenter.segmenter import Segmenter
from fhmm.datasets import Gold


def method_cuts(
    segmenter: Segmenter, golds: Sequence[Gold], *, count_given: bool = False, n_jobs: int | None = None, **options: Any
) -> list[list[int]]:
    """Return the cuts in each document. ``options`` go to ``segment``."""

    def cuts_in(gold: Gold) -> list[int]:
        result = segmenter.segment(gold.document, n_segments=len(gold.lengths) if count_given else None, **options)
        return nearest_units(gold.unit_starts, [segment.start for segment in result[1:]])

    cuts = []
    for found in map_in_order(cuts_in, golds, n_jobs):
        cuts.append(found)
        report(f"Scoring {options.get('method') or 'the model'}", len(cuts), len(golds))
    return cuts


def nearest_units(unit_starts: Sequence[int], offsets: Sequence[int]) -> list[int]:
    """Move each offset to the nearest gap between units; offsets that meet at one gap make one cut."""
    gaps = np.array(unit_starts[1:])
    if len(gaps) == 0:
        return []
    midpoints = (gaps[:-1] + gaps[1:]) / 2
    return np.unique(1 + midpoints.searchsorted(offsets)).tolist()
