"""``fhmm.segment`` from a string to labelled segments, against the segmenters that people use today.

fhmm remembers what it has worked out about each word. So every row runs in a new process, which meets each document
once. The peers would need many minutes for them all, and get one document in each round.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pkgutil import resolve_name

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, best_time, in_new_process
from fhmm._segmenter.storage import BUNDLED_PATH

_ARTICLES = data.FOLDER / "segmentation" / "wikipedia-en-2019.train.jsonl.gz"
_N_ROUNDS, _DOCUMENTS_PER_ROUND = (2, 2) if data.SMALL else (6, 50)
N_DOCUMENTS = _N_ROUNDS * _DOCUMENTS_PER_ROUND


def documents_of(count: int) -> tuple[str, list[list[str]]]:
    """Return the name of the data, and its documents as sentences."""
    if _ARTICLES.exists() and not data.SMALL:
        return "Wikipedia articles", [list(gold.units) for gold in fhmm.datasets.read_gold(_ARTICLES)[:count]]
    sentences = [sentence for passages in data.synthetic_passages() for passage in passages for sentence in passage]
    return "synthetic documents", [sentences[start : start + 100] for start in range(0, 100 * count, 100)]


def n_words(documents: list[list[str]]) -> int:
    return sum(len(sentence.split()) for sentences in documents for sentence in sentences)


def _segment_all(texts: list[str], segmenter: fhmm.Segmenter | None = None) -> None:
    for text in texts:
        (segmenter or fhmm).segment(text)


def _measure(peer_class: str, must: float) -> Row:
    from threadpoolctl import threadpool_limits

    peer = resolve_name(peer_class)()
    name, (warm_up, *documents) = documents_of(1 + N_DOCUMENTS)
    # Both sides have loaded their models before the clock starts.
    peer.judge([[sentence] for sentence in warm_up[:20]])
    fhmm.segment(" ".join(warm_up))
    peer_seconds = our_seconds = 0.0
    with threadpool_limits(limits=1):
        for start in range(0, len(documents), _DOCUMENTS_PER_ROUND):
            batch = documents[start : start + _DOCUMENTS_PER_ROUND]
            peer_seconds += best_time(partial(peer.judge, [[sentence] for sentence in batch[0]]), repeat=1)
            our_seconds += best_time(partial(_segment_all, list(map(" ".join, batch))), repeat=1)
    return Row(
        work="`fhmm.segment`, on text met once",
        peer=peer.name,
        peer_seconds=peer_seconds * n_words(documents) / n_words(documents[::_DOCUMENTS_PER_ROUND]),
        our_seconds=our_seconds,
        must=must,
        amount=(n_words(documents), "words"),
        note=f"{len(documents)} {name}; peer timed on {_N_ROUNDS} of them, and given their sentences",
    )


def _topic_cohesion() -> Row:
    """Each method has its own copy of the model, and so its own memory of words."""
    name, (warm_up, *documents) = documents_of(1 + N_DOCUMENTS)
    segmenters = [fhmm.load(BUNDLED_PATH).set_params(method=method) for method in ("maxent", "topic-cohesion")]
    seconds = [0.0, 0.0]
    for segmenter in segmenters:
        segmenter.segment(" ".join(warm_up))
    # The title model is shared, so the sides take turns to meet a batch first.
    for number, start in enumerate(range(0, len(documents), _DOCUMENTS_PER_ROUND)):
        texts = list(map(" ".join, documents[start : start + _DOCUMENTS_PER_ROUND]))
        for side in (number % 2, 1 - number % 2):
            seconds[side] += best_time(partial(_segment_all, texts, segmenters[side]), repeat=1)
    return Row(
        work='`method="topic-cohesion"`, on text met once',
        peer="the default method",
        peer_seconds=seconds[0],
        our_seconds=seconds[1],
        must=0.5,
        amount=(n_words(documents), "words"),
        note=f"{len(documents)} {name}",
    )


def _segment_many(texts: list[str], n_jobs: int) -> None:
    for _ in fhmm.segment_many(texts, n_jobs=n_jobs):
        pass


def _many_on_two_threads() -> Row:
    """Each side has new processes, and the two processes get half of each batch."""
    name, (warm_up, *documents) = documents_of(1 + N_DOCUMENTS)
    start_pool = partial(ProcessPoolExecutor, 1, get_context("spawn"))
    with start_pool() as single, start_pool() as threaded, start_pool() as first, start_pool() as second:

        def run(texts: list[str], n_jobs: int, *pools: ProcessPoolExecutor) -> None:
            shares = [pool.submit(_segment_many, texts[n :: len(pools)], n_jobs) for n, pool in enumerate(pools)]
            for share in shares:
                share.result()

        sides, seconds = [(1, single), (2, threaded), (1, first, second)], [0.0, 0.0, 0.0]
        for side in sides:
            run([" ".join(warm_up)] * 2, *side)
        for start in range(0, len(documents), _DOCUMENTS_PER_ROUND):
            texts = list(map(" ".join, documents[start : start + _DOCUMENTS_PER_ROUND]))
            for index, side in enumerate(sides):
                seconds[index] += best_time(partial(run, texts, *side), repeat=1, wall=True)
    return Row(
        work="`segment_many`, on two threads",
        peer="two processes",
        peer_seconds=seconds[2],
        our_seconds=seconds[1],
        must=0.85,
        amount=(n_words(documents), "words"),
        note=f"{len(documents)} {name}; {seconds[0] / seconds[1]:.2f}× as fast as one thread",
    )


ROWS = {
    "segment-texttiling": partial(in_new_process, _measure, "evaluation.peers.texttiling:TextTiling", 100),
    "segment-minilm": partial(in_new_process, _measure, "evaluation.peers.minilm:MiniLM", 500),
    "segment-threads": _many_on_two_threads,
    "topic-cohesion": _topic_cohesion,
}
