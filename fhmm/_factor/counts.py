"""A run of documents as the kernels take it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._training.threads import check_interrupt

# Multiply-adds in one call of a kernel: a few hundredths of a second, after which Ctrl-C is heard.
WORK_PER_CALL = 1 << 28


class Counts(NamedTuple):
    """Rows of a CSR matrix. The offsets start at 0, and no row has a word twice."""

    offsets: NDArray[np.int64]
    words: NDArray[np.int32]
    values: Floats

    @property
    def n_documents(self) -> int:
        return len(self.offsets) - 1

    def blocks(self, entry_work: int, document_work: int, step: int = 1) -> Iterator[tuple[NDArray[np.int64], slice]]:
        """Yield the offsets and the rows for each call of a kernel, in multiples of ``step`` documents."""
        edges = [0, self.n_documents]
        if len(self.words) * entry_work + self.n_documents * document_work > WORK_PER_CALL:
            starts = np.arange(0, self.n_documents, step)
            calls = (self.offsets[starts] * entry_work + starts * document_work) // WORK_PER_CALL
            edges[1:1] = starts[1:][np.diff(calls) > 0].tolist()
        for first, last in pairwise(edges):
            check_interrupt()
            yield self.offsets[first : last + 1], slice(first, last)

    def row_sums(self, values: NDArray[np.floating]) -> Doubles:
        """Return the sum of ``values``, one for each entry, over each document."""
        sums = np.zeros(self.n_documents)
        filled = np.flatnonzero(np.diff(self.offsets))
        sums[filled] = np.add.reduceat(values, self.offsets[filled], dtype=float)
        return sums
