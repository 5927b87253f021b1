"""An iteration of Baum-Welch, and its M-step: the parameters that fit the expected counts best."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._engine.shards import Shards
from fhmm._engine.threads import Threads
from fhmm._hmm.chain import DOCUMENT_GAP, Parameters, over_words
from fhmm._hmm.counting import Shard, Statistics, count_all
from fhmm._kernels import baum_welch as kernel

LEARNABLE = ("emission", "entry", "exit")
# EM can never raise a probability from zero, and new text may need it. These are too small to change a likelihood.
EMISSION_FLOOR = 1e-9  # for all words together
MOVE_FLOOR = 1e-9
# A topic with fewer expected words than this keeps its old ones.
_LEAST_COUNT = 1e-12


@dataclass(frozen=True)
class Rules:
    """What the M-step may change."""

    learn: tuple[str, ...]
    gap_factors: tuple[float, ...] | None  # None: each kind of gap has its own exit probabilities


def baum_welch_step(rules: Rules, parameters: Parameters, shards: Shards[Shard]) -> tuple[Parameters, float]:
    """Return the re-estimated parameters, and the log-likelihood under the old ones."""
    statistics = count_all(parameters, shards)
    if "emission" in rules.learn:
        credited, totals = credit_topics(parameters, statistics, shards.threads)
        parameters = with_topics(parameters, credited, totals, shards.threads)
    return with_moves(parameters, statistics.exits, statistics.visits, rules), statistics.log_likelihood


def credit_topics(parameters: Parameters, statistics: Statistics, threads: Threads) -> tuple[Floats, Doubles]:
    """Return the counts of words that came from each topic and not from the background, and their sums."""
    credited = np.empty(parameters.topics.shape, np.float32)
    counts, weight = statistics.counts[1:], parameters.background_weight

    def credit(words: slice) -> Doubles:
        totals = np.zeros(len(parameters.entry_prob))
        topics, background = parameters.topics[words], parameters.background[words]
        kernel.credit_topics(counts[words], topics, background, weight, credited[words], totals)
        return totals

    return credited, np.sum(over_words(credit, credited, threads), axis=0)


def with_topics(parameters: Parameters, credited: Floats, totals: Doubles, threads: Threads) -> Parameters:
    """Turn ``credited`` into the new topics, in place."""
    unused = totals < _LEAST_COUNT
    credited[:, unused] = parameters.topics[:, unused]
    factors = (1 / np.where(unused, 1, totals)).astype(np.float32)
    floor = EMISSION_FLOOR / len(credited)
    over_words(lambda words: kernel.scale_topics(credited[words], factors, floor), credited, threads)
    return replace(parameters, topics=credited)


def with_moves(parameters: Parameters, exits: Doubles, visits: Doubles, rules: Rules) -> Parameters:
    """Re-estimate the entry and exit probabilities."""
    if "entry" in rules.learn:
        # A passage that is entered is also left, at the latest when its document ends.
        entries = np.maximum(exits.sum(axis=0), MOVE_FLOOR * exits.sum()) * (parameters.entry_prob > 0)
        parameters = replace(parameters, entry_prob=entries / entries.sum())
    if "exit" not in rules.learn:
        return parameters
    exits, visits = exits[:DOCUMENT_GAP], visits[:DOCUMENT_GAP]
    if rules.gap_factors is None:
        rates = _ratio(exits, visits, parameters.gap_exit_prob)
        overall = _ratio(exits.sum(axis=0), visits.sum(axis=0), parameters.exit_prob)
        return replace(parameters, exit_prob=overall, gap_exit_prob=rates)
    # Where the exit is certain, a difference between the two sums is rounding.
    stays = np.where(parameters.gap_exit_prob < 1, np.maximum(visits - exits, 0), 0)
    base = parameters.exit_prob.copy()
    kernel.solve_exits(exits, stays, np.array(rules.gap_factors), MOVE_FLOOR, base)
    return replace(parameters, exit_prob=base, gap_exit_prob=scaled_exits(base, rules.gap_factors))


def scaled_exits(exit_prob: Doubles, gap_factors: tuple[float, ...]) -> Doubles:
    """Return the exit probabilities for each kind of gap, (3, n_topics)."""
    return np.minimum(np.outer(gap_factors, exit_prob), 1)


def _ratio(exits: Doubles, visits: Doubles, old: Doubles) -> NDArray[np.float64]:
    seen = visits > _LEAST_COUNT
    return np.where(seen, np.clip(exits / np.where(seen, visits, 1), MOVE_FLOOR, 1), old)
