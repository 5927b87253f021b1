"""The working tree against the first release, each in processes of its own.

The release is built once, into ``build/release``, which takes some minutes and needs git and a compiler.
``FHMM_RELEASE`` may instead name a checkout of it whose kernels are built in place.
"""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.ratios.environments import FHMM_SPLIT, ROOT, WORKING_TREE, Environment, installed, split_in_turns
from benchmarks.ratios.row import Row, in_turns
from benchmarks.ratios.segment import N_DOCUMENTS, documents_of, n_words

COMMIT = "9287b59"
PEER = f"the first release ({COMMIT})"


def release() -> Environment:
    """Return the environment in which the first release runs."""

    def source(folder: Path) -> list[str]:
        path = str(folder / "source.tar")
        subprocess.run(["git", "archive", "--prefix=source/", "-o", path, COMMIT], cwd=ROOT, check=True)
        return [path]

    if not (given := os.environ.get("FHMM_RELEASE")):
        return installed("release", source)
    if not Path(given, "fhmm").is_dir():
        raise FileNotFoundError(f"FHMM_RELEASE is {given}, which holds no folder named fhmm.")
    return WORKING_TREE._replace(folder=Path(given))


def segmenting() -> Row:
    name, (warm_up, *documents) = documents_of(1 + N_DOCUMENTS)
    theirs, ours = split_in_turns(release(), FHMM_SPLIT, list(map(" ".join, [warm_up, *documents])))
    return Row(
        work="`fhmm.segment`, on text met once",
        peer=PEER,
        peer_seconds=theirs.seconds,
        our_seconds=ours.seconds,
        must=1.5,
        amount=(n_words(documents), "words"),
        note=f"{len(documents)} {name}; the release finds keywords, but no titles",
    )


def command() -> Row:
    def segment(environment: Environment, path: Path) -> None:
        with environment.running("-m", "fhmm", "segment", str(path)):
            pass

    _, documents = documents_of(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "article.txt")
        path.write_text(" ".join(documents[0]), encoding="utf-8")
        runs = partial(segment, release(), path), partial(segment, WORKING_TREE, path)
        theirs, ours = in_turns(*runs, rounds=25, wall=True)
    return Row(
        work="`fhmm segment` on one article, the whole process",
        peer=PEER,
        peer_seconds=median(theirs),
        our_seconds=median(ours),
        must=1,
        note=f"{n_words(documents):,} words",
    )


ROWS = {"segment-release": segmenting, "command-release": command}
