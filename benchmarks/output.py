"""Keywords, titles, outlines, size limits and output formats."""

import numpy as np

import fhmm
from benchmarks import data
from fhmm._kernels import spelling_facts
from fhmm._labelling import candidates, speakers, title_model, word_facts
from fhmm._labelling.keywords import keywords
from fhmm._labelling.phrases import RankedPhrases
from fhmm._labelling.titles import titles
from fhmm._reading.prepare import read
from fhmm._reading.word_cache import WordCache
from fhmm._text.analyzer import Analyzer
from fhmm._text.layout import NO_LAYOUT

N_WORDS = [2_000] if data.SMALL else [2_000, 100_000]


def count_words(text):
    return len(text.split())


class Labels:
    params = (N_WORDS,)
    param_names = ("n_words",)

    def setup(self, n_words):
        self.reading = read(fhmm.Document(data.long_text(n_words)), WordCache(Analyzer()))
        self.starts = np.arange(0, len(self.reading.terms), 200)
        self.rarity = np.ones(len(self.reading.stems), np.float32)


class Keywords(Labels):
    def time_keywords(self, n_words):
        keywords(self.reading, self.starts, self.rarity)


class Titles(Labels):
    def setup(self, n_words):
        super().setup(n_words)
        self.model, self.edges = title_model.bundled(), np.append(self.starts, len(self.reading.terms))
        self.keywords = keywords(self.reading, self.starts, self.rarity)
        self.text = candidates.tag(self.reading, self.reading.terms, self.model.lexicon, "en")
        self.words = candidates.describe_words(self.text, self.edges, self.reading.content)
        self.chances = self.model.words(self.words.features).ravel()

    def time_describing_new_spellings(self, n_words):
        word_facts.describe(self.reading.spellings, self.model.lexicon, "en")

    def time_shapes_of_new_spellings(self, n_words):
        spelling_facts.find_shapes(self.reading.spellings, np.empty(len(self.reading.spellings), np.uint8))

    def time_tagging(self, n_words):
        candidates.tag(self.reading, self.reading.terms, self.model.lexicon, "en")

    def time_describing_words(self, n_words):
        candidates.describe_words(self.text, self.edges, self.reading.content)

    def time_describing_phrases(self, n_words):
        candidates.describe_phrases(self.text, self.edges, self.words, self.chances)

    def time_word_network(self, n_words):
        self.model.words(self.words.features)

    def time_ranking_phrases(self, n_words):
        RankedPhrases(self.reading, self.text, self.edges, self.model)

    def time_finding_speakers(self, n_words):
        speakers.speakers_spellings(self.reading, self.text, NO_LAYOUT, self.model.lexicon)

    def time_titles(self, n_words):
        titles(self.reading, NO_LAYOUT, np.append(0, self.reading.spans[self.starts[1:], 0]), self.keywords)


class Output:
    params = (N_WORDS,)
    param_names = ("n_words",)

    def setup(self, n_words):
        self.result = fhmm.segment(data.long_text(n_words))

    def time_chunks_by_characters(self, n_words):
        fhmm.segment(self.result.text, max_size=1000)

    def time_chunks_by_tokens(self, n_words):
        fhmm.segment(self.result.text, max_size=200, overlap=20, length=count_words)

    def time_outline(self, n_words):
        fhmm.outline(self.result.text)

    def time_page(self, n_words):
        self.result.to_html()
