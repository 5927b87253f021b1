"""Title F1: how far a title has the words of the author's."""

import re
from functools import cache

import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from fhmm._text.languages import stemmer_name

_WORD = re.compile(r"\b[^\W\d_]\w+")


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    return Stemmer.Stemmer(name) if (name := stemmer_name(language)) else None


def title_stems(title: str, language: str = "en") -> set[str]:
    """Return the Snowball stems of the words that start with a letter, but for lone letters and English stop words."""
    words = [word for word in _WORD.findall(title.lower()) if word not in ENGLISH_STOP_WORDS]
    stemmer = _stemmer(language)
    return set(stemmer.stemWords(words) if stemmer else words)


def title_f1(found: str, true: str, language: str = "en") -> float | None:
    """Return the F1 between two titles' sets of stems, or ``None`` if the true title has none."""
    found_stems, true_stems = title_stems(found, language), title_stems(true, language)
    return 2 * len(found_stems & true_stems) / (len(found_stems) + len(true_stems)) if true_stems else None
