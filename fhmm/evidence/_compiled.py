"""Clues whose arithmetic is in the ``clues`` kernel, and gathering the features of several clues at once."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import clues as kernel
from fhmm._kernels import units
from fhmm._reading.reading import Reading
from fhmm.evidence._base import Evidence

# The windows between which cosines are taken: the content words before and after the gap, rounded up to whole units.
# So 0 is the one unit next to it.
WINDOW_SIZES = np.array([(0, 0), (12, 12), (30, 30), (80, 80), (200, 200), (500, 500), (80, 0), (0, 80)], np.int64)
WINDOW_NAMES = tuple(f"{before}|{after}" for before, after in WINDOW_SIZES)
# The windows within which repeats are counted, in words with the stop words: a few sentences, and Reynar's region.
REPEAT_WINDOWS = np.array([60, 230], np.int64)
REPEAT_NAMES = tuple(f"shared within {window} words" for window in REPEAT_WINDOWS)


class CompiledClue(Evidence):
    """It only looks up what the kernel needs. All such clues then run in one call, while other threads use Python."""

    @abstractmethod
    def task(self, reading: Reading) -> kernel.Task | None:
        """Return the kernel's work for a reading with at least one gap, or ``None`` if every feature is 0."""

    def features(self, reading: Reading) -> NDArray[np.float32]:
        return gather([self], reading)


def text_of(reading: Reading) -> kernel.Text:
    """Return a reading with at least one gap as the kernel takes it."""
    windows = np.empty((len(WINDOW_SIZES), 2, len(reading.gaps)), np.int64)
    units.find_windows(reading.content.starts, WINDOW_SIZES, windows)
    return kernel.Text(reading, windows)


def gather(clues: Sequence[Evidence], reading: Reading) -> NDArray[np.float32]:
    """Return (n_gaps, n_features): the clues' features side by side."""
    out = np.zeros((len(reading.gaps), sum([len(clue.feature_names) for clue in clues])), np.float32)
    if len(out) == 0:
        return out
    tasks, end = [], 0
    for clue in clues:
        first, end = end, end + len(clue.feature_names)
        if not isinstance(clue, CompiledClue):
            features, wanted = np.asarray(clue.features(reading)), (len(out), end - first)
            if features.shape != wanted:
                raise ValueError(f"The clue {clue.name!r} gave features of shape {features.shape}, not {wanted}.")
            out[:, first:end] = features
        elif task := clue.task(reading):
            tasks.append((task, first, end))
    if not kernel.fill(text_of(reading), tasks, out):
        names = [clue.name for clue in clues for _ in clue.feature_names]
        raise ValueError(f"The clue {names[np.isfinite(out).all(0).argmin()]!r} gave a value that is not finite.")
    return out
