"""Katz's G model of how often a word occurs in a document.

A word has a triple: ``presence``, P(k >= 1); ``topicality``, P(k >= 2 | k >= 1); and ``burst``, the mean count
where k >= 2. Reynar calls them alpha, gamma and B.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._word_models.good_turing import smooth_counts

UNKNOWN_TRIPLE = (0.02, 0.3, 3.0)
# Each word's estimates start from the shared triple, as if it had been seen in this many documents.
_PRIOR_DOCUMENTS = 4.0
_LOWEST = np.array([1e-7, 1e-3, 2.01], dtype=np.float32)
_HIGHEST = np.array([0.99, 0.99, 1e3], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class KatzCounts:
    """All that the model needs of a corpus. The counts of two shards add."""

    n_documents: int
    present: NDArray[np.int64]  # (n_terms,) documents that use the word
    topical: NDArray[np.int64]  # (n_terms,) documents that use it twice or more
    topical_uses: NDArray[np.float64]  # (n_terms,) its uses in those

    @classmethod
    def from_matrix(cls, counts: Any) -> Self:
        """Count a dense or sparse ``(n_documents, n_terms)`` matrix, whose documents each keep to one topic."""
        from scipy import sparse

        matrix = sparse.csr_array(counts)
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        if not (np.isfinite(matrix.data) & (matrix.data >= 0)).all():
            raise ValueError("Word counts must be finite and not negative.")
        n_documents, n_terms = matrix.shape
        repeated = matrix.data >= 2
        return cls(
            n_documents,
            np.bincount(matrix.indices[matrix.data > 0], minlength=n_terms),
            np.bincount(matrix.indices[repeated], minlength=n_terms),
            np.bincount(matrix.indices[repeated], matrix.data[repeated], minlength=n_terms).astype(np.float64),
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.n_documents + other.n_documents,
            self.present + other.present,
            self.topical + other.topical,
            self.topical_uses + other.topical_uses,
        )


def fit_katz(counts: KatzCounts) -> NDArray[np.float32]:
    """Return ``(n_terms + 1, 3)`` triples. The last is shared by unknown words."""
    shared_presence, shared_topicality, shared_burst = UNKNOWN_TRIPLE
    present = smooth_counts(counts.present)
    topical = np.minimum(smooth_counts(counts.topical), present)
    prior = _PRIOR_DOCUMENTS
    extra_uses = counts.topical_uses - 2 * counts.topical
    triples = np.column_stack(
        [
            (present + 1) / (counts.n_documents + 1 / shared_presence),
            (topical + prior * shared_topicality) / (present + prior),
            2 + (extra_uses + prior * (shared_burst - 2)) / (counts.topical + prior),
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
