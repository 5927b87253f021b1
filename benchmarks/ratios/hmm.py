"""The forgetful HMM against hmmlearn's dense equivalent.

hmmlearn has no stop words, so both sides get the content words alone. Its time is linear in the tokens, and
it would need many minutes for all of them: it is timed on the first documents, and its time is scaled up.
"""

import logging
from functools import cache, partial
from typing import Any

import numpy as np

import fhmm
from benchmarks import data
from benchmarks.hmm import leading
from benchmarks.ratios.row import Row, best_in_turns, in_turns, on_two_threads

PEER = "hmmlearn (`scaling`)"
# Tokens x topics x topics that hmmlearn is timed on: a second or two.
PEER_WORK = 500_000_000
N_ITERATIONS = 10


@cache
def content_words() -> fhmm.Corpus:
    corpus = data.corpus()
    kept = corpus.ids >= 0
    lengths = np.diff(np.append(0, kept.cumsum())[corpus.offsets])
    return fhmm.Corpus.from_token_ids(corpus.ids[kept], lengths=lengths[lengths > 0], vocabulary=corpus.vocabulary)


@cache
def fitted(n_topics: int) -> fhmm.ForgetfulHMM:
    return fhmm.ForgetfulHMM(n_topics, init="random", max_iter=3).fit(content_words())


def dense_twin(model: fhmm.ForgetfulHMM) -> tuple[Any, fhmm.Corpus]:
    """Return hmmlearn's form of the model, and the documents to time it on."""
    from hmmlearn.hmm import CategoricalHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    n_topics, n_words = model.emission_.shape
    dense = CategoricalHMM(n_topics, n_features=n_words, implementation="scaling", init_params="", n_iter=1)
    dense.startprob_ = model.entry_prob_.copy()
    dense.transmat_ = np.diag(1 - model.exit_prob_) + np.outer(model.exit_prob_, model.entry_prob_)
    dense.emissionprob_ = model.emission_.astype(float)
    return dense, leading(content_words(), PEER_WORK // n_topics**2)


def posteriors(n_topics: int, must: float, *, fresh: bool = True) -> Row:
    """Unless ``fresh``, every call fills one array, through ``out=``.

    Some virtual machines give free memory back to their host while the peer runs, and are slow to get it again.
    The note has the ratio of a second call, whose fresh memory the machine still holds.
    """
    corpus, model = content_words(), fitted(n_topics)
    dense, part = dense_twin(model)
    peer = partial(dense.predict_proba, part.ids[:, None], np.diff(part.offsets))
    difference = abs(peer() - model.predict_proba(part)).max()
    out = None if fresh else model.predict_proba(corpus)
    ours = partial(model.predict_proba, corpus, out=out)
    peer_seconds, our_seconds, second_call = map(min, in_turns(peer, ours, ours, rounds=7))
    peer_seconds *= corpus.n_tokens / part.n_tokens
    again = f"{peer_seconds / second_call:,.0f}× straight after another call; " if fresh else ""
    return Row(
        work=f"`predict_proba`, {n_topics} topics, {'into fresh memory' if fresh else 'into one array with `out=`'}",
        peer=PEER,
        peer_seconds=peer_seconds,
        our_seconds=our_seconds,
        must=must,
        amount=(corpus.n_tokens, "tokens"),
        note=f"{again}posteriors differ by at most {difference:.0e}; peer timed on {part.n_tokens:,} tokens",
    )


def train(n_jobs: int) -> None:
    fhmm.ForgetfulHMM(init=fitted(50), max_iter=N_ITERATIONS, tol=0, n_jobs=n_jobs).fit(content_words())


def baum_welch() -> Row:
    corpus = content_words()
    dense, part = dense_twin(fitted(50))
    peer = partial(dense.fit, part.ids[:, None], np.diff(part.offsets))
    peer_seconds, our_seconds = best_in_turns(peer, partial(train, 1), 5)
    return Row(
        work="One Baum-Welch iteration, 50 topics",
        peer=PEER,
        peer_seconds=peer_seconds * corpus.n_tokens / part.n_tokens,
        our_seconds=our_seconds / N_ITERATIONS,
        must=350,
        amount=(corpus.n_tokens, "tokens"),
        note=f"peer timed on {part.n_tokens:,} tokens",
    )


ROWS = {
    "posteriors-50": partial(posteriors, 50, 130),
    "posteriors-50-out": partial(posteriors, 50, 130, fresh=False),
    "posteriors-200": partial(posteriors, 200, 450),
    "baum-welch": baum_welch,
    "hmm-threads": partial(on_two_threads, f"Baum-Welch, {N_ITERATIONS} iterations", train),
}
