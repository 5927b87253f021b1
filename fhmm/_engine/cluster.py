"""Shards that stay on the workers of a Dask cluster.

Each shard has a home worker, and every task is tied to it, so Dask never moves the data. When a worker dies, its
shards are sent to the others, and their states are rebuilt by repeating the steps since they were last fetched.
"""

import copy
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass
from operator import getitem
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from fhmm._engine.cluster_map import Parcel, check_client, worker_threads
from fhmm._engine.threads import Threads

Shard = TypeVar("Shard")
Result = TypeVar("Result")

# The old steps that are kept for a repeat. Past this, and past the size of the states, the states are fetched instead.
HISTORY_BYTES = 1 << 28
_MOST_LOSSES = 10
_POLL_SECONDS = 0.5


@dataclass
class _Placed:
    """A shard's home, and the futures of its data and its state."""

    worker: str
    data: Any
    state: Any


class ClusterShards(Generic[Shard]):
    """The statistics are added along the same tree as on threads, so equal machines give equal bits."""

    def __init__(self, parts: Sequence[Shard], states: Sequence[NDArray[Any]], threads: Threads, client: Any) -> None:
        check_client(client)
        self.threads = threads
        self._parts, self._states, self._client = parts, states, client
        self._placed: dict[int, _Placed] = {}
        self._history: list[Callable[..., Any]] = []
        self._history_bytes = 0
        # For each shard, how many steps of the history this process's copy of its state has had.
        self._fetched_at = [0] * len(states)

    def sum(self, step: Callable[[Shard], Result]) -> Result:
        def attempt() -> Result:
            sent = self._send(step, self._placed[0].worker)
            return self._add_up(lambda shard: self._submit(shard.worker, 0, _apply, sent, shard.data))

        return self._surviving_losses(attempt)

    def update(self, step: Callable[[Shard, NDArray[Any]], Result]) -> Result:
        def attempt() -> Result:
            sent, moved = self._send(step, self._placed[0].worker), []

            def advance(shard: _Placed) -> Any:
                both = self._submit(shard.worker, 0, _advance, sent, shard.data, shard.state)
                moved.append((shard, self._submit(shard.worker, 1, getitem, both, 0)))
                return self._submit(shard.worker, 1, getitem, both, 1)

            total = self._add_up(advance)
            for shard, state in moved:
                shard.state = state
            return total

        total = self._surviving_losses(attempt)
        self._history.append(step)
        self._history_bytes += _size(step)
        if self._history_bytes > max(HISTORY_BYTES, sum(state.nbytes for state in self._states)):
            self.states()
        return total

    def states(self) -> Sequence[NDArray[Any]]:
        def attempt() -> None:
            for place, state in enumerate(self._states):
                state[...] = self._result(self._placed[place].state).content
                self._fetched_at[place] = len(self._history)

        if self._history:
            self._surviving_losses(attempt)
            self._forget_history()
        return self._states

    def restore(self, states: Sequence[NDArray[Any]]) -> None:
        for mine, given in zip(self._states, states, strict=True):
            mine[...] = given
        self.close()

    def close(self) -> None:
        """Let the workers drop the shards."""
        for shard in self._placed.values():
            for future in filter(None, (shard.data, shard.state)):
                future.release()
        self._placed.clear()
        self._forget_history()

    def _forget_history(self) -> None:
        self._history, self._history_bytes, self._fetched_at = [], 0, [0] * len(self._states)

    def _surviving_losses(self, attempt: Callable[[], Result]) -> Result:
        for _ in range(_MOST_LOSSES):
            workers = worker_threads(self._client)
            try:
                self._place(workers)
                return attempt()
            except Exception as error:
                # A loss shows as one of many errors, and the scheduler may hear of it a moment after this process.
                time.sleep(_POLL_SECONDS)
                if workers.keys() <= self._client.nthreads().keys():
                    if not isinstance(error, CancelledError):
                        raise
                    self._placed.clear()
        raise ConnectionError(
            f"The cluster lost a worker {_MOST_LOSSES} times in one iteration. Check the workers' memory."
        )

    def _place(self, workers: dict[str, int]) -> None:
        """Give every shard without a living home one. Neighbours share it, so that their sums need not travel."""
        self._placed = {place: shard for place, shard in self._placed.items() if shard.worker in workers}
        homeless = [place for place in range(len(self._parts)) if place not in self._placed]
        slots = [worker for worker, n_threads in sorted(workers.items()) for _ in range(n_threads)]
        history: dict[int, Any] = {}
        for rank, place in enumerate(homeless):
            worker = slots[rank * len(slots) // len(homeless)]
            shard = _Placed(worker, self._send(self._parts[place], worker), None)
            if self._states:
                shard.state = self._send(self._states[place], worker)
                for turn in range(self._fetched_at[place], len(self._history)):
                    history[turn] = history.get(turn) or self._send(self._history[turn], worker)
                    shard.state = self._submit(worker, 0, _repeat, history[turn], shard.data, shard.state)
            self._placed[place] = shard

    def _add_up(self, leaf: Callable[[_Placed], Any]) -> Any:
        total = self._subtree(leaf, 0, 1 << (len(self._parts) - 1).bit_length())
        try:
            return self._result(total).content
        finally:
            # Dask keeps a fetched future in a reference cycle, and with it a table on the worker.
            total.release()

    def _subtree(self, leaf: Callable[[_Placed], Any], first: int, width: int) -> Any:
        if width == 1:
            return leaf(self._placed[first])
        left, middle = self._subtree(leaf, first, width // 2), first + width // 2
        if middle >= len(self._parts):
            return left
        return self._submit(self._placed[first].worker, 1, _add, left, self._subtree(leaf, middle, width // 2))

    def _send(self, content: object, worker: str) -> Any:
        return self._client.scatter(Parcel(content), workers=[worker], hash=False, timeout=_POLL_SECONDS)

    def _submit(self, worker: str, priority: int, function: Callable[..., Any], *arguments: Any) -> Any:
        """Tasks that free a table get priority over those that make one."""
        return self._client.submit(function, *arguments, workers=[worker], priority=priority, pure=False)

    def _result(self, future: Any) -> Any:
        """Wait, but not for a task that is tied to a worker which has gone.

        Dask's own timeout would cancel the transfer. A long one would then never end, and one that had not begun would
        make all the client's later fetches fail. So a thread waits without a timeout.
        """
        fetched: Future[Any] = Future()

        def fetch() -> None:
            try:
                fetched.set_result(future.result())
            except BaseException as error:
                fetched.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        while not wait([fetched], _POLL_SECONDS).done:
            if {shard.worker for shard in self._placed.values()} - self._client.nthreads().keys():
                raise ConnectionError("A worker has left the cluster.")
        return fetched.result()


def _size(step: object) -> int:
    buffers: list[pickle.PickleBuffer] = []
    header = pickle.dumps(step, protocol=5, buffer_callback=buffers.append)
    return len(header) + sum(buffer.raw().nbytes for buffer in buffers)


# What follows runs on the workers. Dask may run a task twice, so none changes its arguments.


def _apply(step: Parcel, shard: Parcel) -> Parcel:
    return Parcel(step.content(shard.content))


def _advance(step: Parcel, shard: Parcel, state: Parcel) -> tuple[Parcel, Parcel]:
    moved = np.array(state.content)
    return Parcel(moved), Parcel(step.content(shard.content, moved))


def _repeat(step: Parcel, shard: Parcel, state: Parcel) -> Parcel:
    return _advance(step, shard, state)[0]


def _add(left: Parcel, right: Parcel) -> Parcel:
    total = copy.deepcopy(left.content)
    total += right.content
    return Parcel(total)
