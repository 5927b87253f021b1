"""Mean average precision of BM25, Dirichlet smoothing and topic smoothing on Cranfield, CISI and TIME.

    python -m evaluation.retrieval [--tune]

``--tune`` prints the grids on Cranfield from which the defaults come. Otherwise the exit status is 1 unless GaP and
HMM smoothing each beat Dirichlet smoothing on at least two collections.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

import fhmm
from evaluation import pages
from evaluation.retrieval_scores import average_precision, difference
from evaluation.retrieval_sets import NAMES, TUNING, Collection, read_collection
from fhmm._evaluate.tables import table, with_interval
from fhmm._search import ranking
from fhmm._search.exact import exact_first

N_TOPICS = 100
SEEDS = (0, 1, 2)
MODELS = {"GaP": (fhmm.GaP, {}), "HMM": (fhmm.ForgetfulHMM, {}), "GaP, one fit": (fhmm.GaP, {"n_fits": 1})}
SMOOTHINGS = (50, 100, 200, 300, 500, 1000, 2000, 4000)


class Searcher:
    """A collection in an index, with document ``n`` as passage ``n``.

    It ranks as ``PassageIndex.search`` does, but makes no ``Hit`` for each of the million or so results.
    """

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        # The space keeps a place for a document that is empty.
        self.index = fhmm.PassageIndex().add([text or " " for text in collection.texts], whole=True)

    def likelihood(
        self, topic_weight: float = ranking.TOPIC_WEIGHT, smoothing: float = ranking.SMOOTHING
    ) -> NDArray[np.float64]:
        """Return each query's average precision."""
        topics = self.index._contents().topics
        if topics is None:
            return self._measure(partial(ranking.likelihood, smoothing=smoothing))
        return self._measure(
            partial(ranking.topic_likelihood, smoothing=smoothing, topics=topics, topic_weight=topic_weight)
        )

    def bm25(
        self, saturation: float = ranking.SATURATION, length_weight: float = ranking.LENGTH_WEIGHT
    ) -> NDArray[np.float64]:
        """Return each query's average precision."""
        return self._measure(partial(ranking.bm25, saturation=saturation, length_weight=length_weight))

    def _measure(self, score: Callable[..., ranking.Scored]) -> NDArray[np.float64]:
        contents, depth = self.index._contents(), len(self.index)
        scored = (
            exact_first(score(query.terms, contents.postings), query.phrases, contents.folded, depth)
            for query in map(self.index._look_up, self.collection.queries)
        )
        rankings = (ranking.best(each, depth)[0].tolist() for each in scored)
        return np.array(list(map(average_precision, rankings, self.collection.relevant)))


def measure(collection: Collection) -> dict[str, NDArray[np.float64]]:
    """Return each method's average precision by query. For the topic models it is the mean over the seeds."""
    searcher = Searcher(collection)
    plain = [searcher.likelihood(smoothing=smoothing) for smoothing in SMOOTHINGS]
    found = {"BM25": searcher.bm25(), "Dirichlet": searcher.likelihood()}
    for name, (model, options) in MODELS.items():
        runs = []
        for seed in SEEDS:
            searcher.index.smooth(model(N_TOPICS, random_state=seed), **options)
            runs.append(searcher.likelihood())
        found[name] = np.mean(runs, axis=0)
    return found | {"Dirichlet, best prior": max(plain, key=np.mean)}


def report() -> bool:
    """Print the tables, and return whether topic smoothing won often enough."""
    collections = list(map(read_collection, NAMES))
    results = list(map(measure, collections))
    rows = [
        [collection.label, f"{len(collection.texts):,}", str(len(collection.queries))]
        + [f"{precisions.mean():.3f}" for precisions in result.values()]
        for collection, result in zip(collections, results, strict=True)
    ]
    scores = table(["Collection", "Documents", "Queries", *results[0]], rows)
    pairs = [
        ("GaP", "Dirichlet"),
        ("HMM", "Dirichlet"),
        ("GaP", "Dirichlet, best prior"),
        ("GaP", "BM25"),
        ("HMM", "GaP"),
    ]
    rows = [
        [
            f"{ours} minus {theirs}",
            *(with_interval(difference(result[ours], result[theirs]), "+") for result in results),
        ]
        for ours, theirs in pairs
    ]
    differences = table(["Difference", *(collection.label for collection in collections)], rows)
    pages.publish("search.md", "retrieval", f"{scores}\n\n{differences}")
    return all(
        sum(result[name].mean() > result["Dirichlet"].mean() for result in results) >= 2 for name in ("GaP", "HMM")
    )


def tune() -> None:
    """Print the mean average precision of each setting on the tuning collection."""
    searcher = Searcher(read_collection(TUNING))

    def grid(corner: str, rows: Iterable, columns: Iterable, precisions: Callable) -> None:
        cells = [[str(row), *(f"{precisions(row, column).mean():.3f}" for column in columns)] for row in rows]
        print(table([corner, *map(str, columns)], cells), end="\n\n", flush=True)

    grid("BM25: k1, b", (1.2, 2, 3, 4), (0.5, 0.75, 0.9), searcher.bm25)
    grid("Dirichlet: topic_weight, smoothing", (0,), SMOOTHINGS, searcher.likelihood)
    for n_topics, n_fits in product((50, 100), (1, 5)):
        searcher.index.smooth(fhmm.GaP(n_topics), n_fits=n_fits)
        grid(
            f"GaP({n_topics}) x {n_fits}: topic_weight, smoothing",
            (0.1, 0.2, 0.35, 0.5),
            (200, 300, 500),
            searcher.likelihood,
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m evaluation.retrieval", description=__doc__.splitlines()[0])
    parser.add_argument("--tune", action="store_true", help=f"print the grids of settings on {TUNING}")
    if parser.parse_args().tune:
        tune()
        return 0
    return 0 if report() else 1


if __name__ == "__main__":
    sys.exit(main())
