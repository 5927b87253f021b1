"""What the kernels for titles and keywords are told of each spelling: one row of bytes."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import spelling_facts as kernel
from fhmm._labelling import greetings, keyword_classes
from fhmm._labelling import word_classes as column
from fhmm._labelling.function_words import common_words
from fhmm._labelling.title_model import TitleLexicon
from fhmm._labelling.unspaced import UNSPACED
from fhmm._labelling.word_classes import WordClass
from fhmm._reading.reading import Reading

Facts = NDArray[np.uint8]

_OF = {"ca": "de del", "es": "de del", "fr": "de du des", "it": "di del della dei delle", "nl": "van"}
_OF["pt"] = "de do da dos das"
_ROW = np.dtype((np.void, column.N_FACTS))


def facts_of(reading: Reading, lexicon: TitleLexicon, language: str) -> Facts:
    """Return ``(n_spellings, N_FACTS)``. The word cache keeps each row, so a spelling is described only once."""
    return reading.cached(_describer(lexicon, language))


@cache
def _describer(lexicon: TitleLexicon, language: str) -> Callable[[Reading], Facts]:
    def rows(spellings: list[str]) -> NDArray[np.void]:
        return describe(spellings, lexicon, language).view(_ROW).ravel()

    return lambda reading: reading.per_spelling(rows).view(np.uint8).reshape(-1, column.N_FACTS)


def describe(spellings: list[str], lexicon: TitleLexicon, language: str) -> Facts:
    """Return the facts of each spelling. Only English has a use for the lexicon."""
    words, facts = list(map(str.lower, spellings)), np.zeros((len(spellings), column.N_FACTS), np.uint8)
    kernel.classify(spellings, words, *keyword_classes.rules(language), facts)
    if language == "en":
        kernel.look_up(spellings, words, lexicon.keys, lexicon.facts, facts)
    else:
        _guess(spellings, words, language, facts)
    kernel.mark(spellings, words, greetings.LAST_WORDS, keyword_classes.HESITATIONS, UNSPACED.match, facts)
    return facts


def _guess(spellings: list[str], words: list[str], language: str, facts: Facts) -> None:
    """With no lexicon, every word is a noun but the listed ones. German marks its nouns with a capital."""
    links, common = frozenset(_OF.get(language, "").split()), common_words(language)
    kinds, classes = facts[:, column.KEYWORD_CLASS], np.full(len(words), WordClass.OTHER, np.uint8)
    if language != "de":
        is_content = (kinds >= keyword_classes.WEAK) & (kinds <= keyword_classes.CAPITALISED)
        classes[is_content & ~np.fromiter(map(common.__contains__, words), bool)] = WordClass.NOUN
    classes[kinds == keyword_classes.BEFORE_NOUN] = WordClass.DETERMINER
    classes[np.fromiter(map(links.__contains__, spellings), bool)] = WordClass.OF
    facts[:, column.CLASSES] = classes[:, None]
    facts[:, column.MAY_BE_NAME] = kinds == keyword_classes.CAPITALISED
    facts[:, column.NOUN_SHARE], facts[:, column.CUE] = 255, column.NO_CUE
    facts[:, column.UNFIT] = np.where(classes == WordClass.NOUN, 0, column.UNLESS_NAME)
