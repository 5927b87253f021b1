"""Coordinate descent (HALS) for X ~ WH. The rows of W are the shards' states; H is stored as its transpose."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from fhmm._arrays import Doubles, Floats
from fhmm._factor.counts import Counts
from fhmm._kernels import nmf as kernel
from fhmm._training.shards import Shards
from fhmm._training.tables import statistics_table, zero_rows

INFERENCE_SWEEPS = 200
INFERENCE_TOL = 1e-4
# A topic whose other factor is shorter than the root of this is left as it is: its optimum would overflow.
_LEAST_SQUARED_LENGTH = 1e-20
_TABLE_BLOCK = 1 << 17


@dataclass(frozen=True)
class Parameters:
    """H' (n_words, width), HH' (n_topics, n_topics), and the column sums of W (n_topics,)."""

    topics: Floats
    gram: Doubles
    load_sums: Doubles


@dataclass
class Statistics:
    """X'W (n_words, width); and the upper triangle of W'W, with the column sums of W below it (width + 1, width)."""

    products: Floats
    gram: Doubles

    def __iadd__(self, other: Self) -> Self:
        self.products += other.products
        self.gram += other.gram
        return self


def safe_scale(largest: float) -> float:
    """Return the power of two by which to divide values, so that float32 can hold their squares with room to spare."""
    return 1.0 if largest == 0 or 2**-8 <= largest <= 2**12 else 2.0 ** math.frexp(largest)[1]


def parameters_of(topics: Floats, n_topics: int) -> Parameters:
    width = topics.shape[1]
    gram = np.zeros((width, width))
    for rows in _word_blocks(topics):
        kernel.add_gram(topics[rows], gram)
    return Parameters(topics, _symmetric(gram, n_topics), np.zeros(n_topics))


def check_stored(parameters: Parameters) -> None:
    """Raise unless a checkpoint's H is not negative and goes with its HH'."""
    gram = parameters_of(parameters.topics, len(parameters.gram)).gram
    agrees = np.isfinite(gram).all() and np.allclose(parameters.gram, gram, rtol=0.01, atol=1e-20)
    if parameters.topics.min() < 0 or parameters.load_sums.min() < 0 or not agrees:
        raise ValueError("its factors are negative or do not fit together")


def couplings_of(gram: Doubles) -> tuple[Floats, Floats]:
    """Return the kernels' form of a least-squares problem with this Gram matrix."""
    diagonal = gram.diagonal()
    alive = diagonal > _LEAST_SQUARED_LENGTH
    inverse = alive / np.maximum(diagonal, _LEAST_SQUARED_LENGTH)
    couplings = zero_rows(len(gram), len(gram))
    couplings[:, : len(gram)] = gram * -inverse[:, None]
    np.fill_diagonal(couplings, ~alive)
    return couplings, inverse.astype(np.float32)


def update_documents(topics: Floats, problem: tuple[Floats, Floats], counts: Counts, loads: Floats) -> Statistics:
    """Sweep once over a shard's rows of W, in place, and return their statistics."""
    width = topics.shape[1]
    products, gram, scratch = statistics_table(topics.shape), np.zeros((width + 1, width)), _scratch(width)
    for offsets, rows in counts.blocks(width, width * width // 2, kernel.TILE_ROWS):
        kernel.update_documents(
            offsets, counts.words, counts.values, topics, *problem, loads[rows], products, gram, scratch
        )
    return Statistics(products, gram)


def descent_step(squared_norm: float, parameters: Parameters, shards: Shards[Counts]) -> tuple[Parameters, float]:
    """Sweep over W and then over H. Return the new H, and the squared error that it leaves."""
    topics, n_topics = parameters.topics, len(parameters.gram)
    statistics = shards.update(partial(update_documents, topics, couplings_of(parameters.gram)))
    load_gram = _symmetric(statistics.gram, n_topics)
    problem, improved = couplings_of(load_gram), np.require(statistics.products, requirements="W")
    width = topics.shape[1]

    def update_topics(rows: slice) -> Doubles:
        sums = np.zeros((width + 1, width))
        sums[width, 0] = kernel.update_topics(topics[rows], *problem, improved[rows], sums[:width], _scratch(width))
        return sums

    sums = shards.threads.sum(update_topics, _word_blocks(topics))
    gram, overlap = _symmetric(sums, n_topics), sums[width, 0]
    error = squared_norm - 2 * overlap + (gram * load_gram).sum()
    return Parameters(improved, gram, statistics.gram[width, :n_topics].copy()), max(float(error), 0.0)


def solve(topics: Floats, problem: tuple[Floats, Floats], counts: Counts) -> Floats:
    """Return the non-negative least-squares loads (n_documents, width) of new documents, each on its own."""
    width = topics.shape[1]
    loads, scratch = zero_rows(counts.n_documents, width), _scratch(width)
    scale = safe_scale(float(counts.values.max(initial=0)))
    model = (counts.words, scaled(scale, counts).values, topics, *problem)
    # As many sweeps at a time as keep one tile's call short. A settled row is then swept again, which does no harm.
    n_sweeps = max(1, min(INFERENCE_SWEEPS, (1 << 26) // width**2))
    for offsets, rows in counts.blocks(width, width * width * n_sweeps // 8, kernel.TILE_ROWS):
        for _ in range(-(-INFERENCE_SWEEPS // n_sweeps)):
            kernel.solve(offsets, *model, loads[rows], n_sweeps, INFERENCE_TOL, scratch)
    loads *= np.float32(scale)
    return loads


def scaled(scale: float, counts: Counts) -> Counts:
    return counts if scale == 1 else counts._replace(values=(counts.values / np.float64(scale)).astype(np.float32))


def _word_blocks(topics: Floats) -> list[slice]:
    size = max(4, _TABLE_BLOCK // topics.shape[1] // kernel.TILE_ROWS) * kernel.TILE_ROWS
    return [slice(first, first + size) for first in range(0, len(topics), size)]


def _scratch(width: int) -> Floats:
    return zero_rows(4 * kernel.TILE_ROWS, width)


def _symmetric(upper: Doubles, n_topics: int) -> Doubles:
    square = upper[:n_topics, :n_topics]
    return np.where(np.tri(n_topics, dtype=bool), square.T, square)
