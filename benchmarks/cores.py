"""How a Baum-Welch iteration divides, and a prediction for more cores: ``python -m benchmarks.cores``.

Every task is timed on one thread, and the tasks are then laid out on imagined cores. The prediction allows for the
number of tasks, for the interpreter's lock and for adding the parts' tables one at a time. It leaves out the waking of
threads and the caches and memory that cores share, so a real machine will do worse.
"""

import heapq
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from benchmarks import data
from benchmarks.ratios.hmm import content_words, fitted, train
from benchmarks.ratios.row import in_turns
from fhmm._config import available_cores
from fhmm._engine.shards import LocalShards
from fhmm._engine.threads import Threads
from fhmm._hmm import counting
from fhmm._hmm.baum_welch import baum_welch_step
from fhmm._kernels import baum_welch, chain_tables, forward_backward

N_ROUNDS = 21


@dataclass
class Task:
    """Its seconds, by what other threads can do meanwhile."""

    locked: float  # outside the kernels, and taken to hold the interpreter's lock throughout
    parallel: float
    adding: float = 0  # after the adding of the task before


class Recorder(Threads):
    """One thread that times the tasks of each job."""

    def __init__(self) -> None:
        super().__init__(None)
        self.jobs: list[list[Task]] = []
        self._unlocked = 0.0

    def unlocked(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a function that releases the interpreter's lock."""

        def timed(*arguments: Any, **options: Any) -> Any:
            start = perf_counter()
            result = function(*arguments, **options)
            self._unlocked += perf_counter() - start
            return result

        return timed

    def map(self, function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        self.jobs.append([])
        return [self._task(function, item) for item in items]

    def feed(self, produce: Callable[[Any], Any], items: Sequence[Any], consume: Callable[[Any], None]) -> None:
        self.jobs.append([])
        for item in items:
            result, start = self._task(produce, item), perf_counter()
            consume(result)
            self.jobs[-1][-1].adding = perf_counter() - start
            del result

    def sum(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Any:
        if len(items) != 1:
            raise ValueError("The prediction is for a corpus of one shard.")
        return function(items[0])

    def _task(self, function: Callable[[Any], Any], item: Any) -> Any:
        self._unlocked, start = 0.0, perf_counter()
        result = function(item)
        self.jobs[-1].append(Task(perf_counter() - start - self._unlocked, self._unlocked))
        return result


@dataclass
class Iteration:
    seconds: float
    jobs: list[list[Task]]

    def share(self, name: str) -> float:
        return sum(getattr(task, name) for job in self.jobs for task in job) / self.seconds

    @property
    def serial_share(self) -> float:
        """Of the time outside all tasks."""
        return 1 - self.share("locked") - self.share("parallel") - self.share("adding")

    def speed_up(self, n_cores: int) -> float:
        return self.seconds / (self.serial_share * self.seconds + sum(duration(job, n_cores) for job in self.jobs))


def duration(job: list[Task], n_cores: int) -> float:
    """Give each task to the core that is free first. It queues for the lock, runs, and queues to be added."""
    cores, lock, added = [0.0] * n_cores, 0.0, 0.0
    for task in job:
        lock = max(lock, heapq.heappop(cores)) + task.locked
        added = max(added, lock + task.parallel) + task.adding
        heapq.heappush(cores, lock + task.parallel + task.adding)
    return added


def record(shards: list[counting.Shard]) -> Iteration:
    model, recorder = fitted(50), Recorder()

    def recursions(*arguments: Any, make: Any = forward_backward.ForwardBackward, **options: Any) -> Any:
        kernel = make(*arguments, **options)
        return SimpleNamespace(filter=recorder.unlocked(kernel.filter), smooth=recorder.unlocked(kernel.smooth))

    with ExitStack() as stack:
        stack.enter_context(patch.object(forward_backward, "ForwardBackward", recursions))
        for module, name in [
            (baum_welch, "assign_rows"),
            (baum_welch, "credit_topics"),
            (baum_welch, "scale_topics"),
            (chain_tables, "fill_table"),
            (counting, "zero_rows"),
        ]:
            stack.enter_context(patch.object(module, name, recorder.unlocked(getattr(module, name))))
        rules, start = model._settings().rules, perf_counter()
        baum_welch_step(rules, model._parameters, LocalShards(shards, (), recorder))
        return Iteration(perf_counter() - start, recorder.jobs)


def main() -> None:
    corpus = content_words()
    shards = counting.training_shards(corpus)
    rounds = [record(shards) for _ in range(N_ROUNDS)]
    milliseconds = 1000 * median(one.seconds for one in rounds)
    print(f"{data.NAME}: {corpus.n_tokens:,} tokens in {len(shards[0].parts)} parts, 50 topics, {milliseconds:.0f} ms.")
    print("\n| Measured on one thread | Share |\n|---|--:|")
    for title, name in [
        ("Parallel: the tasks' kernels", "parallel"),
        ("One thread at a time: the rest of the tasks", "locked"),
        ("One thread at a time: adding the parts' tables", "adding"),
    ]:
        print(f"| {title} | {median(one.share(name) for one in rounds):.1%} |")
    print(f"| Serial: between the tasks | {median(one.serial_share for one in rounds):.1%} |")

    print("\n| Cores | Speed-up, predicted | Speed-up of a fit, measured |\n|--:|--:|--:|")
    for n_cores in (2, 4, 8, 16, 64):
        measured = ""
        if n_cores <= available_cores():
            alone, together = map(median, in_turns(partial(train, 1), partial(train, n_cores), rounds=7, wall=True))
            measured = f"{alone / together:.2f}×"
        print(f"| {n_cores} | {median(one.speed_up(n_cores) for one in rounds):.2f}× | {measured} |")


if __name__ == "__main__":
    main()
