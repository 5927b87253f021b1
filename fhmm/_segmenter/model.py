"""Everything that a segmenter has learned, and the ways in which it scores gaps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from fhmm._corpus.vocabulary import Vocabulary
from fhmm._document import Document
from fhmm._errors import Option, OptionError
from fhmm._hmm.model import ForgetfulHMM
from fhmm._maxent.network import Scale
from fhmm._reading.body import body_of
from fhmm._reading.prepare import read
from fhmm._reading.reading import Reading
from fhmm._reading.stretches import stretches
from fhmm._reading.word_cache import WordCache
from fhmm._segmenter import topic_cohesion
from fhmm._segmenter.maxent import MaxEnt
from fhmm._text.analyzer import Analyzer
from fhmm._text.languages import language_code
from fhmm._text.layout import Layout
from fhmm._word_models.lexicon import Lexicon
from fhmm.evidence import _cohesion
from fhmm.evidence._topics import Topics
from fhmm.evidence._word_frequency import WordFrequency
from fhmm.evidence._wording import Wording

METHODS = ("maxent", "topic", "word-frequency", "cohesion", "topic-cohesion")
# With more of its words unknown than this, a text is taken for one in another language.
MOSTLY_UNKNOWN = 0.5
_MOST_LANGUAGES = 8  # whose words are remembered at once, at 4 MB or more for each


def as_foreign(reading: Reading) -> Reading:
    """Hide the text from every clue that knows a language, which leaves those that learn from the text itself."""
    return reading._with(language="und", vocabulary_ids=np.full_like(reading.vocabulary_ids, -1))


@dataclass(frozen=True, eq=False)
class Model:
    """Nothing that it has learned changes, so threads and segmenters may share one."""

    topics: Topics
    lexicon: Lexicon
    word_frequency: WordFrequency
    wording: Wording | None = None
    maxent: MaxEnt | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        assert self.topics.hmm.vocabulary_ is not None
        return self.topics.hmm.vocabulary_

    @property
    def language(self) -> str:
        return self.vocabulary._analyzer.language

    def with_hmm(self, hmm: ForgetfulHMM) -> "Model":
        """Return a plain Model, even of the bundled one, which pickles as its name."""
        topics = Topics(hmm, own_exits=self.topics.own_exits)
        return Model(topics, self.lexicon, self.word_frequency, self.wording, self.maxent)

    @property
    def sees_headings(self) -> bool:
        """Whether it scores a text with its headings, as a stored model that was trained so must go on doing."""
        return self.maxent is None or self.maxent.weighs_headings

    def required_maxent(self) -> MaxEnt:
        if self.maxent is None:
            raise OptionError(
                "This model was not trained for ",
                Option("method", "maxent"),
                ". Train it for that, or choose another method.",
            )
        return self.maxent

    def read(self, document: Document, language: str | None = None) -> Reading:
        """Return the document's words and gaps."""
        code = self.language if language is None else language_code(language)
        openings = None if self.wording is None else self.wording.sentence_openings
        keep_labels = not self.unread_labels(document._layout)
        # Only a model from a file of format version 1 has both traits. It has always read links' addresses as words.
        keep_markup = self.sees_headings and not self.topics.own_exits
        cache, finely = self.word_cache(code), not self.sees_headings
        return read(document, cache, openings, keep_labels=keep_labels, keep_markup=keep_markup, finely=finely)

    def unread_labels(self, layout: Layout) -> tuple[tuple[int, int], ...]:
        """Return the labels whose words a reading leaves out. Older models took speakers' names for stop words."""
        return () if self.sees_headings and not layout.cues else layout.labels

    def word_cache(self, language: str) -> WordCache:
        """Return what the model remembers of a language's words. Its vocabulary serves only its own language."""
        if (cache := self._word_caches.get(language)) is None:
            if len(self._word_caches) >= _MOST_LANGUAGES:
                self._word_caches.clear()
            own = language == self.language
            cache = WordCache(self.vocabulary._analyzer, self.vocabulary) if own else WordCache(Analyzer(language))
            self._word_caches[language] = cache
        return cache

    @cached_property
    def _word_caches(self) -> dict[str, WordCache]:
        return {}

    def part_to_score(self, reading: Reading, layout: Layout) -> tuple[Reading, NDArray[np.bool_]]:
        """Return the words that the model should see, and which of the reading's gaps lie among them."""
        return (reading, np.ones(len(reading.gaps), bool)) if self.sees_headings else body_of(reading, layout)

    def for_clues(self, reading: Reading) -> Reading:
        """Return the reading as the maximum-entropy model should see it."""
        is_foreign = reading.language == self.language and self.lexicon.entries(reading).unknown_share > MOSTLY_UNKNOWN
        return as_foreign(reading) if is_foreign else reading

    def probabilities(
        self,
        reading: Reading,
        method: str,
        threshold: float = 0.0,
        window: int | None = None,
        scale: Scale | None = None,
    ) -> NDArray[np.float64]:
        """Return the probability of a boundary at each gap. Word frequency takes two options, maxent a scale."""
        score: Callable[[Reading], NDArray[np.floating]]
        if method == "maxent":
            score, reading = partial(self.required_maxent().probabilities, scale=scale), self.for_clues(reading)
        elif method == "word-frequency":
            score = partial(self.word_frequency.probabilities, threshold=threshold, window=window)
        elif method == "topic-cohesion":
            score = partial(topic_cohesion.boundary_probabilities, self.topics)
        else:
            score = self.topics.probabilities if method == "topic" else _cohesion.boundary_probabilities
        if len(reading.gaps) == 0 or len(reading.content.terms) == 0:
            return np.zeros(len(reading.gaps))
        return np.concatenate([score(part)[answered] for part, answered in stretches(reading)], dtype=np.float64)
