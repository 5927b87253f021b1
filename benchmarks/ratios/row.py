"""One line of the table, and the clock that both of its sides use."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Row:
    """The seconds that a peer and fhmm take for the same amount of work."""

    work: str
    peer: str
    peer_seconds: float
    our_seconds: float
    #: The least that ``ratio`` may be.
    must: float
    #: With an amount, such as ``(1_000_000, "tokens")``, the table shows rates instead of times.
    amount: tuple[float, str] | None = None
    #: What shows that the comparison is fair, such as the fit that each side reached.
    note: str = ""

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds


def uses_cpu_time() -> bool:
    """Return whether ``FHMM_BENCH_CLOCK=cpu`` asks for processor time, which suits a busy machine."""
    return os.environ.get("FHMM_BENCH_CLOCK") == "cpu"


def now() -> float:
    """Return the time on the table's clock, in seconds."""
    return time.process_time() if uses_cpu_time() else time.perf_counter()


def best_time(work: Callable[[], object], *, repeat: int = 3, wall: bool = False) -> float:
    """Return the shortest of ``repeat`` runs. Work on several threads or processes needs ``wall``."""
    clock = time.perf_counter if wall else now
    times = []
    for _ in range(repeat):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def on_two_threads(work: str, fit: Callable[[int], object]) -> Row:
    """Compare ``fit(2)`` with ``fit(1)``, taking turns so that both meet the machine's good and bad moments.

    Virtual cores may share a real one or its caches, so the note says what they give to independent work.
    """
    with ThreadPoolExecutor(2) as pool:
        runs = (lambda: fit(1), lambda: fit(2), lambda: list(pool.map(fit, (1, 1))))
        rounds = [[best_time(run, repeat=1, wall=True) for run in runs] for _ in range(7)]
    one, two, both = map(min, zip(*rounds, strict=True))
    note = f"two separate fits at once gain {2 * one / both:.2f}×"
    return Row(work=f"{work} on two threads", peer="one thread", peer_seconds=one, our_seconds=two, must=1.7, note=note)
