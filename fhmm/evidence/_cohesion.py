"""Clue and method: each segment repeats words of its own (Utiyama & Isahara; Eisenstein & Barzilay)."""

import math

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Floats
from fhmm._kernels import clues, units
from fhmm._reading.reading import Reading
from fhmm._word_models.lexicon import Lexicon
from fhmm.evidence._compiled import CompiledClue, text_of

N_PRIORS = 8
# A segment's longest span, in units and in content words. The bounds keep the time linear.
MAX_UNITS, MAX_TOKENS = 400, 2000

# A prior's mass sets the scale: more mass, longer segments. Part of it goes to the text's own words, and the rest is
# left for words that might have come and did not, which keeps long texts from being cut too finely.
_OWN_SHARE = 0.3
_CANDIDATE_MASSES = np.array([150, 220, 330, 500, 750, 1100, 1700, 2500], np.float32)
_CANDIDATE_SHARES = np.array([[_OWN_SHARE], [0]], np.float32) * _CANDIDATE_MASSES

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


def cohesion_task(
    reading: Reading, mass: Floats, shares: Floats, language: Floats, cost_weight: float
) -> clues.Cohesion:
    """Return the model under eight Dirichlet priors, in which a segment costs ``cost_weight`` log(n_tokens) nats."""
    terms, starts, _ = reading.content
    reach = np.empty(len(starts) - 1, np.int64)
    # Up to 40 MB. NumPy asks for huge pages, without which the page faults would double the time.
    space = np.empty((units.find_reach(starts, MAX_UNITS, MAX_TOKENS, reach), N_PRIORS), np.float32)
    return clues.Cohesion(mass, shares, language, cost_weight * math.log(max(len(terms), 20)), reach, space)


def boundary_posteriors(reading: Reading, task: clues.Cohesion) -> tuple[Floats, Floats]:
    """Return each gap's boundary posterior (n_gaps, 8), and the log evidence (8,)."""
    posteriors, evidence = np.zeros((len(reading.gaps), N_PRIORS), np.float32), np.zeros(N_PRIORS, np.float32)
    if len(posteriors):
        task.posteriors(text_of(reading), posteriors, evidence)
    return posteriors, evidence


def boundary_probabilities(reading: Reading) -> NDArray[np.float64]:
    """Return each gap's posterior with no training at all: the text itself weighs the candidate priors."""
    no_language = np.zeros(len(reading.vocabulary_ids), np.float32)
    task = cohesion_task(reading, _CANDIDATE_MASSES, _CANDIDATE_SHARES, no_language, 0.8)
    posteriors, evidence = boundary_posteriors(reading, task)
    weights = np.exp(evidence[:-1].astype(float) - evidence[:-1].max())
    # The likeliest mass also cuts at mere bursts of a word, so each candidate hands its weight to the next larger.
    return np.minimum(posteriors[:, 1:] @ (weights / weights.sum()), 1)


class Cohesion(CompiledClue):
    """Boundary posteriors of the Bayesian cohesion model under eight priors, and how well each prior fits the text."""

    name = "cohesion"
    feature_names = tuple(
        f"{form} {'language' if language else 'text'} {mass:.0f}"
        for form in ("posterior", "log-odds", "fit")
        for mass, language in zip(_MASS, _FROM_LANGUAGE, strict=True)
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def task(self, reading: Reading) -> clues.Task:
        return cohesion_task(reading, _MASS, _SHARES, self.lexicon.entries(reading).probabilities, 0.7)
