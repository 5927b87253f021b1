"""Boundary posteriors under the Bayesian model of lexical cohesion (Utiyama & Isahara; Eisenstein & Barzilay)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._kernels import cohesion
from fhmm._reading.reading import Reading

N_PRIORS = 8
# A segment's longest span, in units and in content words. The bounds keep the time linear.
MAX_UNITS, MAX_TOKENS = 400, 2000


def posteriors(
    reading: Reading, prior: NDArray[np.floating], prior_mass: ArrayLike, cut_cost: ArrayLike
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return each gap's boundary posterior (n_gaps, 8) and the log evidence (8,), under eight Dirichlet priors.

    ``prior`` (n_stems, 8) holds each word's pseudo-count, and ``prior_mass`` (8,) their sum over all possible words.
    Each segment costs ``cut_cost`` (8,) nats.
    """
    terms, starts, counts = reading._content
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
