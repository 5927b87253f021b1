"""Looking up all the words of a text at once.

A large ``dict`` misses the processor's cache three times for each word. These tables are flat, and know a word by
its fingerprint alone, so about one look-up in a billion finds a word that is not there.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._kernels import phrases
from fhmm._reading.reading import Reading


class Described(NamedTuple):
    """What the characters of a reading's distinct words say."""

    keys: NDArray[np.uint64]  # (n_spellings,) fingerprints of the folded words
    bare_keys: NDArray[np.uint64]  # the same without a possessive 's
    traits: NDArray[np.int32]  # (4, n_spellings) the shape, and three hashes of the word's ends


def spellings_of(reading: Reading) -> Described:
    """Describe the reading's spellings, once for all clues."""
    return reading.cached(_describe)


def _describe(reading: Reading) -> Described:
    keys = np.empty((2, len(reading.folded)), dtype=np.uint64)
    traits = np.empty((4, len(reading.folded)), dtype=np.int32)
    phrases.describe(reading.spellings, reading.folded, keys, traits)
    return Described(keys[0], keys[1], traits)


def folded_keys(reading: Reading) -> NDArray[np.uint64]:
    """Return the fingerprints of the reading's folded words. Ask through ``reading.cached``."""
    return fingerprints(reading.folded)


def stem_keys(reading: Reading) -> NDArray[np.uint64]:
    """Return the fingerprints of the reading's stems. Ask through ``reading.cached``."""
    return fingerprints(reading.stems)


def fingerprints(words: list[str] | list[str | None]) -> NDArray[np.uint64]:
    """Return the keys under which tables know these words."""
    keys = np.empty(len(words), dtype=np.uint64)
    phrases.fingerprint(words, keys)
    return keys


class WordTable:
    """Gives each word a number that is not negative: by default, its place in the list."""

    def __init__(self, words: list[str], values: ArrayLike | None = None) -> None:
        numbers = np.empty(len(words), dtype=np.int32)
        numbers[:] = np.arange(len(words)) if values is None else values
        # A small table is kept nearly empty, so that most searches end at the first slot.
        self._slots = np.zeros(1 << max(len(words) * 3 // 2, min(len(words) * 16, 2047)).bit_length(), dtype=np.uint64)
        phrases.store(fingerprints(words), numbers, self._slots)

    def look_up(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Return the number for each key, or -1."""
        values = np.empty(len(keys), dtype=np.int32)
        phrases.look_up(self._slots, keys, values)
        return values

    def find(self, words: list[str]) -> NDArray[np.int32]:
        """Return the number for each word, or -1."""
        return self.look_up(fingerprints(words))
