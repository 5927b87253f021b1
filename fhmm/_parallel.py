"""Work on threads, with results that do not depend on how many there are."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import TypeVar

from fhmm._config import available_cores
from fhmm._errors import Option, OptionError

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(n_jobs: int | None) -> int:
    """Read ``n_jobs`` as scikit-learn does: ``None`` is one thread, -1 all cores, -2 all but one."""
    if n_jobs is None:
        return 1
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise OptionError(
            Option("n_jobs"), f" must be None, a positive number of threads or -1 for all cores, not {n_jobs!r}."
        )
    return int(n_jobs) if n_jobs > 0 else max(1, available_cores() + 1 + int(n_jobs))


def map_in_order(function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None) -> Iterator[Result]:
    """Yield ``function(item)`` in order, reading only a few items ahead.

    The pool lives for one call, so a process can fork afterwards. Only Ctrl-C, or a caller who stops early, does not
    wait for the items that threads have begun.
    """
    n_threads = thread_count(n_jobs)
    if n_threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(n_threads)
    pending: deque[Future[Result]] = deque()
    waits = True
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > n_threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except (KeyboardInterrupt, GeneratorExit):
        waits = False
        raise
    finally:
        pool.shutdown(waits, cancel_futures=True)
