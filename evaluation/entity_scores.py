"""How well predicted tags match labelled names."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._reading.reading import Reading
from fhmm._word_models.tagger import STATION, TAGS
from training.entity_data import Labelled


class TagScores(NamedTuple):
    """Accuracy is by word. The others are by name, which is right only with its exact extent and class."""

    accuracy: float
    precision: float
    recall: float
    f1: float


def score_tags(examples: Iterable[Labelled], tag: Callable[[Reading], NDArray[np.uint8]]) -> TagScores:
    """Pool the scores over the passages. The data labels stations as companies."""
    n_words = n_right = n_true = n_found = n_matched = 0
    for reading, tags, names in examples:
        guessed = tag(reading)
        guessed = np.where(guessed == STATION, TAGS.index("company"), guessed)
        true, found = _runs(tags, names), _runs(guessed, (reading.gap_kinds > 0).cumsum())
        n_words += len(tags)
        n_right += int((guessed == tags).sum())
        n_true, n_found, n_matched = n_true + len(true), n_found + len(found), n_matched + len(true & found)
    return TagScores(
        n_right / n_words, n_matched / max(n_found, 1), n_matched / n_true, 2 * n_matched / (n_true + n_found)
    )


def _runs(tags: NDArray[np.int64], groups: NDArray[np.int64]) -> set[tuple[int, int, int]]:
    """Return the start, the end and the tag of each run of name words within one group."""
    runs, start = set(), 0
    for (tag, _), run in groupby(zip(tags.tolist(), groups.tolist(), strict=True)):
        end = start + len(list(run))
        if tag:
            runs.add((start, end, tag))
        start = end
    return runs
