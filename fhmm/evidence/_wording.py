"""Clue: how the sentences on either side of a gap are worded, as learned from labelled text."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._kernels import similarity
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, spellings_of
from fhmm._word_models.lexicon import MAX_DIMENSIONS
from fhmm.evidence._base import Evidence

# A word's places in a unit that have weights of their own: first, second, third and last.
N_PLACES = 4


class Wording(Evidence):
    """A short vector for each unit, summed from its words and from the common words at its edges.

    ``words`` are folded, commonest first. ``anywhere`` is (len(words), n) and ``placed`` (4, n_common, n), both in
    steps of ``step``. ``openings`` (len(words) + 1, 3) holds the log-odds of a sentence starting just after a word,
    at it, and just before it; its last row is for all other words.
    """

    name = "wording"

    def __init__(
        self,
        words: Sequence[str],
        anywhere: NDArray[np.int8],
        placed: NDArray[np.int8],
        step: float,
        openings: NDArray[np.float32],
    ) -> None:
        self.words, self.step, self.openings = list(words), step, openings
        self.anywhere, self.placed = np.ascontiguousarray(anywhere), np.ascontiguousarray(placed)
        self.feature_names = [f"{side} {index}" for side in ("before", "after") for index in range(anywhere.shape[1])]
        self._rows = WordTable(self.words)

    def rows(self, reading: Reading) -> NDArray[np.int32]:
        """Return the row of each spelling, or -1."""
        if reading.language != "en":
            return np.full(len(reading.folded), -1, np.int32)
        return self._rows.look_up(spellings_of(reading).keys)

    def features(self, reading: Reading) -> NDArray[np.float32]:
        if len(reading.gaps) == 0:
            return np.zeros((0, len(self.feature_names)), np.float32)
        units = np.zeros((len(reading.gaps) + 1, self.anywhere.shape[1]), np.float32)
        rows = self.rows(reading).take(reading.forms)
        similarity.word_units(self.anywhere, self.placed, rows, reading.edges, self.step, units)
        return np.concatenate([units[:-1], units[1:]], axis=1)

    def sentence_openings(self, reading: Reading) -> NDArray[np.float32]:
        """Return how well a sentence could start at each word, for text without punctuation."""
        rows = self.rows(reading)[reading.forms]
        scores = self.openings[rows, 1]
        scores[1:] += self.openings[rows[:-1], 0]
        scores[:-1] += self.openings[rows[1:], 2]
        return scores

    def get_state(self) -> State:
        return {name: getattr(self, name) for name in ("words", "anywhere", "placed", "step", "openings")}

    @classmethod
    def from_state(cls, state: State) -> Self:
        words = stored_strings(state, "words")
        anywhere = stored_array(state, "anywhere", np.int8, (len(words), None))
        placed = stored_array(state, "placed", np.int8, (N_PLACES, None, anywhere.shape[1]))
        openings = stored_array(state, "openings", np.float32, (len(words) + 1, 3))
        if not (0 < anywhere.shape[1] <= MAX_DIMENSIONS and 0 <= state["step"] <= 1 and abs(openings).max() < 1e6):
            raise ValueError("the wording table is empty or out of range")
        return cls(words, anywhere, placed, state["step"], openings)
