"""Training on a moderate matrix in memory, held both document by document and word by word.

Threads then share out blocks of documents, and after that ranges of words. No shard needs a table of its own, so a
second thread takes no further room in the cache, and tasks can be short. Every sum is taken in the order in which the
shards' tables would be added, so the bits are the same as from disk or on a cluster.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, chain, pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._engine.shards import LocalShards, Shards, open_shards
from fhmm._engine.tables import aligned
from fhmm._engine.threads import Threads, sum_in_pairs
from fhmm._factor.counts import Cost, Counts, call_edges
from fhmm._factor.documents import Documents, Parts
from fhmm._factor.passes import Pass, Statistics
from fhmm._kernels import word_sums

# Past these, the copy takes much memory, or a word's documents lie too far apart for the cache.
_MOST_ENTRIES = 1 << 22
_MOST_LOADS = 1 << 23
_MOST_WIDTH = 256
# A word's list in one shard, and the work on its finished row, cost about as much as this many entries.
_LIST_COST, _WORD_COST = 2, 6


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
    """All steps of one fit must be passes of one kind.

    The M-step turns a step's table into the next topics, so the fit's two tables take turns. New ones for each
    iteration would cost it page faults.
    """

    def __init__(self, parts: Parts, runs: list[slice], loads: Floats, threads: Threads) -> None:
        super().__init__(parts, [loads[run] for run in runs], threads)
        self._runs, self._loads = runs, loads
        self._tasks: list[list[_Task]] = []

    def update(self, step: Any) -> Any:
        if not self._tasks:
            self._transpose(step)
        sums: dict[int, Doubles] = {}

        def improve(task: _Task) -> None:
            values, sums[task.number] = step.improve(task.counts, task.loads, task.rows)
            if task.places is not None:
                word_sums.put(values, task.places, self._values)

        self.threads.map(improve, self._longest_first)
        table = next(table for table in self._tables if table is not step.topics)
        self.threads.map(partial(self._gather, table), self._ranges)
        of_shards = (sum_in_pairs(sums[task.number] for task in tasks) for tasks in self._tasks)
        return Statistics(table, sum_in_pairs(of_shards))

    def _gather(self, table: Floats, words: slice) -> None:
        scratch = np.empty((word_sums.TILE_ROWS * len(self._runs).bit_length(), table.shape[1]), np.float32)
        lists = self._starts, self._documents, self._values
        word_sums.gather(*lists, self._rows, table, words.start, words.stop, scratch)

    def _transpose(self, step: Pass) -> None:
        parts = self.threads.map(self._parts.__getitem__, range(len(self._runs)))
        firsts = [0, *accumulate(len(counts.words) for counts in parts)]
        n_words, width = step.topics.shape
        self._starts = np.zeros((len(parts), n_words + 1), np.int32)
        self._documents, self._values = aligned((firsts[-1],), np.int32), aligned((firsts[-1],), np.float32)
        self._rows = step.rows_for(self._loads)
        self._tables = [aligned(step.topics.shape, np.float32) for _ in range(2)]

        def transpose(shard: int) -> list[_Task]:
            counts, run, places = parts[shard], self._runs[shard], np.empty_like(parts[shard].words)
            lists = self._starts[shard], self._documents, places
            word_sums.transpose(counts.offsets, counts.words, run.start, firsts[shard], *lists)
            if step.USES_RAW_COUNTS:
                word_sums.put(counts.values, places, self._values)
            loads, rows = self._loads[run], self._rows[run]
            return [
                _Task(
                    run.start + documents.start,
                    block,
                    loads[documents],
                    rows[documents],
                    None if step.USES_RAW_COUNTS else places[entries],
                )
                for block, documents, entries in counts.blocks(step.cost)
            ]

        self._tasks = self.threads.map(transpose, range(len(parts)))
        self._longest_first = sorted(chain(*self._tasks), key=lambda task: -len(task.counts.words))
        offsets = (self._starts - self._starts[:, :1]).sum(axis=0)
        cost = Cost(width, width * (_LIST_COST * len(parts) + _WORD_COST))
        self._ranges = list(starmap(slice, pairwise(call_edges(offsets, cost))))
