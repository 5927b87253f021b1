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


def map_in_order(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    n_jobs: int | None,
    cost: Callable[[Item], int] = lambda _: 1,
) -> Iterator[Result]:
    """Yield ``function(item)`` in order, reading one item ahead for each thread.

    Behind an item of great ``cost`` it reads as many more as will keep the other threads busy meanwhile.
    The pool lives for one call, so a process can fork afterwards. Only Ctrl-C, or a caller who stops early, does not
    wait for the items that threads have begun.
    """
    n_threads = thread_count(n_jobs)
    if n_threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(n_threads)
    pending: deque[tuple[Future[Result], int]] = deque()
    waits, total_cost = True, 0
    try:
        for item in items:
            pending.append((pool.submit(function, item), cost(item)))
            total_cost += pending[-1][1]
            while len(pending) > n_threads and total_cost >= n_threads * pending[0][1]:
                total_cost -= pending[0][1]
                yield pending.popleft()[0].result()
        while pending:
            yield pending.popleft()[0].result()
    except (KeyboardInterrupt, GeneratorExit):
        waits = False
        raise
    finally:
        pool.shutdown(waits, cancel_futures=True)
