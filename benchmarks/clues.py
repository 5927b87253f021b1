"""Reynar's clues, each of which is a kernel or two under a few lines of Python."""

from dataclasses import replace

import numpy as np

import fhmm
from benchmarks import data
from fhmm._maxent.logistic import fit_binary
from fhmm._segmenter import storage
from fhmm._segmenter.word_lists import WordLists
from fhmm.evidence import Cues
from fhmm.evidence._entities import Entities
from fhmm.evidence._word_frequency import WordFrequency

CLUES = ["word-frequency", "cues", "bigrams", "entities", "synonyms", "first-uses", "pronouns"]
SIZES = [2_000] if data.SMALL else [2_000, 20_000]


class Features:
    """Each call gets a fresh reading, so "cues" and "entities" both pay for tagging, which in use they share."""

    params = (CLUES, SIZES)
    param_names = ("clue", "words")

    def setup(self, name: str, n_words: int) -> None:
        model, (tagger, synonyms) = storage.bundled(), WordLists.bundled()
        self.clue = {
            **{clue.name: clue for clue in model.required_maxent().clues},
            "cues": Cues()._with_tagger(tagger),
            "entities": Entities(tagger),
            "synonyms": synonyms,
        }[name]
        self.reading = model.read(fhmm.Document(data.long_text(n_words)))
        self.clue.features(self.reading)  # the first call builds the clue's tables

    def time_features(self, name: str, n_words: int) -> None:
        self.clue.features(self.reading._with())


class SlidingWindow:
    """With a gap at every word, the time should not depend on the window."""

    params = ([230] if data.SMALL else [23, 230, 2_300],)
    param_names = ("window",)

    def setup(self, window: int) -> None:
        reading = storage.bundled().read(fhmm.Document(data.long_text(SIZES[-1])))
        self.reading = replace(reading, gaps=np.arange(1, len(reading.forms)))
        self.clue = WordFrequency(window=window)

    def time_probabilities(self, window: int) -> None:
        self.clue.probabilities(self.reading)


class Training:
    def setup(self) -> None:
        random = np.random.default_rng(0)
        self.reading = storage.bundled().read(fhmm.Document(data.long_text(10 * SIZES[-1])))
        self.labels = random.random(len(self.reading.gaps)) < 0.1
        self.features = random.normal(size=(len(self.labels), 100)).astype(np.float32)
        fit_binary(self.features[:2], [0, 1])  # the first call imports scipy

    def time_induce_cues(self) -> None:
        Cues().fit([(self.reading, self.labels)])

    def time_logistic_regression(self) -> None:
        fit_binary(self.features, self.labels)
