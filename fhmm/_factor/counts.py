"""A run of documents as the kernels take it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._engine.threads import check_interrupt, tapered

# Multiply-adds in the average call of a kernel, at most: a few hundredths of a second, after which Ctrl-C is heard.
WORK_PER_CALL = 1 << 28
# Likewise. A call on this many takes under a millisecond, so a moderate matrix has tasks for many threads.
ENTRIES_PER_CALL = 1 << 16


class Cost(NamedTuple):
    """The multiply-adds for an entry and for a row, and the number of rows that a kernel takes together."""

    entry: int
    row: int
    step: int = 1


def call_edges(offsets: NDArray[np.integer], cost: Cost) -> list[int]:
    """Return the edges that cut the rows of a sparse matrix into calls of a kernel, the longest first."""
    n_rows, n_entries = len(offsets) - 1, int(offsets[-1])
    total = n_entries * cost.entry + n_rows * cost.row
    n_calls = max(-(-total // WORK_PER_CALL), -(-n_entries // ENTRIES_PER_CALL))
    if n_calls <= 1:
        return [0, n_rows]
    starts = np.arange(0, n_rows, cost.step)
    work = offsets[starts].astype(np.int64) * cost.entry + starts * cost.row
    marks = [task.start for task in tapered(total, n_calls)]
    return sorted({*starts[work.searchsorted(marks, side="right") - 1].tolist(), n_rows})


class Counts(NamedTuple):
    """Rows of a CSR matrix. The offsets start at 0, and no row has a word twice."""

    offsets: NDArray[np.int64]
    words: NDArray[np.int32]
    values: Floats

    @property
    def n_documents(self) -> int:
        return len(self.offsets) - 1

    def blocks(self, cost: Cost) -> Iterator["Block"]:
        """Yield the documents for each call of a kernel, at least once. The cuts depend on the data alone."""
        for first, last in pairwise(call_edges(self.offsets, cost)):
            check_interrupt()
            entries = slice(int(self.offsets[first]), int(self.offsets[last]))
            offsets = self.offsets[first : last + 1] - entries.start
            yield Block(Counts(offsets, self.words[entries], self.values[entries]), slice(first, last), entries)

    def row_sums(self, values: NDArray[np.floating]) -> Doubles:
        """Return the sum of ``values``, one for each entry, over each document."""
        sums = np.zeros(self.n_documents)
        filled = np.flatnonzero(np.diff(self.offsets))
        sums[filled] = np.add.reduceat(values, self.offsets[filled], dtype=float)
        return sums


class Block(NamedTuple):
    """Some documents of a run, and where they and their entries lie in it."""

    counts: Counts
    documents: slice
    entries: slice
