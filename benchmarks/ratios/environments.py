"""Running a peer that cannot share a process with fhmm, in an environment of its own under ``build/``."""

import json
import os
import subprocess
import sys
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.ratios.row import uses_cpu_time

ROOT = Path(__file__).resolve().parents[2]
_TEXTS_PER_TURN = 10
# It answers each line, a list of texts, with the seconds that they took and the parts of each.
_WORKER = """
import json, sys, time
{setup}
for line in sys.stdin:
    texts, start = json.loads(line), time.{clock}()
    parts = [split(text) for text in texts]
    print(json.dumps([time.{clock}() - start, parts]), flush=True)
"""
FHMM_SPLIT = "import fhmm; split = lambda text: [segment.text for segment in fhmm.segment(text)]"


class Environment(NamedTuple):
    """A Python, and the folder in which it runs."""

    python: Path
    folder: Path

    @contextmanager
    def running(self, *arguments: str) -> Iterator[Any]:
        """Start Python with these arguments, on one thread."""
        environment = os.environ | {"PYTHONPATH": "", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen([self.python, *arguments], cwd=self.folder, env=environment, **pipes) as process:
            yield process
            process.communicate()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)


WORKING_TREE = Environment(Path(sys.executable), ROOT)


def installed(name: str, requirements: Callable[[Path], list[str]]) -> Environment:
    """Return the environment ``build/name``. The first time, pip installs ``requirements(folder)`` there."""
    folder = ROOT / "build" / name
    python, finished = folder / ("Scripts" if os.name == "nt" else "bin") / "python", folder / "finished"
    if not finished.exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements(folder)], cwd=folder, check=True)
        finished.touch()
    return Environment(python, folder)


class Splits(NamedTuple):
    """How long one side took, and the parts into which it cut each text."""

    seconds: float
    parts: list[list[str]]


def split_in_turns(peer: Environment, setup: str, texts: list[str]) -> tuple[Splits, Splits]:
    """Return the peer's work and fhmm's, each in a new process. The first text only warms them up.

    ``setup`` is the code that defines the peer's function ``split``.
    """
    clock = "process_time" if uses_cpu_time() else "perf_counter"
    scripts = [_WORKER.format(setup=code, clock=clock) for code in (setup, FHMM_SPLIT)]
    batches = [texts[:1], *(texts[start : start + _TEXTS_PER_TURN] for start in range(1, len(texts), _TEXTS_PER_TURN))]
    with peer.running("-c", scripts[0]) as theirs, WORKING_TREE.running("-c", scripts[1]) as ours:
        turns = [(_ask(theirs, batch), _ask(ours, batch)) for batch in batches][1:]
    peers, own = (
        Splits(sum(turn.seconds for turn in side), [parts for turn in side for parts in turn.parts])
        for side in zip(*turns, strict=True)
    )
    return peers, own


def _ask(worker: Any, texts: list[str]) -> Splits:
    print(json.dumps(texts), file=worker.stdin, flush=True)
    if not (answer := worker.stdout.readline()):
        raise subprocess.CalledProcessError(worker.wait(), worker.args[0])
    return Splits(*json.loads(answer))
