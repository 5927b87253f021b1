"""Threads that trade what is left of their tasks, so that a fast core does not end up waiting for a slow one.

A shard's counts must be added in one order, so its steps cannot be shared out. But any thread may take the next one.
One core can take 1.5 times as long as another: a laptop has two kinds, and a virtual machine has neighbours.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import perf_counter

Step = Callable[[], None]

# How often a waiting thread looks whether the job was given up.
_POLL_SECONDS = 0.02
# Each step moves the estimate of a thread's pace this far.
_PACE_WEIGHT = 0.25


class _Leg:
    """The steps that are left of one task, the running one included."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps = deque(steps)
        self.finished: SimpleQueue[None] = SimpleQueue()


class _Runner:
    """A thread, and the leg that it is on."""

    def __init__(self, leg: _Leg) -> None:
        self.leg = leg
        #: Seconds for a step, or 0 before the first.
        self.pace = 0.0
        #: The runner that waits to trade with this one.
        self.caller: _Runner | None = None
        self.answers: SimpleQueue[None] = SimpleQueue()

    def step(self) -> None:
        began = perf_counter()
        self.leg.steps[0]()
        seconds = perf_counter() - began
        self.pace += (seconds - self.pace) * (_PACE_WEIGHT if self.pace else 1)


def worth_trading(fast_left: int, fast_pace: float, slow_left: int, slow_pace: float) -> bool:
    """Whether a trade now saves more than it costs in waiting, and a later one would not end closer to even."""
    now, traded = slow_left * slow_pace, max(slow_left * fast_pace, fast_left * slow_pace)
    return fast_pace < slow_pace and traded + slow_pace <= now and (fast_left - 1) * slow_pace <= slow_left * fast_pace


class Relay:
    """The runners of one job."""

    def __init__(self) -> None:
        #: Set once no task is left to start. Before that, a thread that finishes early has other work.
        self.trading = False
        self._runners: list[_Runner] = []
        self._lock = threading.Lock()

    def run(self, steps: Iterable[Step], check: Callable[[], None]) -> None:
        """Return once the steps, of about equal length, have been taken in order. ``check`` raises to give up."""
        own = _Leg(steps)
        runner = _Runner(own)
        with self._lock:
            self._runners.append(runner)
        while runner.leg.steps:
            check()
            runner.step()
            if self._after_step(runner):
                _receive(runner.answers, check)
        runner.leg.finished.put(None)
        _receive(own.finished, check)

    def _after_step(self, runner: _Runner) -> bool:
        """Answer a caller, or else call a slower runner. Return whether an answer is due.

        No runner calls itself, or calls while it has a caller, so they cannot wait for each other in a circle.
        """
        with self._lock:
            runner.leg.steps.popleft()
            left = len(runner.leg.steps)
            if not left:
                self._runners.remove(runner)
            if (caller := runner.caller) is not None:
                if left:
                    runner.leg, caller.leg = caller.leg, runner.leg
                runner.caller = None
                caller.answers.put(None)
            elif left and self.trading:
                last = max(self._runners, key=lambda other: len(other.leg.steps) * other.pace)
                if last.caller is None and worth_trading(left, runner.pace, len(last.leg.steps), last.pace):
                    last.caller = runner
                    return True
            return False


def _receive(queue: SimpleQueue[None], check: Callable[[], None]) -> None:
    while True:
        with suppress(Empty):
            return queue.get(timeout=_POLL_SECONDS)
        check()
