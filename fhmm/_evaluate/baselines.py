"""Cuts that ignore the text. A method that does not beat these has found nothing."""

from collections.abc import Sequence

import numpy as np

from fhmm.datasets import Gold

NO_BOUNDARY = "no boundary"


def baseline_cuts(golds: Sequence[Gold], *, count_given: bool, random_state: int = 0) -> dict[str, list[list[int]]]:
    """Return the cuts of each baseline in each document.

    The even and random ones need a number of segments. Where it is not given, they take the one that makes segments
    as long as the true ones are on average over the whole set.
    """
    sizes = [len(gold.units) for gold in golds]
    counts = [len(gold.lengths) for gold in golds]
    if not count_given:
        mean_length = sum(sizes) / sum(counts)
        counts = [max(1, round(size / mean_length)) for size in sizes]
    documents = list(zip(sizes, counts, strict=True))
    random = np.random.default_rng(random_state)
    return {
        NO_BOUNDARY: [[] for _ in golds],
        "even": [[size * index // count for index in range(1, count)] for size, count in documents],
        "random": [np.sort(1 + random.permutation(size - 1)[: count - 1]).tolist() for size, count in documents],
    }
