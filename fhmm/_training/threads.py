"""Threads that last for one fit, since an iteration can be as short as the start of a pool."""

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from fhmm._parallel import thread_count

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_this_thread = threading.local()


class _Abandoned(Exception):
    """Ends a helper thread's task once its result is no longer wanted."""


def check_interrupt() -> None:
    """Call between the kernel calls of a long task: Ctrl-C reaches only the main thread by itself."""
    stop = getattr(_this_thread, "stop", None)
    if stop is not None and stop.is_set():
        raise _Abandoned


def spare_buffers(n_bytes: int) -> list[Any]:
    """Return the list in which this fit's tasks leave buffers of one size for each other. Outside a task it is new."""
    spares = getattr(_this_thread, "spares", None)
    return [] if spares is None else spares.setdefault(n_bytes, [])


class Threads:
    """The calling thread and ``n_jobs - 1`` helpers. None outlives the ``with`` block, so a process can fork."""

    def __init__(self, n_jobs: int | None) -> None:
        self._n_helpers = thread_count(n_jobs) - 1
        self._pool: ThreadPoolExecutor | None = None
        self._spares: dict[int, list[Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown()
        for buffers in self._spares.values():
            buffers.clear()

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Return ``function(item)`` for each item. Items are started in order."""
        outer, _this_thread.spares = getattr(_this_thread, "spares", None), self._spares
        try:
            return self._map(function, items)
        finally:
            _this_thread.spares = outer

    def _map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        n_helpers = min(self._n_helpers, len(items) - 1)
        if n_helpers <= 0:
            return [function(item) for item in items]
        if self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self._n_helpers)
        results: list[Any] = [None] * len(items)
        places = iter(range(len(items)))
        lock, stop = threading.Lock(), threading.Event()

        def work() -> None:
            while not stop.is_set():
                with lock:
                    place = next(places, None)
                if place is None:
                    return
                results[place] = function(items[place])

        def help_out() -> None:
            _this_thread.stop, _this_thread.spares = stop, self._spares
            try:
                work()
            except _Abandoned:
                pass
            except BaseException:
                stop.set()
                raise

        try:
            helpers = [self._pool.submit(help_out) for _ in range(n_helpers)]
            work()
            for helper in helpers:
                helper.result()
        finally:
            stop.set()
        return results

    def sum(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Result:
        """Add up ``function(item)`` with ``+=``, over at least one item.

        Neighbours are added in pairs, then pairs of pairs. The tree depends on the number of items alone, so the
        bits do not depend on the threads; rounding errors grow only with its depth, so float32 keeps counting;
        and whichever thread finishes the second of a pair adds it, so no thread waits.
        """
        waiting: dict[tuple[int, int], Any] = {}
        lock = threading.Lock()

        def climb(place: int) -> None:
            total: Any = function(items[place])
            width = 1
            while width < len(items):
                if (place ^ 1) * width < len(items):
                    with lock:
                        other = waiting.pop((width, place ^ 1), None)
                        if other is None:
                            waiting[width, place] = total
                            return
                    if place & 1:
                        total, other = other, total
                    total += other
                    del other
                place, width = place // 2, width * 2
            waiting[width, place] = total

        self.map(climb, range(len(items)))
        return waiting.popitem()[1]
