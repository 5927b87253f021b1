"""The phrases that could be each segment's title, with what the networks need to rank them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import title_phrases, title_ranker, title_words, word_classes
from fhmm._labelling.title_model import TitleLexicon
from fhmm._labelling.word_classes import N_CHOICES
from fhmm._labelling.word_facts import facts_of
from fhmm._reading.reading import Content, Reading

# The columns of a phrase that was found, as in ``_kernels/word_facts.pxd``. The first two are words.
FIRST, END, TAKES_THE, SEGMENT, N_TERMS, N_MENTIONS, N_WEAKNESSES, _N_COLUMNS = range(8)


class Tagged(NamedTuple):
    """A text's words, as the kernels take them."""

    terms: NDArray[np.int32]  # (n_words,) -1 for a word that no title may be about
    forms: NDArray[np.int32]
    facts: NDArray[np.uint8]  # (n_spellings, N_FACTS)
    joints: NDArray[np.uint8]  # (n_words + 1,)
    classes: NDArray[np.uint8]  # (n_words,)
    language: str  # only English has a lexicon, and so is truly tagged


class Words(NamedTuple):
    """The nouns and adjectives of each segment."""

    rows: NDArray[np.int32]  # (n_words,) each word's row of features, or -1
    features: NDArray[np.float32]


class Phrases(NamedTuple):
    """Each segment's most promising phrases, a segment after the other."""

    found: NDArray[np.int64]  # (n_phrases, _N_COLUMNS)
    features: NDArray[np.float32]


def joints_of(reading: Reading) -> NDArray[np.uint8]:
    """Return what joins each word to the one before, and then a stop. The reading must have a word."""
    joints = np.empty(len(reading.forms) + 1, np.uint8)
    word_classes.find_joints(reading.text, reading.spans, reading.gap_kinds, joints)
    return joints


def tag(reading: Reading, terms: NDArray[np.int32], lexicon: TitleLexicon, language: str) -> Tagged:
    """Find the parts of speech. ``terms`` are the reading's, less any that must stay out of titles."""
    facts, joints, classes = facts_of(reading, lexicon, language), joints_of(reading), np.empty(len(terms), np.uint8)
    fit_terms, scratch = terms.copy(), np.empty((len(terms), N_CHOICES), np.uint8)
    word_classes.tag(reading.forms, facts, joints, lexicon.step_costs, scratch, classes, fit_terms)
    return Tagged(fit_terms, reading.forms, facts, joints, classes, language)


def describe_words(text: Tagged, edges: NDArray[np.int64], content: Content) -> Words:
    """``edges`` is ``(n_segments + 1,)``, in words: from 0, never descending, to the number of words."""
    features = np.empty((len(content.terms), title_words.N_FEATURES), np.float32)
    rows = np.empty(len(text.terms), np.int32)
    return Words(rows, features[: title_words.describe(text, edges, len(content.counts), features, rows)])


def describe_phrases(text: Tagged, edges: NDArray[np.int64], words: Words, chances: NDArray[np.float32]) -> Phrases:
    """``chances`` has a positive number for each row of ``words``."""
    room = min(title_ranker.N_PHRASES * (len(edges) - 1), 2 * len(text.terms)) if len(chances) else 0
    found, features = np.empty((room, _N_COLUMNS), np.int64), np.empty((room, title_phrases.N_FEATURES), np.float32)
    if room:
        room = title_phrases.describe(text, edges, *words, chances, title_ranker.N_PHRASES, features, found)
    return Phrases(found[:room], features[:room])
