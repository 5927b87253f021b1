"""A maximum-entropy tagger of English names, which also reads text without case or punctuation.

A word's tag depends on itself and two words to each side. Each of them contributes its identity, and its class
(honorific, usually capitalised, known place...) together with its shape; the word itself adds its two ends.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._kernels import phrases
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, spellings_of

TAGS = ("none", "person", "place", "company", "station")
STATION = TAGS.index("station")
# These agree with the kernel. Stations are found by pattern, so the model has one tag fewer.
N_LEARNED, N_SLOTS, N_BUCKETS = 4, 6, 4096
LOWER, CAPITALISED, CAPITALS, NUMBER, INITIAL, CALL_SIGN, CASELESS = range(7)
N_SHAPES = 7
UNLISTED, NETWORK = 0, 1  # the word classes that mean something outside training
WEIGHT_STEP = 1 / 12
NETWORKS = ("abc", "bbc", "cbc", "cbs", "cnbc", "cnn", "espn", "itn", "itv", "msnbc", "nbc", "npr", "pbs", "pri", "voa")


@dataclass(frozen=True, eq=False)
class Tagger:
    """Weights are whole multiples of ``WEIGHT_STEP``, which keeps the file small and the sums exact."""

    words: list[str]  # the lexicon, folded; the first ones have weights of their own
    word_classes: NDArray[np.uint8]  # (len(words),)
    word_weights: NDArray[np.int8]  # (n_own + 1, N_SLOTS, N_LEARNED); the last row serves all other words
    class_weights: NDArray[np.int8]  # (n_classes, N_SHAPES, N_SLOTS, N_LEARNED)
    affix_weights: NDArray[np.int8]  # (N_BUCKETS, N_LEARNED)

    def tag(self, reading: Reading) -> NDArray[np.uint8]:
        """Return ``(n_words,)`` indexes into ``TAGS``. Clues that ask about the same reading share the work."""
        return reading.cached(self._tag)

    def _tag(self, reading: Reading) -> NDArray[np.uint8]:
        spellings = spellings_of(reading)
        entries = self._entries.look_up(spellings.bare_keys)
        row = N_SLOTS * N_LEARNED
        by_word, by_class = self.word_weights.reshape(-1, row), self.class_weights.reshape(-1, row)
        votes = np.zeros((len(entries), row + 1), dtype=np.int16)
        phrases.sum_votes(entries, spellings.traits, by_word, by_class, self.affix_weights, votes)
        tags = np.empty(len(reading.forms), dtype=np.uint8)
        phrases.tag(votes, reading.forms, reading.gap_kinds, tags)
        return tags

    @cached_property
    def _entries(self) -> WordTable:
        rows = np.minimum(np.arange(len(self.words)), len(self.word_weights) - 1)
        return WordTable(self.words, 256 * rows + self.word_classes)

    def _state(self) -> State:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        words = stored_strings(state, "words")
        tagger = cls(
            words,
            stored_array(state, "word_classes", np.uint8, (len(words),)),
            stored_array(state, "word_weights", np.int8, (None, N_SLOTS, N_LEARNED)),
            stored_array(state, "class_weights", np.int8, (None, N_SHAPES, N_SLOTS, N_LEARNED)),
            stored_array(state, "affix_weights", np.int8, (N_BUCKETS, N_LEARNED)),
        )
        if not 0 < len(tagger.word_weights) <= len(words) + 1 < 2**23:
            raise ValueError("the tagger's weights do not match its words")
        if tagger.word_classes.max(initial=0) >= len(tagger.class_weights):
            raise ValueError("the tagger has a word class without weights")
        return tagger
