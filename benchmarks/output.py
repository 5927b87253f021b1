"""Keywords, size limits and output formats."""

import numpy as np

import fhmm
from benchmarks import data
from fhmm._labelling.keywords import keywords
from fhmm._reading.prepare import read
from fhmm._reading.word_cache import WordCache
from fhmm._text.analyzer import Analyzer

N_WORDS = [2_000] if data.SMALL else [2_000, 100_000]


def count_words(text):
    return len(text.split())


class Keywords:
    params = (N_WORDS,)
    param_names = ("n_words",)

    def setup(self, n_words):
        self.reading = read(fhmm.Document(data.long_text(n_words)), WordCache(Analyzer()))
        self.starts = np.arange(0, len(self.reading.terms), 200)
        self.rarity = np.ones(len(self.reading.stems), np.float32)

    def time_keywords(self, n_words):
        keywords(self.reading, self.starts, self.rarity)


class Output:
    params = (N_WORDS,)
    param_names = ("n_words",)

    def setup(self, n_words):
        self.result = fhmm.segment(data.long_text(n_words))

    def time_chunks_by_characters(self, n_words):
        fhmm.segment(self.result.text, max_size=1000)

    def time_chunks_by_tokens(self, n_words):
        fhmm.segment(self.result.text, max_size=200, overlap=20, length=count_words)

    def time_page(self, n_words):
        self.result.to_html()
