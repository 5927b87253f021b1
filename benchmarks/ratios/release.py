"""The working tree against the first release, each in processes of its own.

The release is built once, into ``build/release``, which takes some minutes and needs git and a compiler.
``FHMM_RELEASE`` may instead name a checkout of it whose kernels are built in place.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.ratios.row import Row, in_turns, uses_cpu_time
from benchmarks.ratios.segment import N_DOCUMENTS, documents_of, n_words

COMMIT = "9287b59"
PEER = f"the first release ({COMMIT})"
_ROOT = Path(__file__).resolve().parents[2]
_DOCUMENTS_PER_TURN = 10
# It answers each line, a list of texts, with the seconds that they took.
_WORKER = """
import json, sys, time, fhmm
for line in sys.stdin:
    texts, start = json.loads(line), time.{clock}()
    segments = [segment for text in texts for segment in fhmm.segment(text)]
    print(time.{clock}() - start, flush=True)
"""


class Build(NamedTuple):
    """A Python, and the folder in which it imports one version of fhmm."""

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


def _builds() -> tuple[Build, Build]:
    """Return the release and the working tree."""
    ours = Build(Path(sys.executable), _ROOT)
    if given := os.environ.get("FHMM_RELEASE"):
        if not Path(given, "fhmm").is_dir():
            raise FileNotFoundError(f"FHMM_RELEASE is {given}, which holds no folder named fhmm.")
        return Build(ours.python, Path(given)), ours
    folder = _ROOT / "build" / "release"
    python, finished = folder / ("Scripts" if os.name == "nt" else "bin") / "python", folder / COMMIT
    if not finished.exists():
        venv.create(folder, clear=True, with_pip=True)
        source = folder / "source.tar"
        subprocess.run(["git", "archive", "--prefix=source/", "-o", source, COMMIT], cwd=_ROOT, check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", source], cwd=folder, check=True)
        finished.touch()
    return Build(python, folder), ours


def _seconds(worker: Any, texts: list[str]) -> float:
    print(json.dumps(texts), file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def segmenting() -> Row:
    name, (warm_up, *documents) = documents_of(1 + N_DOCUMENTS)
    script = _WORKER.format(clock="process_time" if uses_cpu_time() else "perf_counter")
    release, tree = _builds()
    texts, totals = list(map(" ".join, documents)), [0.0, 0.0]
    with release.running("-c", script) as theirs, tree.running("-c", script) as ours:
        for worker in (theirs, ours):
            _seconds(worker, [" ".join(warm_up)])
        for start in range(0, len(texts), _DOCUMENTS_PER_TURN):
            for side, worker in enumerate((theirs, ours)):
                totals[side] += _seconds(worker, texts[start : start + _DOCUMENTS_PER_TURN])
    return Row(
        work="`fhmm.segment`, on text met once",
        peer=PEER,
        peer_seconds=totals[0],
        our_seconds=totals[1],
        must=1.5,
        amount=(n_words(documents), "words"),
        note=f"{len(documents)} {name}; the release finds keywords, but no titles",
    )


def command() -> Row:
    def segment(build: Build, path: Path) -> None:
        with build.running("-m", "fhmm", "segment", str(path)):
            pass

    _, documents = documents_of(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "article.txt")
        path.write_text(" ".join(documents[0]), encoding="utf-8")
        theirs, ours = in_turns(*(partial(segment, build, path) for build in _builds()), rounds=9, wall=True)
    return Row(
        work="`fhmm segment` on one article, the whole process",
        peer=PEER,
        peer_seconds=median(theirs),
        our_seconds=median(ours),
        must=1,
        note=f"{n_words(documents):,} words",
    )


ROWS = {"segment-release": segmenting, "command-release": command}
