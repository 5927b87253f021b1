"""Reynar's experiment: join a collection's documents into long files, and search the files by passage.

    python -m evaluation.retrieval_joined [--tune [--documents N]]

``--tune`` compares granularities on Cranfield, in files of N documents. Otherwise the exit status is 1 if, on any
collection, the best hit of ``fhmm search`` lies mostly inside a relevant document for fewer than 85% as many queries as
with the true segments.
"""

import argparse
import io
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

import fhmm
from evaluation import pages
from evaluation.retrieval_scores import Span, ratio, retrieve, shared
from evaluation.retrieval_sets import NAMES, TUNING, Collection, read_collection
from fhmm._cli.main import run
from fhmm._evaluate.scores import Estimate
from fhmm._evaluate.tables import table, with_interval

TARGET = 0.85
DOCUMENTS_IN_FILE = 20
SEEDS = (0, 1, 2)
WINDOW_WORDS = 230
DEPTH = 100
GRANULARITIES = (1, 2, 2.5, 3, 5, 8)
OURS, TRUE = "fhmm search", "True segments"

# The number of passages, and each query's hits.
Outcome = tuple[int, list[list[Span]]]


@dataclass(frozen=True)
class Joined:
    """The files, and where each of the collection's documents lies in them."""

    files: list[str]
    documents: list[Span]


def join(texts: Sequence[str], seed: int, per_file: int = DOCUMENTS_IN_FILE) -> Joined:
    """Shuffle the texts and join them with single spaces, so that only the words show where one ends."""
    order = np.random.default_rng(seed).permutation(len(texts)).tolist()
    files, spans = [], {}
    for first in range(0, len(order), per_file):
        file = ""
        for document in order[first : first + per_file]:
            spans[document] = (len(files), len(file), len(file) + len(texts[document]) + 1)
            file += texts[document] + " "
        files.append(file)
    return Joined(files, [spans[document] for document in range(len(texts))])


def windows(files: Sequence[str], n_words: int) -> list[Span]:
    """Return consecutive runs of so many words."""
    spans = []
    for number, file in enumerate(files):
        starts = [word.start() for word in re.finditer(r"\S+", file)][::n_words]
        spans += [(number, start, end) for start, end in pairwise([*starts, len(file)])]
    return spans


def command_line_hits(files: Sequence[str], queries: Sequence[str]) -> Outcome:
    """Have ``fhmm search`` index the files with its defaults. Return the number of passages, and each query's hits."""
    with tempfile.TemporaryDirectory() as folder:
        for number, file in enumerate(files):
            Path(folder, f"{number}.txt").write_text(file, encoding="utf-8")
        path, messages = str(Path(folder, "index.fhmm")), io.StringIO()
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(messages):
            status = run(["search", queries[0], folder, "--index", path])
        if status:
            raise RuntimeError(messages.getvalue())
        index = fhmm.PassageIndex.open(path)
    hits = (index.search(query, n_hits=DEPTH) for query in queries)
    return len(index), [[(int(Path(hit.source).stem), hit.start, hit.end) for hit in found] for found in hits]


def judge(hits: Sequence[Span], relevant: Sequence[Span]) -> tuple[bool, int, int]:
    """Return whether the best hit lies mostly inside one relevant document, the rank of the first right answer, and
    the characters in the hits up to and including it.

    A right answer lies mostly inside a relevant document, or holds most of one. If there is none, its rank is taken
    to be one past the depth searched.
    """

    def size(span: Span) -> int:
        return span[2] - span[1]

    is_inside = bool(hits) and any(2 * shared(hits[0], document) > size(hits[0]) for document in relevant)
    right = (
        rank
        for rank, hit in enumerate(hits, 1)
        if any(2 * shared(hit, document) > min(size(hit), size(document)) for document in relevant)
    )
    rank = next(right, DEPTH + 1)
    return is_inside, rank, sum(map(size, hits[:rank]))


def searched(joined: Joined, spans: list[Span], queries: Sequence[str]) -> Outcome:
    return len(spans), retrieve(joined.files, spans, queries, DEPTH)


def rivals(joined: Joined, queries: Sequence[str]) -> dict[str, Outcome]:
    """Search whole files, fixed windows and our segments."""
    ours = command_line_hits(joined.files, queries)
    our_words = round(sum(len(file.split()) for file in joined.files) / ours[0])
    spans = {
        "Whole files": [(number, 0, len(file)) for number, file in enumerate(joined.files)],
        f"Windows of {WINDOW_WORDS} words": windows(joined.files, WINDOW_WORDS),
        "Windows of equal length": windows(joined.files, our_words),
    }
    return {name: searched(joined, own, queries) for name, own in spans.items()} | {OURS: ours}


def granularities(joined: Joined, queries: Sequence[str]) -> dict[str, Outcome]:
    """Search our segments at each granularity, and as ``fhmm search`` cuts them."""
    outcomes = {}
    for granularity in GRANULARITIES:
        results = fhmm.segment_many(joined.files, granularity=granularity)
        spans = [(number, part.start, part.end) for number, result in enumerate(results) for part in result]
        outcomes[f"granularity={granularity}"] = searched(joined, spans, queries)
    return outcomes | {OURS: command_line_hits(joined.files, queries)}


def measure(
    collection: Collection,
    ways: Callable[[Joined, Sequence[str]], dict[str, Outcome]],
    per_file: int = DOCUMENTS_IN_FILE,
) -> tuple[list[list[str]], dict[str, Estimate]]:
    """Return the collection's rows of the table, and each way's share of the true segments' success."""
    shuffles = []
    for seed in SEEDS:
        joined, queries = join(collection.texts, seed, per_file), collection.queries
        outcomes = ways(joined, queries) | {TRUE: searched(joined, joined.documents, queries)}
        answers = [[joined.documents[document] for document in relevant] for relevant in collection.relevant]
        shuffles.append({name: (count, list(map(judge, hits, answers))) for name, (count, hits) in outcomes.items()})
    # Each is (3, n_queries, n_seeds).
    verdicts = {name: np.array([shuffle[name][1] for shuffle in shuffles], float).T for name in shuffles[0]}
    shares = {name: ratio(found[0].mean(axis=1), verdicts[TRUE][0].mean(axis=1)) for name, found in verdicts.items()}
    rows = [
        [
            f"{collection.label}: {name}",
            f"{np.mean([shuffle[name][0] for shuffle in shuffles]):,.0f}",
            f"{inside.mean():.3f}",
            "" if name == TRUE else with_interval(shares[name]),
            f"{np.where(ranks > DEPTH, 0, 1 / ranks).mean():.3f}",
            f"{np.median(ranks):.0f}",
            f"{np.median(characters):,.0f}",
        ]
        for name, (inside, ranks, characters) in verdicts.items()
    ]
    return rows, shares


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m evaluation.retrieval_joined", description=__doc__.splitlines()[0])
    parser.add_argument("--tune", action="store_true", help=f"compare granularities on {TUNING}")
    parser.add_argument("--documents", type=int, default=DOCUMENTS_IN_FILE, help="with --tune, how many in each file")
    arguments = parser.parse_args()
    tunes, per_file = arguments.tune, arguments.documents if arguments.tune else DOCUMENTS_IN_FILE
    names, ways = ([TUNING], granularities) if tunes else (NAMES, rivals)
    results = [measure(read_collection(name), ways, per_file) for name in names]
    header = ["Passages", "Count", "Success", "Relative success", "Reciprocal rank", "Median rank"]
    text = table([*header, "Median characters read"], [row for rows, _ in results for row in rows])
    if tunes:
        print(text)
        return 0
    pages.publish("search.md", "retrieval_joined", text)
    return 0 if all(shares[OURS].value >= TARGET for _, shares in results) else 1


if __name__ == "__main__":
    sys.exit(main())
