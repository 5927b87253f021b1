"""What the kernels for titles and keywords are told of each spelling: one row of bytes."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import spelling_facts as kernel
from fhmm._labelling import greetings, keyword_classes
from fhmm._labelling import word_classes as column
from fhmm._labelling.function_words import common_words
from fhmm._labelling.title_model import TitleLexicon, word_keys
from fhmm._labelling.unspaced import UNSPACED
from fhmm._labelling.word_classes import WordClass
from fhmm._reading.reading import Reading

Facts = NDArray[np.uint8]

_OF = {"ca": "de del", "es": "de del", "fr": "de du des", "it": "di del della dei delle", "nl": "van"}
_OF["pt"] = "de do da dos das"
_ROW = np.dtype((np.void, column.N_FACTS))


class _Listed(NamedTuple):
    keys: NDArray[np.uint32]  # ascending
    facts: Facts  # the columns from KEYWORD_CLASS on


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
    facts = np.zeros((len(spellings), column.N_FACTS), np.uint8)
    weak_endings, listed = keyword_classes.WEAK_ENDINGS.get(language, ()), keyword_classes.listed_classes(language)
    english = lexicon if language == "en" else None
    for form in kernel.describe(spellings, _listed(language), weak_endings, english, facts):
        word = spellings[form].lower().replace("’", "'")
        if UNSPACED.match(word):  # these scripts are read as pairs of characters, which are no words
            facts[form, column.UNFIT] = column.ALWAYS
        if word not in listed and (kind := keyword_classes.unusual_class(word, language)) is not None:
            facts[form, column.KEYWORD_CLASS] = kind
    if english is None:
        _guess(spellings, language, facts)
    return facts


@cache
def _listed(language: str) -> _Listed:
    classes = keyword_classes.listed_classes(language)
    marked = (
        keyword_classes.HESITATIONS,
        greetings.last_words(greetings.ADDRESSES + greetings.INTRODUCTIONS),
        greetings.last_words(greetings.GREETINGS + greetings.FAREWELLS),
    )
    words = list(set(classes).union(*marked))
    columns = [[classes.get(word, keyword_classes.UNLISTED) for word in words]]
    columns += [list(map(members.__contains__, words)) for members in marked]
    keys = word_keys(words)
    return _Listed(np.sort(keys), np.array(columns, np.uint8).T.take(keys.argsort(), axis=0))


def _guess(spellings: list[str], language: str, facts: Facts) -> None:
    """With no lexicon, every word is a noun but the listed ones. German marks its nouns with a capital."""
    links, common = frozenset(_OF.get(language, "").split()), common_words(language)
    kinds, classes = facts[:, column.KEYWORD_CLASS], np.full(len(spellings), WordClass.OTHER, np.uint8)
    if language != "de":
        is_content = (kinds >= keyword_classes.WEAK) & (kinds <= keyword_classes.CAPITALISED)
        classes[is_content & ~np.fromiter(map(common.__contains__, map(str.lower, spellings)), bool)] = WordClass.NOUN
    classes[kinds == keyword_classes.BEFORE_NOUN] = WordClass.DETERMINER
    classes[np.fromiter(map(links.__contains__, spellings), bool)] = WordClass.OF
    facts[:, column.CLASSES] = classes[:, None]
    facts[:, column.MAY_BE_NAME] = kinds == keyword_classes.CAPITALISED
    facts[:, column.NOUN_SHARE], facts[:, column.CUE] = 255, column.NO_CUE
    facts[(classes != WordClass.NOUN) & (facts[:, column.UNFIT] == 0), column.UNFIT] = column.UNLESS_NAME
