"""An ordered, lazy map over a Dask cluster. Nothing here imports Dask: the caller's client is all that is needed."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_WAIT_FOR_WORKERS_SECONDS = 60
# A task costs the scheduler a few milliseconds, so small items travel together.
_BATCH_ITEMS = 32
_BATCH_SIZE = 200_000


class Parcel:
    """Keeps Dask from looking inside a list, a tuple or a dataclass for tasks of its own."""

    def __init__(self, content: Any) -> None:
        self.content = content


def check_client(client: Any) -> None:
    """Raise unless ``client`` is a Dask client whose calls block."""
    if not all(hasattr(client, name) for name in ("scatter", "submit", "nthreads")) or client.asynchronous:
        raise TypeError(
            f"client must be a synchronous dask.distributed.Client, not {client!r}. "
            "Pass Client(address), which needs the dask extra."
        )


def worker_threads(client: Any) -> dict[str, int]:
    """Return the number of threads of each worker, once there is one."""
    if not (workers := client.nthreads()):
        try:
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError:
            raise ConnectionError(
                f"The Dask cluster has had no workers for {_WAIT_FOR_WORKERS_SECONDS} seconds. Start some."
            ) from None
        return worker_threads(client)
    return workers


def map_on_cluster(
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Iterable[Item],
    client: Any,
    *,
    size: Callable[[Item], int],
) -> Iterator[Result]:
    """Yield ``function(shared, item)`` in order, reading a few batches ahead. ``shared`` is sent once.

    ``size`` gives an item's length in characters. An item's error is raised in its place, after the results before it.
    """
    check_client(client)
    return _results(Parcel((function, shared)), _batches(items, size), client)


def _results(work: Parcel, batches: Iterator[list[Any]], client: Any) -> Iterator[Any]:
    n_ahead = 2 * sum(worker_threads(client).values())
    with warnings.catch_warnings():
        # Unlike scattered data, a task stays with the scheduler, which can then replace what a dead worker held.
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = client.submit(_keep, work, pure=False)
    pending: deque[Any] = deque()
    for batch in batches:
        pending.append(client.submit(_run_batch, sent, Parcel(batch), pure=False))
        if len(pending) > n_ahead:
            yield from _unpack(pending.popleft())
    while pending:
        yield from _unpack(pending.popleft())


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if len(batch) == _BATCH_ITEMS or total >= _BATCH_SIZE:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _unpack(future: Any) -> Iterator[Any]:
    results, error = future.result().content
    future.release()
    yield from results
    if error is not None:
        raise error


def _keep(work: Parcel) -> Parcel:
    return work


def _run_batch(work: Parcel, batch: Parcel) -> Parcel:
    (function, shared), results = work.content, []
    try:
        for item in batch.content:
            results.append(function(shared, item))
    except Exception as error:
        return Parcel((results, error))
    return Parcel((results, None))
