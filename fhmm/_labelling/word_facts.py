"""What the title kernels are told of each spelling: one row of bytes."""

from functools import cache
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import word_classes as kernel
from fhmm._labelling import keyword_classes
from fhmm._labelling import word_classes as column
from fhmm._labelling.function_words import common_words
from fhmm._labelling.title_model import TitleLexicon
from fhmm._labelling.unspaced import UNSPACED
from fhmm._labelling.word_classes import WordClass
from fhmm._reading.reading import Reading
from fhmm._reading.word_cache import PerSpelling

Facts = NDArray[np.uint8]

_OPEN = np.zeros(len(WordClass), np.uint8)  # the classes whose words may also be names
_OPEN[[WordClass.NOUN, WordClass.PLURAL, WordClass.NAME, WordClass.ADJECTIVE]] = True
_OPEN[WordClass.VERB : WordClass.VERB_ING + 1] = True
_OF = {"ca": "de del", "es": "de del", "fr": "de du des", "it": "di del della dei delle", "nl": "van"}
_OF["pt"] = "de do da dos das"
_ROW = np.dtype((np.void, column.N_FACTS))


def facts_of(reading: Reading, lexicon: TitleLexicon, language: str) -> Facts:
    """Return ``(n_spellings, N_FACTS)``."""
    return reading.per_spelling(_describer(lexicon, language)).view(np.uint8).reshape(-1, column.N_FACTS)


@cache
def _describer(lexicon: TitleLexicon, language: str) -> PerSpelling:
    def describe(spellings: list[str]) -> NDArray[np.void]:
        facts = np.zeros((len(spellings), column.N_FACTS), np.uint8)
        lengths = np.fromiter(map(len, spellings), np.intp, len(spellings))
        facts[:, column.LENGTH] = np.minimum(lengths, 20)
        if language == "en":
            _describe_english(spellings, lexicon, facts)
        else:
            _describe_other(spellings, language, facts)
        facts[lengths > keyword_classes.LONGEST_WORD, column.UNFIT] = column.ALWAYS
        for hesitation in keyword_classes.HESITATIONS.intersection(spellings):
            facts[spellings.index(hesitation), column.UNFIT] = column.ALWAYS
        # These scripts are read as pairs of characters, which are no words.
        if UNSPACED.search("".join(filterfalse(str.isascii, spellings))):
            facts[[bool(UNSPACED.match(word)) for word in spellings], column.UNFIT] = column.ALWAYS
        return facts.view(_ROW).ravel()

    return describe


def _describe_english(spellings: list[str], lexicon: TitleLexicon, facts: Facts) -> None:
    lowered = list(map(str.lower, spellings))
    words = [word.replace("’", "'") for word in lowered]
    rows, known = lexicon.rows(words)
    facts[:, : column.MAY_BE_NAME] = lexicon.facts.take(rows, axis=0)
    # A possessive has the classes of its ending, and the other facts of its owner.
    if owners := [place for place in (~known).nonzero()[0].tolist() if words[place].endswith("'s")]:
        rows, _ = lexicon.rows([words[place][:-2] for place in owners])
        facts[owners, column.NOUN_SHARE : column.MAY_BE_NAME] = lexicon.facts[rows, column.NOUN_SHARE :]
    kernel.mark_names(spellings, lowered, known.view(np.uint8), _OPEN, column.LONGEST_ACRONYM, facts)


def _describe_other(spellings: list[str], language: str, facts: Facts) -> None:
    """With no lexicon, every word is a noun but the listed ones. German marks its nouns with a capital."""
    links, common = _OF.get(language, "").split(), common_words(language)
    kinds = keyword_classes.classify(spellings, language)
    classes, may_be_name = [], []
    for spelling, kind in zip(spellings, kinds, strict=True):
        is_content = keyword_classes.WEAK <= kind <= keyword_classes.CAPITALISED
        may_be_name.append(kind == keyword_classes.CAPITALISED)
        if spelling in links:
            classes.append(WordClass.OF)
        elif kind == keyword_classes.BEFORE_NOUN:
            classes.append(WordClass.DETERMINER)
        elif is_content and language != "de" and spelling.lower() not in common:
            classes.append(WordClass.NOUN)
        else:
            classes.append(WordClass.OTHER)
    facts[:, column.CLASSES] = np.array(classes, np.uint8)[:, None]
    facts[:, column.MAY_BE_NAME] = may_be_name
    facts[:, column.NOUN_SHARE], facts[:, column.CUE] = 255, column.NO_CUE
    facts[:, column.UNFIT] = np.where(facts[:, 0] == WordClass.NOUN, 0, column.UNLESS_NAME)
