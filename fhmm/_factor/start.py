"""First topics."""

import numpy as np

from fhmm._arrays import Floats
from fhmm._engine.tables import zero_rows
from fhmm._factor.documents import Documents

_NOISE_ROWS = 251


def seeded_topics(documents: Documents, n_topics: int, random: np.random.Generator, flat_share: float) -> Floats:
    """Return padded topics (n_words, width) that sum to 1: each one document, with a share spread over all words.

    Topics that are nothing but noise spend their first dozen iterations drifting apart, and a topic made of several
    documents tends to stay a mixture of their subjects.
    """
    n_words = documents.n_words
    topics = zero_rows(n_words, n_topics)
    # The noise keeps two topics apart even if they draw the same document.
    noise = random.uniform(0.5, 1.5, (min(n_words, _NOISE_ROWS), n_topics))
    noise_sums = n_words // len(noise) * noise.sum(axis=0) + noise[: n_words % len(noise)].sum(axis=0)
    samples = documents.sample(random, n_topics)
    owners = np.repeat(np.arange(n_topics), [len(words) for words, _ in samples])
    words, counts = (np.concatenate(column) for column in zip(*samples, strict=True))
    weights = counts * random.uniform(0.5, 1.5, len(counts))
    totals = np.bincount(owners, weights, n_topics)
    noise = (noise * np.where(totals > 0, flat_share, 1) / noise_sums).astype(np.float32)
    for first in range(0, n_words, len(noise)):
        topics[first : first + len(noise), :n_topics] = noise[: n_words - first]
    np.add.at(topics, (words, owners), weights / np.where(totals > 0, totals, 1)[owners] * (1 - flat_share))
    return topics
