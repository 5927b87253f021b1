"""Stepwise EM: each batch's expected counts are added to those of the earlier batches, which fade."""

from dataclasses import dataclass

import numpy as np

from fhmm._arrays import Doubles
from fhmm._corpus.corpus import Corpus
from fhmm._engine.shards import Shards
from fhmm._hmm.baum_welch import Rules, credit_topics, with_moves, with_topics
from fhmm._hmm.chain import Parameters
from fhmm._hmm.counting import Shard, count_all

# After n batches, the next has a weight of about n ** -_FADING. Between 0.5 and 1, the steps converge.
_FADING = 0.6
# About this share of each topic stays spread like the background, so that a word may first appear late.
_OPENNESS = 0.003


@dataclass(frozen=True, eq=False)
class Memory:
    """The faded statistics. Those of the words are the topics times ``totals``."""

    n_batches: int
    totals: Doubles  # (n_topics,)
    exits: Doubles  # (4, n_topics)
    visits: Doubles  # (4, n_topics)


def memory_of(parameters: Parameters, corpus: Corpus) -> Memory:
    """Return statistics that have these parameters as their best fit, and weigh as much as the corpus."""
    shares = parameters.entry_prob / np.maximum(parameters.exit_prob, 1e-9)
    shares = np.maximum(shares / shares.sum(), 1e-9)
    n_gaps = np.zeros(3)
    n_words = 0
    for start in range(0, corpus.n_tokens, 1 << 20):
        tokens = slice(start, start + (1 << 20))
        n_gaps += [np.count_nonzero(corpus.gap_kinds[tokens] == kind) for kind in range(3)]
        n_words += int(np.count_nonzero(corpus.ids[tokens] >= 0))
    visits = np.vstack([np.outer(n_gaps, shares), len(corpus) * parameters.entry_prob])
    exits = visits * np.vstack([parameters.gap_exit_prob, np.ones_like(shares)])
    return Memory(1, shares * n_words * (1 - parameters.background_weight), exits, visits)


def online_step(
    rules: Rules, parameters: Parameters, memory: Memory, shards: Shards[Shard]
) -> tuple[Parameters, Memory, float]:
    """Return the new parameters and memory, and the batch's log-likelihood under the old parameters."""
    statistics = count_all(parameters, shards)
    kept = 1 - (memory.n_batches + 1) ** -_FADING
    totals = kept * memory.totals
    if "emission" in rules.learn:
        credited, fresh = credit_topics(parameters, statistics, shards.threads)
        spread = _OPENNESS * (1 - kept)
        earlier = (1 - spread) * parameters.topics + (spread * parameters.background).astype(np.float32)[:, None]
        earlier *= totals.astype(np.float32)
        credited += earlier
        totals = totals + fresh
        parameters = with_topics(parameters, credited, credited.sum(axis=0, dtype=float), shards.threads)
    exits, visits = kept * memory.exits + statistics.exits, kept * memory.visits + statistics.visits
    memory = Memory(memory.n_batches + 1, totals, exits, visits)
    return with_moves(parameters, exits, visits, rules), memory, statistics.log_likelihood
