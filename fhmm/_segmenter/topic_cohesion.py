"""Method: each passage has one of the HMM's topics, and repeats words of its own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles
from fhmm._hmm.chain import Parameters
from fhmm._reading.reading import Reading
from fhmm._topic_model import largest
from fhmm._word_models import topic_passages
from fhmm._word_models.lexicon import UNSEEN
from fhmm.evidence import _cohesion
from fhmm.evidence._topics import Topics

# All of these were chosen by Pk on training and development splits. Lengths are in content words.
# Model files do not hold them, so a change would change the probabilities of stored models.
_MOST_TOPICS = 32
_TOPIC_WEIGHT = 0.1
# A word that comes back after this long belongs to the whole text, not to one passage.
_LONG_ABSENCE = 200
# The model's background weighs as much as this many such returns. Every word of the text starts with a few hundredths.
_BACKGROUND_RETURNS, _FIRST_USE = 6000, 0.02
# A repeat within this distance is a sign of cohesion, if the word is rarer than this.
_NEAR, _RARE = 100, 3e-4
# The concentration for a text with this passage length and rate of such repeats, as in news.
_USUAL_CONCENTRATION, _USUAL_LENGTH, _USUAL_REPEAT_RATE = 250, 150, 0.2
_LEAST_CONCENTRATION, _MOST_CONCENTRATION = 100, 4500
# Of the HMM's own exits, since repeated words give reasons to cut that the HMM lacks.
_EXIT_SHARE = 0.5


class _Repeats(NamedTuple):
    """The tokens whose term has occurred before."""

    terms: NDArray[np.int32]
    distances: NDArray[np.int64]  # from the last occurrence


def boundary_probabilities(topics: Topics, reading: Reading) -> Doubles:
    """Return the probability that a passage ends at each gap. The next one may be on the same topic."""
    parameters, repeats = topics.hmm._fitted(), _repeats(reading)
    known = reading.vocabulary_ids >= 0
    ids = reading.vocabulary_ids[known]
    background = np.full(len(known), UNSEEN)
    background[known] = np.maximum(parameters.background[ids], UNSEEN)
    chosen = _likely_topics(parameters, ids, reading.content.counts[known])
    # A word that the model lacks is as likely under one topic as under another.
    topic_words = np.repeat(background[:, None], len(chosen), axis=1)
    topic_words[known] = parameters.topics[np.ix_(ids, chosen)]
    bases = _TOPIC_WEIGHT * topic_words + (1 - _TOPIC_WEIGHT) * _adapted(background, repeats)[:, None]
    entry_prob = parameters.entry_prob[chosen] / parameters.entry_prob[chosen].sum()
    exits, gap_kinds = topics.exits_at_gaps(reading)
    exit_prob, concentration = _EXIT_SHARE * exits[:, chosen][gap_kinds], _concentration(reading, background, repeats)
    return topic_passages.posteriors(reading.content, bases, concentration, entry_prob, exit_prob)[0]


def _repeats(reading: Reading) -> _Repeats:
    places = np.argsort(reading.content.terms, kind="stable")
    terms = reading.content.terms[places]
    is_repeat = terms[1:] == terms[:-1]
    return _Repeats(terms[1:][is_repeat], np.diff(places)[is_repeat])


def _likely_topics(parameters: Parameters, ids: NDArray[np.int32], counts: NDArray[np.int64]) -> NDArray[np.intp]:
    """Return the topics that claim most of the text's words. The square root discounts repeats."""
    possible = np.flatnonzero(parameters.entry_prob)
    if len(possible) <= _MOST_TOPICS:
        return possible
    words, entry_prob = parameters.topics[ids], parameters.entry_prob.astype(parameters.topics.dtype)
    weights = np.sqrt(counts, dtype=words.dtype) / (np.einsum("vk,k->v", words, entry_prob) + 1e-20)
    return possible[largest((np.einsum("v,vk->k", weights, words) * entry_prob)[possible], _MOST_TOPICS)]


def _adapted(background: Doubles, repeats: _Repeats) -> Doubles:
    """Move the background towards the words that recur all through the text, which would else bind it into one."""
    absences = np.minimum(repeats.distances / _LONG_ABSENCE, 1) ** 2
    returns = np.bincount(repeats.terms, absences, len(background)) + _FIRST_USE
    return (returns + _BACKGROUND_RETURNS * background) / (returns.sum() + _BACKGROUND_RETURNS)


def _concentration(reading: Reading, background: Doubles, repeats: _Repeats) -> float:
    """Return how closely a passage's words keep to its topic: the higher, the longer the passages.

    The likeliest value is 100 to 300 for most texts, and cuts at every burst of a word. So it is set from the
    distance between the cuts of which plain cohesion is sure, and lowered where rare words are often repeated.
    """
    n_tokens, cuts = len(reading.content.terms), _cohesion.boundary_probabilities(reading)
    passage_length = n_tokens / (np.square(cuts).sum() + 1)
    rarities = np.minimum(_RARE / background[repeats.terms[repeats.distances < _NEAR]], 1)
    repeat_rate = rarities.sum() / max(n_tokens - _NEAR / 2, 1) + 0.004
    length = passage_length / _USUAL_LENGTH
    # Cohesion is sure of few cuts in a text on one subject, whose sections are far longer than its bursts.
    concentration = (
        _USUAL_CONCENTRATION * length**1.5 * max(1, length / 2) ** 3 * (_USUAL_REPEAT_RATE / repeat_rate) ** 2
    )
    return float(np.clip(concentration, _LEAST_CONCENTRATION, _MOST_CONCENTRATION))
