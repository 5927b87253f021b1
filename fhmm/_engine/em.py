"""The loop that trains every model."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fhmm._engine.checkpoint import Checkpoint
from fhmm._engine.shards import Shards
from fhmm._progress import report

Parameters = TypeVar("Parameters")

# Work between two checkpoints, as a multiple of the time that the last one took to write.
_WORK_PER_WRITE = 20


@dataclass(frozen=True)
class Fit(Generic[Parameters]):
    """The last parameters, and the objective that each iteration reported."""

    parameters: Parameters
    objectives: list[float]


def run_em(
    step: Callable[[Parameters, Shards[Any]], tuple[Parameters, float]],
    start: Parameters,
    shards: Shards[Any],
    *,
    max_iter: int,
    tol: float,
    stage: str,
    checkpoint: Checkpoint | None = None,
) -> Fit[Parameters]:
    """Repeat ``step`` until the objective changes by less than ``tol`` times its size, or ``max_iter`` times.

    The parameters are a dataclass of arrays, numbers, ``None`` and such dataclasses, whose shapes and types never
    change. They and the shards' states must be all that a step depends on, or a resumed fit would differ.
    """
    parameters = start
    objectives: list[float] = []
    if checkpoint is not None and (stored := checkpoint.read(start, shards.states())) is not None:
        parameters, states, objectives = stored
        shards.restore(states)
        del stored, states
    del start

    def finished() -> bool:
        settled = len(objectives) > 1 and abs(objectives[-1] - objectives[-2]) <= tol * abs(objectives[-1])
        return len(objectives) >= max_iter or (tol > 0 and settled)

    next_write = time.monotonic()
    while not finished():
        parameters, objective = step(parameters, shards)
        objectives.append(float(objective))
        if checkpoint is not None and ((began := time.monotonic()) >= next_write or finished()):
            checkpoint.write(parameters, shards.states(), objectives)
            next_write = began + (_WORK_PER_WRITE + 1) * (time.monotonic() - began)
        report(stage, len(objectives), max_iter)
    return Fit(parameters, objectives)
