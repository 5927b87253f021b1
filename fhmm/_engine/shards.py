"""Runs of documents, and sums over them that have the same bits on any number of threads or machines."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from fhmm._engine.cluster import ClusterShards
from fhmm._engine.threads import Threads

Shard = TypeVar("Shard")
Shard_co = TypeVar("Shard_co", covariant=True)
Statistics = TypeVar("Statistics")


def cut(offsets: NDArray[Any], size: int) -> list[tuple[int, int]]:
    """Cut documents into at least one run ``(first, last)``, of about equal length and about ``size`` at most.

    ``offsets`` has shape (n_documents + 1,). ``last`` is excluded. A document is never split.
    """
    n_documents, start, total = len(offsets) - 1, int(offsets[0]), int(offsets[-1] - offsets[0])
    n_runs = max(1, -(-total // size))
    # A count that common numbers of cores divide leaves none of them idle at the end.
    n_runs = 1 << (n_runs - 1).bit_length() if n_runs <= 8 else -(-n_runs // 4) * 4
    marks = np.array([start + total * run // n_runs for run in range(1, n_runs)], offsets.dtype)
    edges = sorted({0, *np.searchsorted(offsets, marks).tolist(), n_documents})
    return list(pairwise(edges)) or [(0, 0)]


class Shards(Protocol[Shard_co]):
    """A model's training data. A step must pickle, and return fresh statistics that support ``+=``."""

    @property
    def threads(self) -> Threads:
        """This machine's threads, for the M-step."""

    def sum(self, step: Callable[[Shard_co], Statistics]) -> Statistics:
        """Add up ``step(shard)``."""

    def update(self, step: Callable[[Shard_co, NDArray[Any]], Statistics]) -> Statistics:
        """Add up ``step(shard, state)``, which may change the shard's state in place."""

    def states(self) -> Sequence[NDArray[Any]]:
        """Bring the arrays that were given as ``states`` up to date, and return them."""

    def restore(self, states: Sequence[NDArray[Any]]) -> None:
        """Overwrite the states."""


class LocalShards(Generic[Shard]):
    """Shards that this process works on."""

    def __init__(self, parts: Sequence[Shard], states: Sequence[NDArray[Any]], threads: Threads) -> None:
        self._parts = parts
        self._states = states
        self.threads = threads

    def sum(self, step: Callable[[Shard], Statistics]) -> Statistics:
        return self.threads.sum(lambda place: step(self._parts[place]), range(len(self._parts)))

    def update(self, step: Callable[[Shard, NDArray[Any]], Statistics]) -> Statistics:
        return self.threads.sum(lambda place: step(self._parts[place], self._states[place]), range(len(self._parts)))

    def states(self) -> Sequence[NDArray[Any]]:
        return self._states

    def restore(self, states: Sequence[NDArray[Any]]) -> None:
        for mine, given in zip(self._states, states, strict=True):
            mine[...] = given


@contextmanager
def open_shards(
    parts: Sequence[Shard], *, states: Sequence[NDArray[Any]] = (), n_jobs: int | None = None, client: Any = None
) -> Iterator[Shards[Shard]]:
    """Set up training on ``parts``: on threads, or on the workers of a Dask ``client``.

    ``parts`` may build each shard when it is asked for. ``states`` is empty, or one array for each shard.
    """
    with Threads(n_jobs) as threads:
        if client is None:
            yield LocalShards(parts, states, threads)
        else:
            with closing(ClusterShards(parts, states, threads, client)) as shards:
                yield shards
