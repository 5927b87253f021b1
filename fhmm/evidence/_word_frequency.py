"""Reynar's word-frequency test: were the words after a gap drawn independently of those before it?"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import stored_array
from fhmm._checks import real_number, whole_number
from fhmm._kernels import clues
from fhmm._maxent.logistic import sigmoid
from fhmm._reading.reading import Reading
from fhmm._word_models.katz import UNKNOWN_TRIPLE, log_ratios
from fhmm.evidence._compiled import CompiledClue, text_of

DEFAULT_WINDOW = 230
# The most probability that a gap gets if it is not a peak. It orders the further cuts that a given count may need.
_SLOPE_SHARE = 0.1


class WordFrequency(CompiledClue):
    """Compares P_one, that the windows beside a gap share a topic, with P_two, that they do not.

    ``triples`` come from ``fit_katz``, in the order of the model's vocabulary. Without them every word is unknown.
    """

    name = "word-frequency"
    feature_names = ("verdict", "peak", "log-ratio a word", "log-ratio above the text's mean")

    def __init__(self, triples: NDArray[np.float32] | None = None, *, window: int = DEFAULT_WINDOW) -> None:
        self.window = whole_number("window", window)
        self._triples = np.array([UNKNOWN_TRIPLE], dtype=np.float32) if triples is None else triples
        if not len(self._triples):
            raise ValueError("the word-frequency model lacks the triple for unknown words")
        self._ratios = log_ratios(self._triples)

    def probabilities(self, reading: Reading, threshold: float = 0.0, window: int | None = None) -> NDArray[np.float64]:
        """Return ``(n_gaps,)`` probabilities of a boundary; only a peak of the log-ratio can pass one half.

        ``threshold`` is the log-odds that a peak must beat: a higher one gains precision and loses recall.
        ``window`` replaces the clue's own.
        """
        threshold = real_number("threshold", threshold)
        window = self.window if window is None else whole_number("window", window)
        *_, isolation, log_odds = self._profile(reading, window)
        return sigmoid(log_odds - threshold) * np.where(isolation == 1, 1.0, _SLOPE_SHARE * isolation)

    def task(self, reading: Reading) -> clues.Task:
        return clues.WordFrequency(self._ratios, min(self.window, len(reading.terms)))

    def _profile(self, reading: Reading, window: int) -> NDArray[np.float64]:
        """Return (5, n_gaps): the log-ratio, the same for a word, its rise, each gap's isolation, and its log-odds."""
        out = np.empty((len(reading.gaps), 5))
        if len(out):
            clues.WordFrequency(self._ratios, min(window, len(reading.terms))).profile(text_of(reading), out)
        return out.T

    def get_state(self) -> dict[str, Any]:
        return {"triples": self._triples, "window": self.window}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(stored_array(state, "triples", np.float32, (None, 3)), window=state["window"])
