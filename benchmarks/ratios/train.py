"""``fhmm train`` on two threads against the first release's: time, memory, and Pk on held-out text.

Each side scores its own model, with the default method and with the topics alone.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks import data, large
from benchmarks.memory import private_memory
from benchmarks.ratios.environments import WORKING_TREE, Environment
from benchmarks.ratios.release import PEER, release
from benchmarks.ratios.row import Row

MEGABYTES, N_ROUNDS = (0.1, 1) if data.SMALL else (100, 2)
# Neither the training text nor either side's bundled model has seen these articles.
_HELD_OUT = data.FOLDER / "segmentation" / "wikipedia-en.test.jsonl.gz"


class Training(NamedTuple):
    """What one whole process took."""

    seconds: float
    peak_megabytes: float


def _train(side: Environment, text: Path, model: Path) -> Training:
    start = perf_counter()
    with (
        side.running("-m", "fhmm", "train", str(text), "-o", str(model), "--jobs", "2") as process,
        private_memory(process.pid) as samples,
    ):
        process.wait()
    return Training(perf_counter() - start, max(samples))


def _pk(side: Environment, model: Path, method: str) -> float:
    options = "--model", str(model), "--method", method, "--depth", "1", "--format", "json"
    with side.running("-m", "fhmm", "evaluate", str(_HELD_OUT), *options) as process:
        scores = {line["method"]: line["pk"]["value"] for line in map(json.loads, process.stdout)}
    return scores[method]


def _results(side: Environment, model: Path, runs: Sequence[Training]) -> str:
    peak = f"{max(run.peak_megabytes for run in runs):.0f} MB"
    if data.SMALL or not _HELD_OUT.exists():
        return peak
    return f"{peak}, held-out Pk {_pk(side, model, 'maxent'):.3f} ({_pk(side, model, 'topic'):.3f} by topics alone)"


def training() -> Row:
    with TemporaryDirectory(prefix="fhmm-") as folder:
        text = Path(folder, "text.jsonl")
        large.write_text(large.source_texts(), text, MEGABYTES * 1e6)
        sides = (release(), Path(folder, "release.fhmm")), (WORKING_TREE, Path(folder, "own.fhmm"))
        rounds = [[_train(side, text, model) for side, model in sides] for _ in range(N_ROUNDS)]
        theirs, ours = zip(*rounds, strict=True)
        note = f"peak private memory {_results(*sides[1], ours)}; the release: {_results(*sides[0], theirs)}"
    return Row(
        work=f"`fhmm train` on {MEGABYTES:g} MB, two threads, the whole process",
        peer=PEER,
        peer_seconds=min(run.seconds for run in theirs),
        our_seconds=min(run.seconds for run in ours),
        must=2,
        note=note,
    )


ROWS = {"train-release": training} if sys.platform == "linux" else {}
