"""The words that no label may be, in more languages than the models have stop words for."""

from functools import cache

import numpy as np

from fhmm._reading.reading import Reading
from fhmm._text.languages import NAMES
from fhmm._text.stop_words import stop_words_of

_ENGLISH_STOP_SHARE = 0.25  # English prose has about twice as many stop words
_COMMONEST = 40
_FEWEST_MATCHES = 3
_UNDETERMINED = "und"  # ISO 639's code. Such a text has no function words, and is not tagged as if it were English


@cache
def common_words(language: str) -> frozenset[str]:
    """Return Stopwords ISO's list. Beside the function words, the longer lists hold everyday verbs and a few nouns."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def function_words(language: str) -> frozenset[str]:
    """Return the project's own list if there is one, since it holds no word that could name a subject."""
    return stop_words_of(language) or common_words(language)


def language_of(reading: Reading) -> str:
    """Return the reading's language. English is only the default, so a text that is plainly in another has that."""
    n_words = len(reading.terms)
    if reading.language != "en" or n_words - len(reading.content.terms) >= _ENGLISH_STOP_SHARE * n_words:
        return reading.language
    counts = np.bincount(reading.forms)
    forms = np.argsort(-counts, kind="stable")[:_COMMONEST].tolist()
    commonest = {reading.folded[form]: int(counts[form]) for form in reversed(forms)}
    # Some lists hold every letter and digit, and would claim any page of code or formulas.
    commonest = {word: count for word, count in commonest.items() if len(word) > 1 and not word.isdigit()}

    def coverage(language: str) -> int:
        found = function_words(language).intersection(commonest)
        return sum(map(commonest.__getitem__, found)) if len(found) >= _FEWEST_MATCHES else 0

    best = max(["en", *NAMES], key=coverage)
    is_foreign = 2 * sum(count for word, count in commonest.items() if not word.isascii()) > sum(commonest.values())
    return _UNDETERMINED if best == "en" and is_foreign else best
