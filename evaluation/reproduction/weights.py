"""Figures 1 and 2: over the stories, a topic's weight has a spike at zero and an exponential tail."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from evaluation.reproduction.models import KINDS, TOPIC_COUNTS, Run
from evaluation.reproduction.report import Section, by_runs, spread, table
from evaluation.reproduction.statistics import Tail, weight_tail

#: Equal bins from zero to a topic's largest weight. The first is the spike, and the others are the tail.
N_BINS = 25

#: For each run, (n_topics, n_stories).
Weights = dict[Run, NDArray[np.floating]]


def tail_of(weights: NDArray[np.floating]) -> Tail:
    """Fit one topic's weights beyond the first bin."""
    return weight_tail(weights, weights.max() / N_BINS)


def typical_topic(topics: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the weights of the topic whose tail is at the median distance from an exponential."""
    return topics[np.argsort([tail_of(weights).distance for weights in topics])[len(topics) // 2]]


def noisy_topic(topics: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the weights of the topic at the third quartile of empty bins."""
    empty = [np.count_nonzero(np.histogram(weights, N_BINS)[0] == 0) for weights in topics]
    return topics[np.argsort(empty, kind="stable")[len(topics) * 3 // 4]]


def _shares(topics: NDArray[np.floating]) -> tuple[float, float]:
    """Return the share of the topics with a spike at zero, and with an exponential tail."""
    tails = [tail_of(weights) for weights in topics]
    return np.mean([0 < 2 * tail.size < topics.shape[1] for tail in tails]), np.mean([t.is_exponential for t in tails])


def judge(weights: Weights) -> Section:
    """The paper's "almost always" is read as 80% of the topics."""
    shares = {run: 100 * np.array(_shares(topics)) for run, topics in weights.items()}
    rows = []
    for kind, n_topics in product(KINDS, TOPIC_COUNTS):
        own = np.transpose([share for run, share in shares.items() if run[:2] == (kind, n_topics)])
        rows.append([f"{kind} {n_topics}", *(spread(column, 0) for column in own)])
    spiked, exponential = np.transpose(list(shares.values()))
    findings = [
        by_runs("Topic weights have a spike at zero", f"{spiked.mean():.0f}% of topics", spiked >= 80),
        by_runs("Topic weights have an exponential tail", f"{exponential.mean():.0f}% of topics", exponential >= 80),
    ]
    return Section(table(["Model", "Topics with a spike, %", "Topics with an exponential tail, %"], rows), findings)
