"""Clue: how the sentences on either side of a gap are worded, as learned from labelled text."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, folded_keys
from fhmm._word_models.lexicon import MAX_DIMENSIONS
from fhmm.evidence._compiled import CompiledClue

# A word's places in a unit that have weights of their own: first, second, third and last.
N_PLACES = 4
_MOST_PAIRS, _MOST_PAIRED_WORDS = 30_000, 2000


class Wording(CompiledClue):
    """A short vector for each unit, summed from its words, the common words at its edges, and common pairs.

    ``words`` are folded, commonest first. ``anywhere`` is (len(words), n) and ``placed`` (4, n_common, n), both in
    steps of ``step``. ``openings`` (len(words) + 1, 3) holds the log-odds of a sentence starting just after a word,
    at it, and just before it; its last row is for all other words. ``pairs`` (n_pairs, 2) holds places in ``words``,
    and ``paired`` (n_pairs, n) their vectors; models of format version 1 have none.
    """

    name = "wording"

    def __init__(
        self,
        words: Sequence[str],
        anywhere: NDArray[np.int8],
        placed: NDArray[np.int8],
        step: float,
        openings: NDArray[np.float32],
        pairs: NDArray[np.int16] | None = None,
        paired: NDArray[np.int8] | None = None,
    ) -> None:
        self.words, self.step, self.openings = list(words), step, openings
        self.anywhere, self.placed = np.ascontiguousarray(anywhere), np.ascontiguousarray(placed)
        self.feature_names = [f"{side} {index}" for side in ("before", "after") for index in range(anywhere.shape[1])]
        self._rows = WordTable(self.words)
        self.pairs = np.zeros((0, 2), np.int16) if pairs is None else pairs
        self.paired = np.zeros((0, anywhere.shape[1]), np.int8) if paired is None else np.ascontiguousarray(paired)
        self.pair_rows = np.full((self.pairs.max(initial=0) + 1,) * 2, -1, np.int16)
        self.pair_rows[*self.pairs.T] = np.arange(len(self.pairs))

    def rows(self, reading: Reading) -> NDArray[np.int32]:
        """Return the row of each spelling, or -1."""
        keys = reading.cached(folded_keys)
        return self._rows.look_up(keys) if reading.language == "en" else np.full(len(keys), -1, np.int32)

    def task(self, reading: Reading) -> clues.Task:
        return clues.Wording(self.rows(reading), self.anywhere, self.placed, self.paired, self.pair_rows, self.step)

    def sentence_openings(self, reading: Reading) -> NDArray[np.float32]:
        """Return how well a sentence could start at each word, for text without punctuation."""
        rows = self.rows(reading)[reading.forms]
        scores = self.openings[rows, 1]
        scores[1:] += self.openings[rows[:-1], 0]
        scores[:-1] += self.openings[rows[1:], 2]
        return scores

    def get_state(self) -> State:
        names = ("words", "anywhere", "placed", "step", "openings", "pairs", "paired")
        return {name: getattr(self, name) for name in names}

    @classmethod
    def from_state(cls, state: State) -> Self:
        words = stored_strings(state, "words")
        anywhere = stored_array(state, "anywhere", np.int8, (len(words), None))
        placed = stored_array(state, "placed", np.int8, (N_PLACES, None, anywhere.shape[1]))
        openings = stored_array(state, "openings", np.float32, (len(words) + 1, 3))
        if not (0 < anywhere.shape[1] <= MAX_DIMENSIONS and 0 <= state["step"] <= 1 and abs(openings).max() < 1e6):
            raise ValueError("the wording table is empty or out of range")
        if "pairs" not in state:
            return cls(words, anywhere, placed, state["step"], openings)
        pairs = stored_array(state, "pairs", np.int16, (None, 2))
        if len(pairs) > _MOST_PAIRS or not ((pairs >= 0) & (pairs < _MOST_PAIRED_WORDS)).all():
            raise ValueError("the wording table has too many pairs, or pairs of rare words")
        paired = stored_array(state, "paired", np.int8, (len(pairs), anywhere.shape[1]))
        return cls(words, anywhere, placed, state["step"], openings, pairs, paired)
