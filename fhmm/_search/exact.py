"""Quoted phrases and identifiers, whose exact matches rank above all other passages.

The postings hold no positions. They only say which passages have all of a phrase's words, and those are then read.
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._search.postings import Postings, Scored
from fhmm._text.analyzer import Analyzer, fold
from fhmm._text.scan import scan

# A longer query is a pasted passage, whose quotation marks are its author's and ask for nothing.
_MOST_UNQUOTED_WORDS = 50
_MOST_PHRASES = 32
_QUOTED = re.compile(r"""["“„«「]([^"“„«「”»」]+)["”“»」]|`([^`]+)`""")
_TOKEN = re.compile(r"(?:(?<![\w-])--)?\w+(?:(?:::|->|[.:/@-])\w+)*(?:\+\+|#(?!\w))?")
# snake_case, a::b, a->b, --flag, C++, C#, camelCase, os.path and CVE-2021; but not "e.g.", "and/or" or "low-speed".
_CODE = re.compile(r"_|::|->|^--|\+\+|#|^[a-z]{2,}[A-Z][a-z]|[a-z]{2}\.[a-z]{2}|[A-Z]{2}-\d{3}")
_MARKED = re.compile(r"\W|[a-z][A-Z]")
# Scripts that put no space between words, so that a match may begin or end anywhere.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_is_unspaced = re.compile(f"[{_UNSPACED}]").match


class Phrase(NamedTuple):
    #: Finds it in folded text.
    pattern: re.Pattern[str]
    #: ``(n_passages,)``: whether a passage has all its indexed words.
    candidates: NDArray[np.bool_]


def find_phrases(query: str, analyzer: Analyzer, postings: Postings) -> list[Phrase]:
    """Return the query's quotations and identifiers. A lone token needs only a mark or a capital inside it."""
    quoted = [found[1] or found[2] for found in _QUOTED.finditer(query)]
    tokens = _TOKEN.findall(_QUOTED.sub(" ", query))
    if len(tokens) > _MOST_UNQUOTED_WORDS:
        return []
    is_alone = len(tokens) == 1 and not quoted
    identifiers = [token for token in tokens if _CODE.search(token) or (is_alone and _MARKED.search(token))]
    wanted = [text for text in dict.fromkeys(quoted + identifiers) if any(map(str.isalnum, fold(text, "")))]
    return [
        Phrase(_pattern(fold(text, analyzer.language)), _candidates(text, analyzer, postings))
        for text in wanted[:_MOST_PHRASES]
    ]


def exact_first(scored: Scored, phrases: list[Phrase], folded: Callable[[int], str], n_hits: int) -> Scored:
    """Raise a passage's score, for each phrase in its ``folded`` text, by more than any two scores differ.

    Passages are read from the most promising on, and only until the best ``n_hits`` are certain.
    """
    if not phrases:
        return scored
    passages, scores = scored
    lowest, highest = (scores.min(), scores.max()) if len(scores) else (0.0, 0.0)
    n_possible = np.sum([phrase.candidates for phrase in phrases], axis=0)
    n_matched, totals = np.zeros_like(n_possible), np.full(len(n_possible), lowest)
    totals[passages] = scores
    candidates, n_certain = np.flatnonzero(n_possible), 0
    for passage in candidates[np.lexsort((-totals[candidates], -n_possible[candidates]))].tolist():
        text = folded(passage)
        n_matched[passage] = sum(bool(has_words[passage] and pattern.search(text)) for pattern, has_words in phrases)
        n_certain += n_matched[passage] == n_possible[passage]
        if n_certain == n_hits:
            break
    passages = np.union1d(passages, np.flatnonzero(n_matched))
    return passages, totals[passages] + math.ceil(highest - lowest + 1) * n_matched[passages]


def _candidates(text: str, analyzer: Analyzer, postings: Postings) -> NDArray[np.bool_]:
    terms = set(filter(None, analyzer.analyse(scan(text, language=analyzer.language).spellings)[1]))
    n_held = np.zeros(len(postings.lengths), np.int32)
    for term in terms:
        n_held[postings.find(term).passages] += 1
    return n_held == len(terms)


def _pattern(phrase: str) -> re.Pattern[str]:
    """Between words any spaces and punctuation will do, such as a line break or Markdown's emphasis."""
    words = re.findall(r"[^\s,;!?()\[\]{}*]+", phrase)
    words = [word for word in (word.strip(".:'‘") for word in words) if any(map(str.isalnum, word))]
    # Markdown may escape an underscore.
    pattern = r"[\W_]+".join(re.escape(word).replace("_", r"\\?_") for word in words)
    # To a plain word an underscore is emphasis, but to an identifier it is the rest of a longer one.
    letter = f"[^\\W{_UNSPACED}{'' if '_' in phrase else '_'}]"
    before = "" if _is_unspaced(words[0][0]) else f"(?<!{letter})"
    after = "" if _is_unspaced(words[-1][-1]) else f"(?!{letter})"
    return re.compile(before + pattern + after)
