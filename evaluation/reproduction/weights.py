"""Figures 1 and 2: over the stories, a topic's weight has a spike at zero and an exponential tail."""

import numpy as np
from numpy.typing import NDArray

from evaluation.reproduction.models import KINDS, Run
from evaluation.reproduction.report import Finding, Section, by_runs, spread, table
from evaluation.reproduction.statistics import Tail, weight_tail

#: Equal bins from zero to a topic's largest weight. The first is the spike, and the others are the tail.
N_BINS = 25
#: The paper does not say where a tail starts. The second rule starts it at this share of the largest weight.
FAR_TAIL = 1 / 5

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


def _shares(topics: NDArray[np.floating]) -> list[float]:
    """Return the share of the topics with a spike at zero, and with an exponential tail by each rule."""
    tails = [tail_of(weights) for weights in topics]
    return [
        np.mean([0 < 2 * tail.size < topics.shape[1] for tail in tails]),
        np.mean([tail.is_exponential for tail in tails]),
        np.mean([weight_tail(weights, FAR_TAIL * weights.max()).is_exponential for weights in topics]),
    ]


def judge(weights: Weights) -> Section:
    """The paper's "almost always" is read as 80% of the topics."""
    shares = 100 * np.array([_shares(topics) for topics in weights.values()])
    rows = [[kind, *(spread(own, 0) for own in shares[[run.kind == kind for run in weights]].T)] for kind in KINDS]
    rules = (
        "Ours: 80% of topics have most stories in the first of 25 bins",
        "Ours: 80% of topics fit an exponential from 1/25 of their largest weight. The paper judges by eye",
        "Ours, added later: the same from 1/5",
    )
    spike, *tails = (
        by_runs(rule, f"{own.mean():.0f}% of topics", own >= 80) for rule, own in zip(rules, shares.T, strict=True)
    )
    findings = [
        Finding("Topic weights almost always have a spike at zero", [spike]),
        Finding("They almost always have an exponential tail", tails),
    ]
    header = ["Model", "Topics with a spike, %", "Exponential from 1/25, %", "Exponential from 1/5, %"]
    return Section(table(header, rows), findings)
