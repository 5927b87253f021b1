"""The phrases that could be each segment's title, with what the networks need to rank them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import title_phrases, title_words, word_classes
from fhmm._labelling.title_model import TitleLexicon
from fhmm._labelling.word_classes import ALONE, N_CHOICES, UNFIT, WordClass
from fhmm._labelling.word_facts import facts_of
from fhmm._reading.reading import Reading

N_PHRASES = 12  # for each segment
_LOG_COUNT = 3  # a column of a phrase's features


class Tagged(NamedTuple):
    """A text's words, in the order in which the kernels take them."""

    terms: NDArray[np.int32]  # (n_words,) -1 for a word that no title may be about
    forms: NDArray[np.int32]
    facts: NDArray[np.uint8]  # (n_spellings, N_FACTS)
    joints: NDArray[np.uint8]  # (n_words + 1,)
    classes: NDArray[np.uint8]  # (n_words,)


class Words(NamedTuple):
    """The nouns and adjectives of each segment."""

    rows: NDArray[np.int32]  # (n_words,) each word's row of features, or -1
    features: NDArray[np.float32]

    def spread(self, words: NDArray[np.int64]) -> NDArray[np.float32]:
        """Return the share of the segments that use each of these words."""
        return self.features[self.rows[words], title_words.SPREAD]


class Phrases(NamedTuple):
    """Each segment's most promising phrases, a segment after the other."""

    found: NDArray[np.int64]  # (n_phrases, 5): segment, first word, end, number of terms, whether "the" goes first
    features: NDArray[np.float32]

    @property
    def counts(self) -> NDArray[np.float32]:
        """How often its segment has each phrase."""
        return np.exp(self.features[:, _LOG_COUNT]).round()


def joints_of(reading: Reading) -> NDArray[np.uint8]:
    """Return what joins each word to the one before, and then a stop. The reading must have a word."""
    joints = np.empty(len(reading.forms) + 1, np.uint8)
    word_classes.find_joints(reading.text, reading.spans, reading.gap_kinds, joints)
    return joints


def tag(reading: Reading, terms: NDArray[np.int32], lexicon: TitleLexicon, language: str) -> Tagged:
    """Find the parts of speech. ``terms`` are the reading's, less any that must stay out of titles."""
    facts, joints, classes = facts_of(reading, lexicon, language), joints_of(reading), np.empty(len(terms), np.uint8)
    scratch = np.empty((len(terms), N_CHOICES), np.uint8)
    word_classes.tag(reading.forms, facts, joints, lexicon.step_costs, scratch, classes)
    is_unfit = facts[:, UNFIT].take(reading.forms) > (classes == WordClass.NAME.value).view(np.uint8) + ALONE
    return Tagged(terms | -is_unfit.view(np.int8), reading.forms, facts, joints, classes)


def describe_words(text: Tagged, edges: NDArray[np.int64], n_terms: int) -> Words:
    """``edges`` is ``(n_segments + 1,)``, in words: from 0, never descending, to the number of words."""
    features = np.empty((np.count_nonzero(text.terms >= 0), title_words.N_FEATURES), np.float32)
    rows = np.empty(len(text.terms), np.int32)
    return Words(rows, features[: title_words.describe(*text, edges, n_terms, features, rows)])


def describe_phrases(
    text: Tagged, edges: NDArray[np.int64], words: Words, chances: NDArray[np.float32], *, is_tagged: bool
) -> Phrases:
    """``chances`` has a positive number for each row of ``words``. Without a lexicon, a text is not truly tagged."""
    room = int(np.minimum(2 * np.diff(edges), N_PHRASES).sum()) if len(chances) else 0
    found, features = np.empty((room, 5), np.int64), np.empty((room, title_phrases.N_FEATURES), np.float32)
    if room:
        room = title_phrases.describe(*text, edges, *words, chances, is_tagged, N_PHRASES, features, found)
    return Phrases(found[:room], features[:room])
