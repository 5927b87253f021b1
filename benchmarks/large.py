"""Train on 100 MB and on 1 GB of text: ``python -m benchmarks.large`` (Linux).

The text is the public corpora, repeated to size: a real gigabyte would have a larger vocabulary. Each job runs in a
fresh process and reads the text from a file. "train" is the command ``fhmm train`` itself, from reading to saving.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import fhmm
from benchmarks import data
from benchmarks.memory import private_memory
from fhmm._cli.main import run
from fhmm._parallel import map_in_order, thread_count
from fhmm._segmenter.passages import MAX_TERMS, passages, pieces

MOST_GROWTH, MOST_MEGABYTES = 1.2, 1500  # growth in time, over growth in size
N_TOPICS, N_ITERATIONS = 50, 20
_SETS = ("wikischools.train", "kyoto-en.train", "qmsum-ami.train", "qmsum-icsi.train", "qmsum-committee.train")


def source_texts() -> list[str]:
    """Return Reuters and the English training sets, or else synthetic text."""
    paths = [data.FOLDER / "segmentation" / f"{name}.jsonl.gz" for name in _SETS if data.HAS_REUTERS]
    golds = (gold for path in paths if path.exists() for gold in fhmm.datasets.read_gold(path))
    return [*data.texts(), *(gold.document.text for gold in golds)]


def write_text(texts: list[str], path: Path, n_bytes: float) -> None:
    """Write JSON Lines whose texts add up to ``n_bytes`` of UTF-8."""
    with path.open("w", encoding="utf-8") as file:
        for text in cycle(texts):
            file.write(json.dumps({"text": text}, ensure_ascii=False) + "\n")
            n_bytes -= len(text.encode())
            if n_bytes <= 0:
                return


def _train(text: Path, n_jobs: int) -> Iterator[str]:
    model = text.with_suffix(".fhmm")
    if run(["train", str(text), "-o", str(model), "--topics", str(N_TOPICS), "--jobs", str(n_jobs)]) != 0:
        raise RuntimeError("fhmm train failed.")
    yield "`fhmm train`"


def _models(text: Path, n_jobs: int) -> Iterator[str]:
    """Yield each stage's name when it is done."""
    found = (passage for document in fhmm.read_corpus([text]) for passage in passages(document.text))
    corpus = fhmm.Corpus.from_texts(found, min_documents=2, max_terms=MAX_TERMS, path=text.with_suffix(".corpus"))
    print(f"{corpus.n_tokens:,} words in {len(corpus):,} passages; {len(corpus.vocabulary):,} terms", file=sys.stderr)
    yield "Text to a corpus on disk"
    gap = fhmm.GaP(n_components=N_TOPICS, random_state=0, n_jobs=n_jobs).fit(corpus)
    hmm = fhmm.ForgetfulHMM(n_components=N_TOPICS, init=gap, max_iter=0).fit(corpus)
    # Every word's mixture is computed, and dropped: those of a gigabyte would fill 30 GB.
    parts = (
        piece._slice(first, min(first + 200, len(piece)))
        for piece in pieces(corpus)
        for first in range(0, len(piece), 200)
    )
    if sum(map_in_order(lambda part: len(hmm.predict_proba(part)), parts, n_jobs)) != corpus.n_tokens:
        raise RuntimeError("Some words have no posterior.")
    print(f"GaP took {gap.n_iter_} iterations", file=sys.stderr)
    yield "GaP, then every word's posterior"
    fhmm.ForgetfulHMM(n_components=N_TOPICS, init=gap, max_iter=N_ITERATIONS, tol=0, n_jobs=n_jobs).fit(corpus)
    yield f"{N_ITERATIONS} Baum-Welch iterations"


JOBS = {"train": _train, "models": _models}


def measure(job: str, text: Path, n_jobs: int) -> dict[str, tuple[float, float]]:
    """Return each stage's seconds, and its peak of private memory in MB."""
    stages = {}
    with private_memory() as samples:
        start, first_sample = time.perf_counter(), 0
        for stage in JOBS[job](text, n_jobs):
            stages[stage] = time.perf_counter() - start, max(samples[first_sample:])
            start, first_sample = time.perf_counter(), len(samples) - 1
    return stages


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.large", description=__doc__)
    parser.add_argument("--megabytes", type=float, nargs=2, default=[100, 1000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--job", action="append", choices=JOBS, help="by default, both")
    parser.add_argument("--threads", type=int, default=-1, help="by default, all cores")
    parser.add_argument("--folder", help="for the temporary files, which take twice the size of the text")
    arguments = parser.parse_args()
    texts, (small, large) = source_texts(), arguments.megabytes
    runs: list[dict[str, tuple[float, float]]] = []
    for megabytes in small, large:
        runs.append({})
        with TemporaryDirectory(prefix="fhmm-", dir=arguments.folder) as folder:
            path = Path(folder, "text.jsonl")
            write_text(texts, path, megabytes * 1e6)
            for job in arguments.job or JOBS:
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    runs[-1] |= process.submit(measure, job, path, arguments.threads).result()

    distinct, most_growth = sum(len(text.encode()) for text in texts) / 1e6, MOST_GROWTH * large / small
    print(f"{distinct:.0f} MB of text, repeated; {N_TOPICS} topics; {thread_count(arguments.threads)} threads.")
    print(f"Bounds: {most_growth:g}x the time, {MOST_MEGABYTES:,} MB of private memory.\n")
    print(f"| Work | Seconds, {small:g} MB | Seconds, {large:g} MB | Growth | Peak MB, small | Peak MB, large | |")
    print("|---|---:|---:|---:|---:|---:|---|")
    n_missed = 0
    for stage, (seconds, peak) in runs[1].items():
        small_seconds, small_peak = runs[0][stage]
        is_missed = seconds > most_growth * small_seconds or peak > MOST_MEGABYTES
        n_missed += is_missed
        print(
            f"| {stage} | {small_seconds:.1f} | {seconds:.1f} | {seconds / small_seconds:.1f}x "
            f"| {small_peak:.0f} | {peak:.0f} | {'MISSED' if is_missed else 'ok'} |"
        )
    return int(n_missed > 0)


if __name__ == "__main__":
    sys.exit(main())
