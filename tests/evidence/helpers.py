"""Small texts, and the models that the clues rest on."""

import numpy as np

import fhmm
from fhmm._reading.prepare import read
from fhmm._reading.word_cache import WordCache
from fhmm._text.analyzer import Analyzer
from fhmm._word_models.lexicon import Lexicon

NOUNS = ["bread", "flour", "oven", "star", "comet", "orbit", "Paris", "1984"]
WORDS = [*NOUNS, "the", "of", "is", "The"]
ENGLISH = WordCache(Analyzer("en"))


def reading_in(text, layout=None):
    return read(fhmm.Document(text) if layout is None else fhmm.Document._with_layout(text, layout), ENGLISH)


def units_of(reading, values):
    """Split one value for each word at the gaps."""
    return np.split(np.asarray(values), reading.gaps)


def lexicon(n_dimensions=5):
    random = np.random.default_rng(0)
    vectors = random.integers(-127, 128, (5, n_dimensions), dtype=np.int8)
    return Lexicon("en", NOUNS[:5], np.array([1e-2, 1e-3, 1e-4, 1e-5, 1e-3], np.float32), vectors)
