"""Clue and method: each segment repeats words of its own (Utiyama & Isahara; Eisenstein & Barzilay)."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._kernels import cohesion
from fhmm._reading.reading import Reading
from fhmm._word_models.lexicon import Lexicon
from fhmm.evidence._base import Evidence, bounded_logit

N_PRIORS = 8
# A segment's longest span, in units and in content words. The bounds keep the time linear.
MAX_UNITS, MAX_TOKENS = 400, 2000

# A prior's mass sets the scale: more mass, longer segments. Part of it goes to the text's own words, and the rest is
# left for words that might have come and did not, which keeps long texts from being cut too finely.
_OWN_SHARE = 0.3
_CANDIDATE_MASSES = np.array([150, 220, 330, 500, 750, 1100, 1700, 2500], np.float32)

# The clue's priors: mass, the share that follows the text's frequencies, and the share that follows the language's.
_MASS, _FROM_TEXT, _FROM_LANGUAGE = np.array(
    [
        (40, 0.2, 0.8),
        (120, 0.2, 0.8),
        (250, 0.2, 0.8),
        (500, 0.2, 0.8),
        (1000, 0.2, 0.8),
        (220, _OWN_SHARE, 0),
        (500, _OWN_SHARE, 0),
        (1000, 1, 0),
    ],
    np.float32,
).T.copy()
_SHARES = np.array([_FROM_TEXT, _FROM_LANGUAGE]) * _MASS


def boundary_posteriors(
    reading: Reading, prior: NDArray[np.floating], prior_mass: ArrayLike, cut_cost: ArrayLike
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return each gap's boundary posterior (n_gaps, 8) and the log evidence (8,), under eight Dirichlet priors.

    ``prior`` (n_stems, 8) holds each word's pseudo-count, and ``prior_mass`` (8,) their sum over all possible words.
    Each segment costs ``cut_cost`` (8,) nats.
    """
    terms, starts, counts = reading.content
    n_units, n_tokens = len(starts) - 1, len(terms)
    result, evidence = np.zeros((n_units + 1, N_PRIORS), np.float32), np.zeros(N_PRIORS, np.float32)
    if n_tokens > 0 and n_units > 1:
        reach = np.empty(n_units, np.int64)
        n_segments = cohesion.find_reach(starts, MAX_UNITS, MAX_TOKENS, reach)
        cohesion.boundary_posteriors(
            terms,
            starts,
            counts,
            reach,
            np.ascontiguousarray(prior, np.float32),
            np.asarray(prior_mass, np.float32),
            np.asarray(cut_cost, np.float32),
            np.zeros((3, len(counts)), np.int32),
            np.empty((2, n_tokens), np.int32),
            np.empty((2 * n_tokens + 1, N_PRIORS), np.float32),
            np.zeros((3 * n_units + 1, N_PRIORS), np.float32),
            np.empty((n_segments, N_PRIORS), np.float32),
            result,
            evidence,
        )
    return np.minimum(result[1:-1], 1), evidence


def _own_frequencies(reading: Reading) -> NDArray[np.float32]:
    """Return (n_stems, 1), summing to 1. The square root discounts the repeats that the model is there to explain."""
    roots = np.sqrt(reading.content.counts, dtype=np.float32)
    roots /= max(1.0, float(roots.sum()))
    return roots[:, None]


def _cut_costs(reading: Reading, weight: float) -> NDArray[np.float32]:
    return np.full(N_PRIORS, weight * math.log(max(len(reading.content.terms), 20)), np.float32)


def boundary_probabilities(reading: Reading) -> NDArray[np.float64]:
    """Return each gap's posterior with no training at all: the text itself weighs the candidate priors."""
    prior = _own_frequencies(reading) * (_OWN_SHARE * _CANDIDATE_MASSES)
    posteriors, evidence = boundary_posteriors(reading, prior, _CANDIDATE_MASSES, _cut_costs(reading, 0.8))
    weights = np.exp(evidence[:-1].astype(float) - evidence[:-1].max())
    # The likeliest mass also cuts at mere bursts of a word, so each candidate hands its weight to the next larger.
    return np.minimum(posteriors[:, 1:] @ (weights / weights.sum()), 1)


class Cohesion(Evidence):
    """Boundary posteriors of the Bayesian cohesion model under eight priors, and how well each prior fits the text."""

    name = "cohesion"
    feature_names = tuple(
        f"{form} {'language' if language else 'text'} {mass:.0f}"
        for form in ("posterior", "log-odds", "fit")
        for mass, language in zip(_MASS, _FROM_LANGUAGE, strict=True)
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def features(self, reading: Reading) -> NDArray[np.float32]:
        frequencies = np.empty((len(reading.vocabulary_ids), 2), np.float32)
        frequencies[:, :1], frequencies[:, 1] = _own_frequencies(reading), self.lexicon.entries(reading).probabilities
        posteriors, evidence = boundary_posteriors(reading, frequencies.dot(_SHARES), _MASS, _cut_costs(reading, 0.7))
        n, scale = N_PRIORS, 1 / (len(reading.content.terms) + 20)
        fit = np.tanh((evidence - evidence[2]) * (4 * scale))
        fit[2] = math.tanh(evidence[2] * scale)
        out = np.empty((len(posteriors), 3 * n), np.float32)
        out[:, :n], out[:, n : 2 * n], out[:, 2 * n :] = posteriors, bounded_logit(posteriors), fit
        return out
