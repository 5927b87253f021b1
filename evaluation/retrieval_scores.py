"""What the three search experiments share: scores by query, and intervals from resampling the queries."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

import fhmm
from fhmm._evaluate.scores import Estimate, _bootstrap

#: A stretch of one of several texts: the text's index, and two offsets.
Span = tuple[int, int, int]


def average_precision(ranking: Iterable[int], relevant: set[int]) -> float:
    """Return the mean precision at each relevant document. One that is never found counts as 0."""
    ranks = [rank for rank, document in enumerate(ranking, 1) if document in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant)


def difference(ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """Return the difference of two means over the same queries, with a paired interval."""
    return _bootstrap(np.subtract(ours, theirs, dtype=float), lambda sample: [sample.mean()], 0)[0]


def ratio(ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """Return the ratio of two totals over the same queries, with a paired interval."""
    rows = np.column_stack([ours, theirs]).astype(float)
    return _bootstrap(rows, lambda sample: [sample[:, 0].sum() / sample[:, 1].sum()], 0)[0]


def verdict(estimate: Estimate) -> str:
    """Name a gain or a loss only if the interval leaves out zero."""
    return "gain" if estimate.low > 0 else "loss" if estimate.high < 0 else "unclear"


def shared(one: Span, other: Span) -> int:
    """Return the number of characters in both spans."""
    return max(0, min(one[2], other[2]) - max(one[1], other[1])) if one[0] == other[0] else 0


def retrieve(
    texts: Sequence[str], spans: Sequence[Span], queries: Iterable[str], n_hits: int, prefixes: Sequence[str] = ()
) -> list[list[Span]]:
    """Index each span as a passage, after its prefix if any. Return each query's best under the default settings."""
    passages = (
        fhmm.Document(prefix + texts[text][start:end], source=str(number))
        for number, (prefix, (text, start, end)) in enumerate(zip(prefixes or repeat(""), spans, strict=False))
    )
    index = fhmm.PassageIndex().add(passages, whole=True)
    # This ranks as ``search`` does, but makes no hits: passage n is span n.
    rankings = (index._best(index._look_up(query), n_hits, "likelihood")[0] for query in queries)
    return [[spans[passage] for passage in ranking.tolist()] for ranking in rankings]
