"""Held-out likelihood by document completion."""

import numpy as np

from fhmm._arrays import Floats
from fhmm._factor.counts import Cost, Counts
from fhmm._kernels import gap as kernel


def halves(counts: Counts, random: np.random.Generator) -> tuple[Counts, Counts]:
    """Send each token to one of two halves by the toss of a coin. A count's fraction goes as one token."""
    whole = np.floor(counts.values)
    fraction = counts.values - whole
    seen = random.binomial(whole.astype(np.int64), 0.5).astype(np.float32)
    if fraction.any():
        seen += fraction * (random.random(len(seen)) < 0.5)
    return _part(counts, seen), _part(counts, counts.values - seen)


def _part(counts: Counts, values: Floats) -> Counts:
    entries = np.flatnonzero(values > 0)
    return Counts(entries.searchsorted(counts.offsets).astype(np.int64), counts.words[entries], values[entries])


def log_likelihood(topics: Floats, mixtures: Floats, counts: Counts) -> float:
    """Return the log-probability of the counts' tokens. Both tables are padded, and their distributions sum to 1."""
    return sum(
        kernel.log_rates(*block.counts, topics, mixtures[block.documents])
        for block in counts.blocks(Cost(topics.shape[1], 0))
    )
