"""GaP and NMF against scikit-learn and tomotopy, at 50 topics. Each time is that of a whole public ``fit``."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, best_in_turns, best_time, on_two_threads
from fhmm._factor.completion import halves
from fhmm._factor.counts import Counts
from fhmm._factor.documents import documents_of

N_TOPICS = 10 if data.SMALL else 50
N_ITERATIONS = 20
N_SWEEPS = 500


def _against_nmf(model: Any, start: dict[str, Any], rounds: int, **options: Any) -> tuple[dict[str, float], Any, Any]:
    """Fit scikit-learn's NMF and the model in turns. Return their seconds for an iteration, and the peer's W and H."""
    from sklearn.decomposition import NMF

    counts, peer, found = data.counts(), NMF(N_TOPICS, max_iter=N_ITERATIONS, tol=0, random_state=0, **options), {}
    # The peer overwrites its start.
    starts = [deepcopy(start) for _ in range(rounds)]

    def fit_peer() -> None:
        with warnings.catch_warnings(action="ignore"):
            found["loads"] = peer.fit_transform(counts, **starts.pop())

    theirs, ours = best_in_turns(fit_peer, partial(model.fit, counts, **start), rounds)
    seconds = {"peer_seconds": theirs / N_ITERATIONS, "our_seconds": ours / N_ITERATIONS}
    return seconds, found["loads"], peer.components_


def _at_entries(offsets: Any, words: Any, loads: Any, topics: Any) -> Any:
    """Return ``loads @ topics`` at a sparse matrix's entries, in float64."""
    rows = np.repeat(np.arange(len(loads)), np.diff(offsets))
    return sum(load[rows] * topic[words] for load, topic in zip(loads.T.astype(float), topics, strict=True))


def _divergence(counts: Any, loads: Any, topics: Any) -> float:
    """Return the Kullback-Leibler divergence for each token."""
    rates = np.maximum(_at_entries(counts.indptr, counts.indices, loads, topics), 1e-300)
    n_tokens, expected = counts.data.sum(dtype=float), loads.sum(axis=0, dtype=float) @ topics.sum(axis=1, dtype=float)
    return (counts.data @ np.log(counts.data / rates) - n_tokens + expected) / n_tokens


def _error(counts: Any, loads: Any, topics: Any) -> float:
    loads, topics, values = loads.astype(float), topics.astype(float), counts.data.astype(float)
    overlap = values @ _at_entries(counts.indptr, counts.indices, loads, topics)
    return np.sqrt(values @ values - 2 * overlap + (loads.T @ loads * (topics @ topics.T)).sum())


def gap_iteration() -> Row:
    counts = data.counts()
    model = fhmm.GaP(N_TOPICS, max_iter=N_ITERATIONS, tol=0)
    # A random start costs the peer next to nothing, so its time is that of its iterations.
    seconds, *factors = _against_nmf(model, {}, 3, init="random", solver="mu", beta_loss="kullback-leibler")
    ours, theirs = _divergence(counts, model.transform(counts), model.components_), _divergence(counts, *factors)
    return Row(
        work=f"One GaP iteration, {N_TOPICS} topics",
        peer="scikit-learn KL-NMF",
        **seconds,
        must=18,
        note=f"divergence a token after {N_ITERATIONS} iterations {ours:.3f}, the peer's {theirs:.3f}",
    )


def nmf_iteration() -> Row:
    counts, random = data.counts(), np.random.default_rng(0)
    size = np.sqrt(counts.mean() / N_TOPICS)
    shapes = {"W": (counts.shape[0], N_TOPICS), "H": (N_TOPICS, counts.shape[1])}
    start = {name: np.abs(random.normal(0, size, shape)).astype(np.float32) for name, shape in shapes.items()}
    model = fhmm.NMF(N_TOPICS, init="custom", max_iter=N_ITERATIONS, tol=0)
    seconds, *factors = _against_nmf(model, start, 5, init="custom", solver="cd")
    return Row(
        work=f"One NMF iteration, {N_TOPICS} topics",
        peer="scikit-learn `cd`",
        **seconds,
        must=5,
        note=f"error after {N_ITERATIONS} iterations from one start {model.reconstruction_err_:.2f}, "
        f"the peer's {_error(counts, *factors):.2f}",
    )


def held_out_split() -> tuple[Any, Any]:
    """Return the training counts, and every tenth document without the words that training never saw."""
    counts = data.counts()
    held = np.arange(counts.shape[0]) % 10 == 9
    known = counts[~held].getnnz(axis=0) > 0
    return counts[~held][:, known], counts[held][:, known]


def _documents(counts: Counts) -> dict[int, list[str]]:
    entries = map(slice, counts.offsets[:-1], counts.offsets[1:])
    tokens = (np.repeat(counts.words[part], counts.values[part].astype(int)) for part in entries)
    return {row: words.astype(str).tolist() for row, words in enumerate(tokens) if len(words)}


def _whole(matrix: Any) -> Counts:
    return documents_of(matrix, np.inf).read(slice(0, matrix.shape[0]))


def _perplexity(scored: Counts, factors: Any, topics: Any) -> float:
    rates = _at_entries(scored.offsets, scored.words, factors / factors.sum(axis=1, keepdims=True), topics)
    return np.exp(-np.average(np.log(rates), weights=scored.values))


def _gibbs(training: Any, seen: Counts, scored: Counts) -> tuple[float, float]:
    """Return the seconds that tomotopy's sweeps take, and the perplexity under its own inference."""
    import tomotopy

    peer = tomotopy.LDAModel(k=N_TOPICS, seed=0)
    for words in _documents(_whole(training)).values():
        peer.add_doc(words)
    seconds = best_time(partial(peer.train, N_SWEEPS, workers=1), repeat=1)
    topics = np.zeros((N_TOPICS, training.shape[1]))
    topics[:, list(map(int, peer.used_vocabs))] = [peer.get_topic_word_dist(topic) for topic in range(N_TOPICS)]
    documents, mixtures = _documents(seen), np.tile(peer.alpha, (seen.n_documents, 1))
    mixtures[list(documents)] = peer.infer(list(map(peer.make_doc, documents.values())), workers=1)[0]
    return seconds, _perplexity(scored, mixtures, topics)


def gap_perplexity() -> Row:
    from scipy.sparse import csr_matrix

    training, held_out = held_out_split()
    seen, scored = halves(_whole(held_out), np.random.default_rng(0))
    peer_seconds, wanted = _gibbs(training, seen, scored)
    first_halves = csr_matrix((seen.values, seen.words, seen.offsets), held_out.shape)
    for n_iterations in (10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200):
        model = fhmm.GaP(N_TOPICS, max_iter=n_iterations, tol=0).fit(training)
        if (reached := _perplexity(scored, model.transform(first_halves), model.components_)) <= wanted:
            break
    return Row(
        work=f"GaP to the held-out perplexity of {N_SWEEPS} Gibbs sweeps",
        peer="tomotopy LDA",
        peer_seconds=peer_seconds,
        our_seconds=best_time(partial(model.fit, training)) if reached <= wanted else np.inf,
        must=50,
        note=f"perplexity {reached:.0f} after {n_iterations} iterations, the peer's {wanted:.0f}",
    )


def two_threads(model: Callable[..., Any]) -> Row:
    return on_two_threads(
        f"{model.__name__}, 50 iterations",
        lambda n_jobs: model(N_TOPICS, max_iter=50, tol=0, n_jobs=n_jobs).fit(data.counts()),
    )


ROWS = {
    "gap-iteration": gap_iteration,
    "gap-perplexity": gap_perplexity,
    "nmf-iteration": nmf_iteration,
    "gap-threads": partial(two_threads, fhmm.GaP),
    "nmf-threads": partial(two_threads, fhmm.NMF),
}
