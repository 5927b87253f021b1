"""How many segments a text should have, judged from the network's view of the whole of it."""

import math
from operator import mul
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array
from fhmm._maxent.context import Matrix, Outputs

N_TOTALS = 4
_FEWEST_CUTS = 0.01
_WORDS_FOR_A_CUT = 350  # in speech, at least: a short clip is not cut into as many chapters as a whole show
_LARGEST_WEIGHT = 1e6


def summary(outputs: Outputs, n_words: int) -> NDArray[np.float64]:
    """Return the gaps' mean state; the log of the segments expected; how sure their cuts are; and two log lengths."""
    sureness, n_units = outputs.squares / (outputs.n_cuts + 1e-9), len(outputs.state) + 1
    totals = math.log1p(outputs.n_cuts), sureness, math.log(n_words), math.log(n_units)
    return np.concatenate([outputs.mean_state, totals])


class Counter(NamedTuple):
    """One hidden layer tells lectures, conversations and meetings from other text, and estimates the latter's count.

    People divide speech into a usual number of chapters for its kind and length, however clear its turns are.
    """

    hidden: Matrix  # (width + N_TOTALS + 1, n_hidden); the last row is the bias
    output: Matrix  # (n_hidden + 1, n_kinds + 2): the scores of other text and of each kind; a correction of the count
    chapters: Matrix  # (n_kinds, 2): the chapters in 10,000 words, and the power of the length with which they grow

    def n_cuts(self, summary: NDArray[np.float64]) -> float:
        """Return the number of cuts to aim for, which need not be whole."""
        hidden = np.maximum(summary.dot(self.hidden[:-1]) + self.hidden[-1], 0)
        *scores, correction = (hidden.dot(self.output[:-1]) + self.output[-1]).tolist()
        log_expected, _, log_words, log_units = summary[-N_TOTALS:].tolist()
        most = math.log1p(math.exp(log_words) / _WORDS_FOR_A_CUT)
        estimates = [log_expected + correction]
        for chapters, power in self.chapters.tolist():
            estimates.append(min(math.log(chapters) + power * (log_words - math.log(10_000)), most))
        odds = [math.exp(score - max(scores)) for score in scores]
        log_segments = sum(map(mul, odds, estimates)) / sum(odds)
        return max(math.expm1(min(log_segments, log_units)), _FEWEST_CUTS)

    @classmethod
    def _from_state(cls, state: State, width: int) -> Self:
        hidden = stored_array(state, "hidden", np.float32, (width + N_TOTALS + 1, None))
        chapters = stored_array(state, "chapters", np.float32, (None, 2))
        output = stored_array(state, "output", np.float32, (hidden.shape[1] + 1, len(chapters) + 2))
        if (chapters <= 0).any() or max(abs(hidden).max(initial=0), abs(output).max()) > _LARGEST_WEIGHT:
            raise ValueError("the weights that count segments are out of range")
        return cls(hidden, output, chapters)
