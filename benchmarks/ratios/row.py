"""One line of the table, and the clock that both of its sides use."""

import os
import time
from collections.abc import Callable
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
