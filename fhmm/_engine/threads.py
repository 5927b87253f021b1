"""Threads that last for one fit, since an iteration can be as short as the start of a pool."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise, starmap
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from fhmm._parallel import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_this_thread = threading.local()
# Between two looks for an interruption, by a thread that waits.
_POLL_SECONDS = 0.05


class _Abandoned(Exception):
    """Ends a task once its result is no longer wanted."""


def check_interrupt() -> None:
    """Call between the kernel calls of a long task: Ctrl-C reaches only the main thread by itself."""
    job = getattr(_this_thread, "job", None)
    while job is not None:
        if job.stopped:
            raise _Abandoned
        job = job.outer


def tapered(n_items: int, n_tasks: int, step: int = 1) -> list[slice]:
    """Cut items into at most ``n_tasks`` ranges that shrink evenly, so that threads finish close together."""
    n_steps = -(-n_items // step)
    edges = {min(n_items, (n_steps - n_steps * left**2 // n_tasks**2) * step) for left in range(n_tasks + 1)}
    return list(starmap(slice, pairwise(sorted(edges))))


def sum_in_pairs(terms: Iterable[Result]) -> Result:
    """Add up at least one term with ``+=``, along the tree of ``Threads.sum``, holding few of them at a time."""
    pending: list[Any] = []
    for count, term in enumerate(terms, 1):
        pending.append(term)
        for _ in range((count & -count).bit_length() - 1):
            _add_last(pending)
    while len(pending) > 1:
        _add_last(pending)
    return pending[0]


def _add_last(pending: list[Any]) -> None:
    last = pending.pop()
    pending[-1] += last


class _Job:
    """One call of ``Threads.map``. Its tasks last a fraction of a millisecond, so it does as little as it can."""

    def __init__(self, function: Callable[[Any], Any], items: Sequence[Any]) -> None:
        self._function, self._items = function, items
        self._n_started = self._n_helping = 0
        self._lock = threading.Lock()
        self._done: SimpleQueue[None] = SimpleQueue()
        self._errors: list[BaseException] = []
        self.results: list[Any] = [None] * len(items)
        self.stopped = False
        #: The job whose task started this one.
        self.outer: _Job | None = getattr(_this_thread, "job", None)

    def work(self) -> None:
        while not self.stopped:
            with self._lock:
                place = self._n_started
                self._n_started += 1
            if place >= len(self._items):
                return
            self.results[place] = self._function(self._items[place])

    def help(self) -> None:
        with self._lock:
            if self._n_started >= len(self._items):  # nobody waits for a helper that woke up too late
                return
            self._n_helping += 1
        _this_thread.job = self
        try:
            self.work()
        except BaseException as error:
            if not self.stopped:
                self._errors.append(error)
            self.stopped = True
        _this_thread.job = None
        self._done.put(None)

    def lead(self) -> None:
        """Work, wait for the helpers, and raise an error of theirs."""
        _this_thread.job = self
        with suppress(_Abandoned):
            self.work()
            n_finished = 0
            while n_finished < self._n_helping and not self._errors:
                self._done.get()
                n_finished += 1
        if self._errors:
            raise self._errors.pop(0)
        check_interrupt()

    def close(self) -> None:
        """Drop the work and its results: an idle helper still holds this job, which must not keep a table alive."""
        self._function, self._items, self.results, self._errors = id, (), [], []


class Threads:
    """The calling thread and ``n_jobs - 1`` helpers. None outlives the ``with`` block, so a process can fork.

    A task may itself call ``map``, and the helpers that are idle then join in.
    """

    def __init__(self, n_jobs: int | None) -> None:
        self._most_helpers = thread_count(n_jobs) - 1
        self._helpers: list[threading.Thread] = []
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._n_wanted = 0  # helpers, by all the calls of map that are under way
        self._n_unconsumed = 0  # items that all the calls of feed have started
        self._lock, self._consumed = threading.Lock(), threading.Condition()

    def __reduce__(self) -> tuple[Any, ...]:
        """A step that is sent to a cluster has one thread there."""
        return Threads, (None,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        # One whose start Ctrl-C cut short cannot be joined. It finds no work, and ends at once.
        for helper in filter(threading.Thread.is_alive, self._helpers):
            helper.join()

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Return ``function(item)`` for each item. Items are started in order."""
        n_helpers = min(self._most_helpers, len(items) - 1)
        if n_helpers <= 0:
            return [function(item) for item in items]
        job = _Job(function, items)
        try:
            with self._lock:
                self._n_wanted += n_helpers
                for _ in range(n_helpers):
                    self._jobs.put(job)
                while len(self._helpers) < min(self._n_wanted, self._most_helpers):
                    self._helpers.append(threading.Thread(target=self._serve, name="fhmm", daemon=True))
                    self._helpers[-1].start()
            job.lead()
            return job.results
        finally:
            # Before any call, where a second Ctrl-C could be heard and leave the helpers at work.
            _this_thread.job, job.stopped = job.outer, True
            job.close()
            with self._lock:
                self._n_wanted -= n_helpers

    def _serve(self) -> None:
        while (job := self._jobs.get()) is not None:
            job.help()
        self._jobs.put(None)

    def feed(self, produce: Callable[[Item], Result], items: Sequence[Item], consume: Callable[[Result], None]) -> None:
        """Call ``consume(produce(item))`` for each item. Results are consumed one at a time, in the items' order.

        An early result is left for the thread that consumes the one before. So that few pile up behind a slow
        thread, only a call's oldest item may start while two for each thread are unconsumed, in all calls together.
        """
        early: dict[int, Result] = {}
        turn, most, consumed = 0, 2 * (1 + self._most_helpers), self._consumed

        def work(place: int) -> None:
            nonlocal turn
            with consumed:
                while place > turn and self._n_unconsumed >= most:
                    consumed.wait(_POLL_SECONDS)
                    check_interrupt()
                self._n_unconsumed += 1
            result = produce(items[place])
            with consumed:
                early[place] = result
                my_turn = place == turn
            del result
            while my_turn:
                consume(early.pop(turn))
                with consumed:
                    turn, self._n_unconsumed = turn + 1, self._n_unconsumed - 1
                    my_turn = turn in early
                    consumed.notify_all()

        self.map(work, range(len(items)))

    def sum(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Result:
        """Add up ``function(item)`` with ``+=``, over at least one item.

        Neighbours are added in pairs, then pairs of pairs. The tree depends on the number of items alone, so the
        bits do not depend on the threads; rounding errors grow only with its depth, so float32 keeps counting;
        and whichever thread finishes the second of a pair adds it, so only the last addition keeps the others waiting.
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
