"""Boundary posteriors when each passage draws a topic, and then a word distribution of its own around it."""

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles
from fhmm._engine.tables import padded_width
from fhmm._kernels import topic_cohesion, units
from fhmm._reading.reading import Content

# A passage's longest span, in units and in content words. The bounds keep the time linear.
MAX_UNITS, MAX_TOKENS = 400, 2000
# Of probabilities and pseudo-counts, so that no text is impossible.
_FLOOR = 1e-12


def posteriors(
    content: Content,
    bases: NDArray[np.floating],
    concentration: float,
    entry_prob: NDArray[np.floating],
    exit_prob: NDArray[np.floating],
) -> tuple[Doubles, float]:
    """Return the probability that a passage ends at each gap (n_gaps,), and the text's log-likelihood.

    A passage draws a topic ``k`` from ``entry_prob`` (n_topics,), and its word distribution from
    ``Dirichlet(concentration * bases[:, k])``, where ``bases`` is (n_stems, n_topics). It ends at a gap with the
    probability in ``exit_prob``, which is broadcast to (n_gaps, n_topics).
    """
    terms, starts, counts = content
    n_units, n_topics = len(starts) - 1, len(entry_prob)
    reach = np.empty(n_units, np.int64)
    units.find_reach(starts, MAX_UNITS, MAX_TOKENS, reach)
    width = padded_width(n_topics)
    prior, exits = np.ones((len(counts), width), np.float32), np.ones((n_units, width), np.float32)
    entries = np.zeros(width, np.float32)
    prior[:, :n_topics] = np.maximum(concentration * bases, _FLOOR)
    exits[:-1, :n_topics] = np.maximum(exit_prob, _FLOOR)
    entries[:n_topics] = np.maximum(entry_prob, _FLOOR)
    longest = (starts[1:] - starts[reach]).max()
    start_prob = np.empty((n_units, min(n_units, MAX_UNITS)), np.float32)
    log_likelihood = topic_cohesion.forward(
        terms,
        starts,
        reach,
        prior,
        np.append(0, np.log(concentration + np.arange(longest)).cumsum()),
        entries,
        exits,
        np.zeros((2, len(counts)), np.int32),
        np.empty(width, np.float32),
        np.empty((n_units, width), np.float32),
        np.empty((2, n_units)),
        start_prob,
    )
    result = np.zeros(n_units + 1)
    topic_cohesion.backward(start_prob, reach, result)
    return np.minimum(result[1:-1], 1), log_likelihood
