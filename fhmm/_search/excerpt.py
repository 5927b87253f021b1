"""The part of a long passage that shows why it was found."""

import math
from bisect import bisect_left

import numpy as np

from fhmm._search.query import Query
from fhmm._text.analyzer import Analyzer, fold
from fhmm._text.scan import scan


def excerpt(text: str, query: Query, analyzer: Analyzer, size: int) -> str:
    """Return about ``size`` characters, on one line, where the most and the rarest of the query's words are."""
    text = " ".join(text.split())
    if len(text) <= size:
        return text
    start = _exact_start(text, query, analyzer, size)
    if start is None:
        start = _best_start(text, query, analyzer, size)
    space = text.rfind(" ", start + size * 3 // 4, start + size)
    end = len(text) if start + size >= len(text) else space if space > 0 else start + size
    return ("... " if start else "") + text[start:end] + (" ..." if end < len(text) else "")


def _exact_start(text: str, query: Query, analyzer: Analyzer, size: int) -> int | None:
    """Begin a little before the first exact match, at a sentence if one is near."""
    folded = fold(text, analyzer.language)
    match = next(filter(None, (phrase.pattern.search(folded) for phrase in query.phrases)), None)
    if match is None:
        return None
    # Folding can change the number of characters.
    at = bisect_left(range(len(text)), match.start(), key=lambda end: len(fold(text[:end], analyzer.language)))
    if (earliest := at - size // 2) <= 0:
        return 0
    sentence, space = text.rfind(". ", earliest, at), text.find(" ", at - size // 4, at)
    return sentence + 2 if sentence >= 0 else space + 1 if space >= 0 else at


def _best_start(text: str, query: Query, analyzer: Analyzer, size: int) -> int:
    words = scan(text, language=analyzer.language)
    terms, offsets = np.array(analyzer.analyse(words.spellings)[1], object), words.spans[:, 0]
    # Sentences are the best places to begin; any word will do in text that has none.
    starts = np.concatenate([np.zeros(1, np.int64), words.sentence_starts, offsets])
    bonus = np.where(np.arange(len(starts)) <= len(words.sentence_starts), 1e-3, 0)
    worth, lead = np.zeros(len(starts)), np.full(len(starts), size)
    for term in query.terms:
        matches = terms == term.text
        if len(term.text) == 1 and not term.text.isascii():
            matches = np.array([term.text in (own or "") for own in terms], bool)
        places = np.append(offsets[matches[words.forms]], len(text) + 2 * size)
        distances = places[places.searchsorted(starts)] - starts
        # The last quarter of an excerpt may be trimmed.
        worth += (distances < size * 3 // 4) / math.log(2 + len(term.found.passages))
        lead = np.minimum(lead, distances)
    if not worth.any():
        return 0
    return int(starts[np.argmax(worth + bonus - 1e-3 * lead.clip(size // 8) / size)])
