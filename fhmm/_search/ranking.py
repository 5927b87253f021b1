"""The retrieval models. Each returns the passages that qualify, in ascending order, and their scores."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fhmm._search.postings import Postings, Scored
from fhmm._search.query import Term

if TYPE_CHECKING:
    from fhmm._search.topics import Topics

# Chosen on Cranfield: python -m evaluation.retrieval --tune
SMOOTHING, TOPIC_WEIGHT = 300.0, 0.35
SATURATION, LENGTH_WEIGHT = 3.0, 0.75

# Terms for one pass over the mixtures, which bounds the memory of a long query.
_TERMS_AT_ONCE = 16


def likelihood(terms: list[Term], postings: Postings, smoothing: float) -> Scored:
    """The query's log-likelihood, where a word's probability is ``(count + smoothing * share) / (length + smoothing)``.

    What a passage without any of the words would get is factored out, so only the terms' postings are visited.
    """
    gains, floor = np.zeros(len(postings.lengths)), 0.0
    for term in terms:
        prior = smoothing * _share(term, postings)
        np.add.at(gains, term.found.passages, term.repeats * np.log1p(term.found.counts / prior))
        floor += term.repeats * math.log(prior)
    passages = np.flatnonzero(gains > 0)
    return passages, gains[passages] + floor - _normaliser(terms, postings.lengths[passages], smoothing)


def topic_likelihood(
    terms: list[Term], postings: Postings, smoothing: float, topics: "Topics", topic_weight: float
) -> Scored:
    """As ``likelihood``, but a word's share is mixed with its probability under the passage's topics.

    A passage without any of the words qualifies if its topics make the query likelier than the collection does.
    """
    gains, lifts = np.zeros((2, len(postings.lengths)))
    floor = 0.0
    for term, from_topics in _with_topics(terms, topics):
        share = _share(term, postings)
        prior: float | NDArray[np.float64] = smoothing * share
        if from_topics is not None:
            ratios = from_topics * np.float32(topic_weight / share) + np.float32(1 - topic_weight)
            lifts += term.repeats * np.log(ratios)
            prior = prior * ratios[term.found.passages].astype(np.float64)
        np.add.at(gains, term.found.passages, term.repeats * np.log1p(term.found.counts / prior))
        floor += term.repeats * math.log(smoothing * share)
    passages = np.flatnonzero((gains > 0) | (lifts > 0) & (postings.lengths > 0))
    return passages, (gains + lifts)[passages] + floor - _normaliser(terms, postings.lengths[passages], smoothing)


def bm25(
    terms: list[Term], postings: Postings, saturation: float = SATURATION, length_weight: float = LENGTH_WEIGHT
) -> Scored:
    """Okapi BM25, whose k1 is ``saturation`` and b ``length_weight``, with a rarity that is never negative."""
    n_passages = len(postings.lengths)
    scores, mean_length = np.zeros(n_passages), postings.n_words / n_passages
    for term in terms:
        passages, counts = term.found
        rarity = math.log((n_passages + 1) / (len(passages) + 0.5))
        halfway = saturation * (1 - length_weight + length_weight / mean_length * postings.lengths[passages])
        np.add.at(scores, passages, term.repeats * rarity * (saturation + 1) * counts / (counts + halfway))
    matched = np.flatnonzero(scores > 0)
    return matched, scores[matched]


def best(scored: Scored, n_hits: int) -> Scored:
    """Return the highest scores in order, and of equal ones the earliest, without sorting the rest."""
    passages, scores = scored
    if n_hits < len(scores):
        contenders = np.flatnonzero(scores >= np.partition(scores, -n_hits)[-n_hits])
        passages, scores = passages[contenders], scores[contenders]
    order = np.argsort(-scores, kind="stable")[:n_hits]
    return passages[order], scores[order]


def _share(term: Term, postings: Postings) -> float:
    return int(term.found.counts.sum(dtype=np.int64)) / postings.n_words


def _normaliser(terms: list[Term], lengths: NDArray[np.int32], smoothing: float) -> NDArray[np.float64]:
    return sum(term.repeats for term in terms) * np.log(lengths + smoothing)


def _with_topics(terms: list[Term], topics: "Topics") -> Iterator[tuple[Term, NDArray[np.float32] | None]]:
    yield from ((term, None) for term in terms if term.topic_id < 0)
    known = [term for term in terms if term.topic_id >= 0]
    for first in range(0, len(known), _TERMS_AT_ONCE):
        block = known[first : first + _TERMS_AT_ONCE]
        yield from zip(block, topics.probabilities([term.topic_id for term in block]), strict=True)
