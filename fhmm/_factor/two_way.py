"""Training on a moderate matrix in memory, held both document by document and word by word.

Threads then share out blocks of documents, and after that ranges of words. No shard needs a table of its own, so a
second thread takes no further room in the cache, and tasks can be short. Every sum is taken in the order in which the
shards' tables would be added, so the bits are the same as from disk or on a cluster.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._factor.counts import Cost, Counts, call_edges
from fhmm._factor.documents import Documents, Parts
from fhmm._factor.passes import Pass, Statistics
from fhmm._kernels import word_sums
from fhmm._training.shards import LocalShards, Shards, open_shards
from fhmm._training.tables import aligned, spare_table
from fhmm._training.threads import Threads, sum_in_pairs

# Past these, the copy takes much memory, or a word's documents lie too far apart for the cache.
_MOST_ENTRIES = 1 << 22
_MOST_LOADS = 1 << 23
_MOST_WIDTH = 256
# A word's list in one shard costs about as much as this many entries.
_LIST_COST = 2


@contextmanager
def training_shards(
    documents: Documents, parts: Parts, loads: Floats, n_jobs: int | None, client: Any
) -> Iterator[Shards[Counts]]:
    """Set up training on the documents' ``parts``, with their rows of ``loads`` (n_documents, width) as states."""
    states = [loads[run] for run in documents.runs]
    with open_shards(parts, states=states, n_jobs=n_jobs, client=client) as shards:
        moderate = documents.most_entries <= _MOST_ENTRIES and loads.size <= _MOST_LOADS
        if client is None and not documents.on_disk and moderate and loads.shape[1] <= _MOST_WIDTH:
            shards = TwoWayShards(parts, documents.runs, loads, shards.threads)
        yield shards


class _Task(NamedTuple):
    #: Of its first document.
    number: int
    counts: Counts
    loads: Floats
    rows: Floats
    #: Of its entries in the words' lists. None if their values never change.
    places: NDArray[np.int32] | None


class TwoWayShards(LocalShards[Counts]):
    """All steps of one fit must be passes of one kind."""

    def __init__(self, parts: Parts, runs: list[slice], loads: Floats, threads: Threads) -> None:
        super().__init__(parts, [loads[run] for run in runs], threads)
        self._runs, self._loads = runs, loads
        self._tasks: list[list[_Task]] = []

    def update(self, step: Any) -> Any:
        if not self._tasks:
            self._transpose(step)
        table = spare_table(step.topics.shape)
        sums: dict[int, Doubles] = {}

        def improve(task: _Task) -> None:
            values, sums[task.number] = step.improve(task.counts, task.loads, task.rows)
            if task.places is not None:
                word_sums.put(values, task.places, self._values)

        def add_up() -> Doubles:
            return sum_in_pairs(sum_in_pairs(sums[task.number] for task in tasks) for tasks in self._tasks)

        def gather(first: int, last: int) -> None:
            scratch = np.empty((word_sums.TILE_ROWS * len(self._runs).bit_length(), table.shape[1]), np.float32)
            word_sums.gather(self._starts, self._documents, self._values, self._rows, table, first, last, scratch)

        self.threads.map(improve, self._longest_first)
        # The small sums are a task too, so that no thread waits for them.
        work: list[Callable[[], Any]] = [add_up, *(partial(gather, *words) for words in self._ranges)]
        return Statistics(table, self.threads.map(lambda task: task(), work)[0])

    def _transpose(self, step: Pass) -> None:
        parts = self.threads.map(self._parts.__getitem__, range(len(self._runs)))
        firsts = [0, *accumulate(len(counts.words) for counts in parts)]
        n_words, width = step.topics.shape
        self._starts = np.zeros((len(parts), n_words + 1), np.int32)
        self._documents, self._values = aligned((firsts[-1],), np.int32), aligned((firsts[-1],), np.float32)
        self._rows = step.rows_for(self._loads)

        def transpose(shard: int) -> list[_Task]:
            counts, run, places = parts[shard], self._runs[shard], np.empty_like(parts[shard].words)
            lists = self._starts[shard], self._documents, places
            word_sums.transpose(counts.offsets, counts.words, run.start, firsts[shard], *lists)
            if step.PLAIN:
                word_sums.put(counts.values, places, self._values)
            loads, rows = self._loads[run], self._rows[run]
            return [
                _Task(
                    run.start + documents.start,
                    block,
                    loads[documents],
                    rows[documents],
                    None if step.PLAIN else places[entries],
                )
                for block, documents, entries in counts.blocks(step.cost)
            ]

        self._tasks = self.threads.map(transpose, range(len(parts)))
        self._longest_first = sorted(chain(*self._tasks), key=lambda task: -len(task.counts.words))
        offsets = (self._starts - self._starts[:, :1]).sum(axis=0)
        self._ranges = list(pairwise(call_edges(offsets, Cost(width, width * _LIST_COST * len(parts)))))
