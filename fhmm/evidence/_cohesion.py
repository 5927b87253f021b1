"""Clue and method: each segment repeats words of its own."""

import math

import numpy as np
from numpy.typing import NDArray

from fhmm.evidence import _lattice
from fhmm.evidence._base import Evidence, bounded_logit
from fhmm.evidence._lexicon import Lexicon
from fhmm.evidence._reading import Reading

# The method's candidate priors: the pseudo-count of every word of the text.
_SYMMETRIC = np.array([0.1, 0.15, 0.22, 0.33, 0.5, 0.75, 1.1, 1.7], np.float32)

# The clue's priors. A segment's words start from a blend of the language's frequencies and the text's own: the first
# tells unrelated passages apart, the second the sections of one subject. More mass means longer segments.
_MASS = np.array([100, 400, 1600, 6400, 60, 200, 600, 2000], np.float32)
_OWN_SHARE = np.array([0.2, 0.2, 0.2, 0.2, 1, 1, 1, 1], np.float32)
_CUT_COST = np.array([5, 5, 5, 5, 4, 4, 4, 4], np.float32)


def boundary_probabilities(reading: Reading) -> NDArray[np.float64]:
    """Return each gap's posterior with no training at all: the text itself weighs the candidate priors."""
    n_tokens, n_stems = len(reading._content.terms), len(reading.stems)
    prior = np.broadcast_to(_SYMMETRIC, (n_stems, _lattice.N_PRIORS))
    cost = np.full(_lattice.N_PRIORS, math.log(max(n_tokens, 2)))
    posteriors, evidence = _lattice.posteriors(reading, prior, _SYMMETRIC * n_stems, cost)
    weights = np.exp(evidence.astype(float) - evidence.max())
    return np.minimum(posteriors @ (weights / weights.sum()), 1)


class Cohesion(Evidence):
    """Boundary posteriors of the Bayesian cohesion model at eight scales, and their log-odds."""

    name = "cohesion"
    feature_names = tuple(
        f"{form} {'text' if own == 1 else 'language'} {mass:.0f}"
        for form in ("posterior", "log-odds")
        for mass, own in zip(_MASS, _OWN_SHARE, strict=True)
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def features(self, reading: Reading) -> NDArray[np.float32]:
        terms, _, counts = reading._content
        own = (counts / max(1, len(terms))).astype(np.float32)[:, None]
        prior = own * (_OWN_SHARE * _MASS) + self.lexicon.entries(reading).probabilities[:, None] * (
            (1 - _OWN_SHARE) * _MASS
        )
        posteriors, _ = _lattice.posteriors(reading, prior, _MASS, _CUT_COST)
        return np.concatenate([posteriors, bounded_logit(posteriors)], axis=1)
