"""From ids in text order to a matrix of counts."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import tally

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Tokens counted in one call of the kernel: Ctrl-C is heard between calls.
_BLOCK = 1 << 21


def count_matrix(ids: NDArray[np.int32], offsets: NDArray[np.int64], n_terms: int) -> "csr_matrix":
    """Return documents x terms, with each row's columns in order."""
    from scipy.sparse import csr_matrix, vstack

    n_documents = len(offsets) - 1
    if not n_documents or not n_terms:
        return csr_matrix((n_documents, n_terms), dtype=np.int32)
    edges = np.unique([0, *offsets.searchsorted(np.arange(_BLOCK, len(ids), _BLOCK)), n_documents])
    blocks = []
    for first, last in pairwise(edges):
        columns, counts = np.empty((2, offsets[last] - offsets[first]), np.int32)
        row_ends, places = np.zeros(last - first + 1, np.int64), np.full(n_terms, -1, np.int64)
        n_entries = tally.count_rows(ids, offsets[first : last + 1], places, row_ends[1:], columns, counts)
        block = csr_matrix((counts[:n_entries], columns[:n_entries], row_ends), shape=(last - first, n_terms))
        # Two transpositions sort in linear time, and leave arrays of just the right size.
        blocks.append(block.tocsc().tocsr())
    return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")
