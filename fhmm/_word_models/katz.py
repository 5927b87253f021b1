"""Katz's G model of how often a word occurs in a document.

A word has a triple: ``presence``, P(k >= 1); ``topicality``, P(k >= 2 | k >= 1); and ``burst``, the mean count
where k >= 2. Reynar calls them alpha, gamma and B.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fhmm._word_models.good_turing import smooth_counts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNKNOWN_TRIPLE = (0.02, 0.3, 3.0)
# Each word's estimates start from the shared triple, as if it had been seen in this many documents.
_PRIOR_DOCUMENTS = 4.0
_LOWEST = np.array([1e-7, 1e-3, 2.01], dtype=np.float32)
_HIGHEST = np.array([0.99, 0.99, 1e3], dtype=np.float32)


def fit_katz(shards: Iterable["csr_array"]) -> NDArray[np.float32]:
    """Return ``(n_terms + 1, 3)`` triples, of which unknown words share the last.

    Each shard holds ``(n_documents, n_terms)`` counts, of documents that each keep to one topic.
    """
    n_documents, totals = 0, np.zeros((3, 1))
    for counts in shards:
        n_documents, repeated = n_documents + counts.shape[0], counts.data >= 2
        weights = counts.data > 0, repeated, (counts.data - 2) * repeated
        totals = totals + np.array([np.bincount(counts.indices, weight, counts.shape[1]) for weight in weights])
    n_present, n_topical, extra_uses = totals.astype(np.int64)
    shared_presence, shared_topicality, shared_burst = UNKNOWN_TRIPLE
    present = smooth_counts(n_present)
    topical = np.minimum(smooth_counts(n_topical), present)
    prior = _PRIOR_DOCUMENTS
    triples = np.column_stack(
        [
            (present + 1) / (n_documents + 1 / shared_presence),
            (topical + prior * shared_topicality) / (present + prior),
            2 + (extra_uses + prior * (shared_burst - 2)) / (n_topical + prior),
        ]
    )
    return np.clip(np.vstack([triples, UNKNOWN_TRIPLE]).astype(np.float32), _LOWEST, _HIGHEST)


def log_ratios(triples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return ``(n, 9)``: log G(right) - log P(right | left), at ``3 * left + right``, for counts clipped at 2."""
    if not ((triples >= _LOWEST) & (triples <= _HIGHEST)).all():
        raise ValueError("the word-frequency model has a parameter out of range")
    presence, topicality, burst = triples.astype(np.float64).T
    more = 1 - 1 / (burst - 1)  # the chance that a topical word comes once more
    none, once = 1 - presence, presence * (1 - topicality)
    ratios = np.ones((len(triples), 9))
    ratios[:, 3] = none / (1 - topicality)
    ratios[:, 4] = once * (burst - 1) / topicality
    ratios[:, 5] = presence / more
    ratios[:, 6] = none * (burst - 1)
    ratios[:, 7] = once * (burst - 1) / more
    ratios[:, 8] = presence * topicality / more**2
    return np.log(ratios).astype(np.float32)
