"""One line of the table, and the clock that both of its sides use."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from statistics import median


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


def in_turns(*works: Callable[[], object], rounds: int, wall: bool = False) -> list[list[float]]:
    """Return each work's times. They take turns, so that all meet a shared machine's good and bad moments."""
    times = [[best_time(work, repeat=1, wall=wall) for work in works] for _ in range(rounds)]
    return [list(column) for column in zip(*times, strict=True)]


def best_in_turns(peer: Callable[[], object], ours: Callable[[], object], rounds: int) -> tuple[float, float]:
    """Return the shortest time of each side, over equally many runs."""
    theirs, mine = in_turns(peer, ours, rounds=rounds)
    return min(theirs), min(mine)


def in_new_process(measure: Callable[..., Row], *arguments: object) -> Row:
    """Measure a row where fhmm has met no word yet."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def on_two_threads(work: str, fit: Callable[[int], object]) -> Row:
    """Compare ``fit(2)`` with two calls of ``fit(1)`` at once, which gain all that this machine's two cores can give.

    The times are medians: on a shared machine, the best ones only show which side met the quietest moment.
    """
    with ThreadPoolExecutor(2) as pool:
        runs = (lambda: fit(1), lambda: fit(2), lambda: list(pool.map(fit, (1, 1))))
        one, two, both = map(median, in_turns(*runs, rounds=5, wall=True))
    return Row(
        work=f"{work}, on two threads",
        peer="two separate fits at once, time per fit",
        peer_seconds=both / 2,
        our_seconds=two,
        must=0.85,
        note=f"{one / two:.2f}× as fast as one thread",
    )
