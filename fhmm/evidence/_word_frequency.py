"""Reynar's word-frequency test: were the words after a gap drawn independently of those before it?"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import stored_array
from fhmm._checks import real_number, whole_number
from fhmm._kernels import windows
from fhmm._maxent.logistic import sigmoid
from fhmm._reading.reading import Reading
from fhmm._word_models.katz import UNKNOWN_TRIPLE, log_ratios
from fhmm.evidence._base import Evidence

DEFAULT_WINDOW = 230
# As shares of the window: a peak is the highest gap this far to each side, and this far from the ends of the text.
_PEAK_RADIUS, _MARGIN = 0.35, 0.25
# The log-odds that a peak is a boundary, fitted on the training split of the Reuters stream with well-matched,
# foreign and absent word models. A word model that suits the text badly lowers the ratio at every gap, so most of
# the weight is on the rise above the text's own level, and a very low level counts for no more than _LOWEST_LEVEL.
_RISE_WEIGHT, _LEVEL_WEIGHT, _BALANCE_WEIGHT, _INTERCEPT = 22.0, 9.0, 4.8, -0.5
_LOWEST_LEVEL = -0.22
# The most probability that a gap gets if it is not a peak. It orders the further cuts that a given count may need.
_SLOPE_SHARE = 0.1


class _Profile(NamedTuple):
    per_word: NDArray[np.float64]  # the log-ratio for each content word of a window
    rise: NDArray[np.float64]  # the same, less its mean over the text
    isolation: NDArray[np.float64]  # the distance to a higher gap, as a share of the radius: 1 at a peak
    log_odds: NDArray[np.float64]  # of a boundary, were the gap a peak


class WordFrequency(Evidence):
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
        profile = self._profile(reading, self.window if window is None else whole_number("window", window))
        share = np.where(profile.isolation == 1, 1.0, _SLOPE_SHARE * profile.isolation)
        return sigmoid(profile.log_odds - threshold) * share

    def features(self, reading: Reading) -> NDArray[np.float32]:
        profile = self._profile(reading, self.window)
        out = np.empty((len(reading.gaps), len(self.feature_names)), dtype=np.float32)
        out[:, 1] = peaks = profile.isolation == 1
        out[:, 0] = peaks & (profile.log_odds > 0)
        out[:, 2] = profile.per_word
        out[:, 3] = profile.rise
        return out

    def _profile(self, reading: Reading, window: int) -> _Profile:
        gaps, n_words, slid = reading.gaps, len(reading.terms), self._slide(reading, window)
        window = max(min(window, n_words), 1)
        rows, stack = np.empty((4, len(gaps))), np.empty(len(gaps), np.int64)
        level = windows.profile(slid, gaps, n_words, _MARGIN * window, _PEAK_RADIUS * window, stack, rows)
        per_word, rise, balance, isolation = rows
        # A window of a few words shares little with any other, which looks like a change of topic.
        log_odds = _RISE_WEIGHT * rise + _BALANCE_WEIGHT * balance
        log_odds += _LEVEL_WEIGHT * max(level, _LOWEST_LEVEL) + _INTERCEPT
        return _Profile(per_word, rise, isolation, log_odds)

    def _slide(self, reading: Reading, window: int) -> NDArray[np.float64]:
        """Return ``(3, n_gaps)``: log P_two - log P_one, and the content words in the left and right windows."""
        # Read as unsigned, a negative id is past the end too, and the last row serves unknown words.
        ratios = self._ratios.take(np.minimum(reading.vocabulary_ids.view(np.uint32), len(self._ratios) - 1), axis=0)
        out = np.empty((3, len(reading.gaps)))
        counts = np.zeros((len(ratios), 2), dtype=np.int32)
        windows.slide_ratio(reading.terms, ratios, reading.gaps, min(window, len(reading.terms)), counts, out)
        return out

    def get_state(self) -> dict[str, Any]:
        return {"triples": self._triples, "window": self.window}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(stored_array(state, "triples", np.float32, (None, 3)), window=state["window"])
