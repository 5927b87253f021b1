"""Finding catch-all topics: those that take a few words from many documents, and are the subject of none."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def catch_all_scores(topic_words: ArrayLike) -> NDArray[np.float64]:
    """Return ``(n_topics,)`` scores from 0 to 1, given the words on each topic in each document.

    ``topic_words`` is ``(n_documents, n_topics)``: each document's mixture times its length. A topic scores 0 if its
    documents are about nothing else, and 1 if it has the same share of every document. An unused topic scores 0.

    The score is ``log(typical share) / log(overall share)``. The overall share is the topic's part of all words. The
    typical share is its part of one document: the geometric mean over the topic's own words. Dividing by the first
    logarithm keeps a topic from scoring high just by being large. Documents on many subjects raise every score, so
    compare the topics of one model, on passages where there are any.
    """
    words = np.asarray(topic_words, dtype=np.float64)
    totals = words.sum(axis=0)
    in_document = _surprise(words, words.sum(axis=1, keepdims=True)).sum(axis=0)
    in_corpus = _surprise(totals, totals.sum())
    scores = np.divide(in_document, in_corpus, out=(totals > 0).astype(np.float64), where=in_corpus > 0)
    return scores.clip(0, 1)


def _surprise(part: NDArray[np.float64], whole: ArrayLike) -> NDArray[np.float64]:
    """Return ``-part * log(part / whole)``, which is 0 for an empty part."""
    return -part * np.log(np.divide(part, whole, out=np.ones_like(part), where=part > 0))
