"""The E-step of Baum-Welch, divided so that its sums have the same bits on any number of threads or machines.

A *shard* is what a cluster's worker takes, and has a table of counts for the whole vocabulary. It is cut into *parts*,
which threads can share out. A part's table has rows for its own words alone, so it is cheap to clear and to add.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.shards import Shards, cut
from fhmm._engine.tables import aligned, zero_rows
from fhmm._engine.threads import Threads
from fhmm._hmm.chain import N_GAP_KINDS, Chain, Parameters, prepare
from fhmm._hmm.outputs import Outputs
from fhmm._hmm.run import make_run
from fhmm._hmm.smoothing import smooth
from fhmm._kernels import baum_welch as kernel

# A shard's counts are float32, so it must stay well below 2^24 tokens.
_TOKENS_PER_SHARD = 1 << 21
# A part has between half this many tokens and this many. With less text, its table would cost too much.
_TOKENS_PER_PART = 100_000
# Parts grow with the corpus once there are about this many.
_ENOUGH_PARTS = 128


class Shard(NamedTuple):
    corpus: Corpus
    parts: list[tuple[int, int]]  # the first document of each, and the one after its last


@dataclass(eq=False)
class Statistics:
    """Expected counts. The rows of ``exits`` and ``visits`` go by the kind of the gap after a token."""

    counts: Floats  # shaped like the chain's table
    exits: Doubles  # (4, n_topics)
    visits: Doubles  # (4, n_topics)
    log_likelihood: float

    def __iadd__(self, other: "Statistics") -> Self:
        self.counts += other.counts
        self.exits += other.exits
        self.visits += other.visits
        self.log_likelihood += other.log_likelihood
        return self


class _Part(NamedTuple):
    words: NDArray[np.int32]  # those that occur in it
    table: Floats  # rows 1 to len(words) hold their counts
    departures: Doubles  # as in Outputs
    log_likelihood: float


class SpareTables(list[Floats]):
    """The tables of parts that have been added, since fresh memory is slow. They never travel to a cluster."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return SpareTables, ()


def training_shards(corpus: Corpus) -> list[Shard]:
    """Cut a corpus into shards, and each into a power of two of parts, which the usual numbers of cores divide."""
    if corpus._place is None:  # shards travel to a cluster's workers, which need no words
        corpus = Corpus._of(corpus.ids, corpus.offsets, corpus.gap_kinds, Vocabulary._numbered(0))
    shards = [corpus._slice(*documents) for documents in cut(corpus.offsets, _TOKENS_PER_SHARD)]
    size = max(_TOKENS_PER_PART, corpus.n_tokens // _ENOUGH_PARTS)
    n_parts = 1 << (corpus.n_tokens // len(shards) // size).bit_length()
    return [Shard(shard, cut(shard.offsets, shard.n_tokens // n_parts + 1)) for shard in shards]


def count_all(parameters: Parameters, shards: Shards[Shard]) -> Statistics:
    """The E-step."""
    return shards.sum(partial(expected_counts, prepare(parameters, shards.threads), shards.threads, SpareTables()))


def expected_counts(chain: Chain, threads: Threads, spare: SpareTables, shard: Shard) -> Statistics:
    """The E-step on one shard."""
    counts = zero_rows(*chain.table.shape)
    departures, log_likelihoods = [], []

    def count(documents: tuple[int, int]) -> _Part:
        try:
            table = spare.pop()
        except IndexError:
            table = aligned(chain.table.shape, np.float32)  # the rows that no part uses take no memory
        return _count_part(chain, shard.corpus, documents, table)

    def add(part: _Part) -> None:
        kernel.add_counts(part.table, part.words, counts)
        spare.append(part.table)
        departures.append(part.departures)
        log_likelihoods.append(part.log_likelihood)

    threads.feed(count, shard.parts, add)
    exits, visits = np.sum(departures, axis=0)[:, :, -chain.n_topics :]
    # These were divided by the chance of the exit, so they can overflow where that is zero.
    exits = np.where(chain.exits * chain.entry_prob > 0, exits, 0)
    return Statistics(counts, exits * chain.exits * chain.entry_prob, visits.copy(), sum(log_likelihoods))


def _count_part(chain: Chain, shard: Corpus, documents: tuple[int, int], table: Floats) -> _Part:
    offsets = shard.offsets[documents[0] : documents[1] + 1]
    tokens = slice(int(offsets[0]), int(offsets[-1]))
    run = make_run(chain, shard.ids[tokens], shard.gap_kinds[tokens], starts=offsets - tokens.start)
    rows, words = np.empty((2, len(chain.table)), np.int32)
    n_words, log_scale = kernel.assign_rows(run.ids, chain.log_scales, rows, words, table)
    departures = np.zeros((2, N_GAP_KINDS + 1, chain.width))
    scaled = smooth(chain, run, Outputs(counts=table[: 1 + n_words], count_rows=rows, departures=departures))
    return _Part(words[:n_words], table, departures, log_scale + scaled)
