"""Text drawn from the model."""

import numpy as np
from numpy.typing import NDArray

from fhmm._hmm.chain import Chain, Parameters
from fhmm._kernels import chain_tables

_DRAWN_AT_ONCE = 1 << 20

MAX_SAMPLED_WORDS = 100_000_000


def draw(
    parameters: Parameters, chain: Chain, kinds: NDArray[np.uint8], random: np.random.Generator
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return a word and a topic for each of ``kinds``, the gaps before the tokens of a run."""
    words, topics = np.empty((2, len(kinds)), np.int32)
    weight = parameters.background_weight
    for start in range(0, len(kinds), _DRAWN_AT_ONCE):
        tokens = slice(start, start + _DRAWN_AT_ONCE)
        path = topics[tokens]
        path[:] = _choose(parameters.entry_prob, len(path), random)
        chain_tables.walk(chain.exits, kinds[tokens], random.random(len(path)), topics[start - 1] if start else 0, path)
        by_topic = np.split(np.argsort(path, kind="stable"), np.bincount(path).cumsum()[:-1])
        for topic, places in enumerate(by_topic):
            if len(places):
                emission = (1 - weight) * parameters.topics[:, topic].astype(float) + weight * parameters.background
                words[start + places] = _choose(emission, len(places), random)
    return words, topics


def _choose(weights: NDArray[np.float64], size: int, random: np.random.Generator) -> NDArray[np.intp]:
    bounds = np.cumsum(weights)
    return np.searchsorted(bounds / bounds[-1], random.random(size), side="right")
