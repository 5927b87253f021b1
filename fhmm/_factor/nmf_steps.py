"""Coordinate descent (HALS) for X ~ WH. The rows of W are the shards' states; H is stored as its transpose."""

import math
from dataclasses import dataclass

import numpy as np

from fhmm._arrays import Doubles, Floats
from fhmm._engine.shards import Shards
from fhmm._engine.tables import padded_width, word_ranges, zero_rows
from fhmm._engine.threads import Threads
from fhmm._factor.counts import Cost, Counts
from fhmm._factor.passes import Pass
from fhmm._kernels import nmf as kernel

INFERENCE_SWEEPS = 200
INFERENCE_TOL = 1e-4


@dataclass(frozen=True)
class Parameters:
    """H' (n_words, width), HH' (n_topics, n_topics), and the column sums of W (n_topics,)."""

    topics: Floats
    gram: Doubles
    load_sums: Doubles


def safe_scale(largest: float) -> float:
    """Return the power of two by which to divide values, so that float32 can hold their squares with room to spare."""
    return 1.0 if largest == 0 or 2**-8 <= largest <= 2**12 else 2.0 ** math.frexp(largest)[1]


def parameters_of(topics: Floats, n_topics: int, threads: Threads | None = None) -> Parameters:
    def gram_of(rows: slice) -> Doubles:
        upper = np.zeros((topics.shape[1],) * 2)
        kernel.add_gram(topics[rows], upper)
        return upper

    gram, _ = normal_equations((threads or Threads(None)).sum(gram_of, _word_blocks(topics)), n_topics)
    return Parameters(topics, gram, np.zeros(n_topics))


def check_stored(parameters: Parameters) -> None:
    """Raise unless a checkpoint's H is not negative and goes with its HH'."""
    gram = parameters_of(parameters.topics, len(parameters.gram)).gram
    agrees = np.isfinite(gram).all() and np.allclose(parameters.gram, gram, rtol=0.01, atol=1e-20)
    if parameters.topics.min() < 0 or parameters.load_sums.min() < 0 or not agrees:
        raise ValueError("its factors are negative or do not fit together")


def normal_equations(upper: Doubles, n_topics: int) -> tuple[Doubles, Floats]:
    """Return the Gram matrix that has this upper triangle, and the kernels' form of its least-squares problem."""
    gram, couplings = np.empty((n_topics, n_topics)), np.zeros((n_topics + 1, padded_width(n_topics)), np.float32)
    kernel.couple(upper, gram, couplings)
    return gram, couplings


def couplings_of(gram: Doubles) -> Floats:
    return normal_equations(gram, len(gram))[1]


@dataclass(frozen=True)
class LoadUpdate(Pass):
    """One sweep over the rows of W. Its table is X'W.

    Its sums are (width + 1, width): the upper triangle of W'W, with the column sums of W below it.
    """

    couplings: Floats
    USES_RAW_COUNTS = True

    @property
    def cost(self) -> Cost:
        width = self.topics.shape[1]
        return Cost(width, width * width // 2, kernel.TILE_ROWS)

    def improve(self, counts: Counts, loads: Floats, rows: Floats) -> tuple[Floats, Doubles]:
        width = self.topics.shape[1]
        gram = np.zeros((width + 1, width))
        kernel.update_documents(*counts, self.topics, self.couplings, loads, gram, _scratch(width))
        return counts.values, gram


def descent_step(squared_norm: float, parameters: Parameters, shards: Shards[Counts]) -> tuple[Parameters, float]:
    """Sweep over W and then over H. Return the new H, and the squared error that it leaves."""
    topics, n_topics = parameters.topics, len(parameters.gram)
    statistics = shards.update(LoadUpdate(topics, couplings_of(parameters.gram)))
    load_gram, couplings = normal_equations(statistics.sums, n_topics)
    improved, width = np.require(statistics.table, requirements="W"), topics.shape[1]

    def update_topics(rows: slice) -> Doubles:
        sums = np.zeros((width + 1, width))
        sums[width, 0] = kernel.update_topics(topics[rows], couplings, improved[rows], sums[:width], _scratch(width))
        return sums

    sums = shards.threads.sum(update_topics, _word_blocks(topics))
    gram, overlap = normal_equations(sums, n_topics)[0], sums[width, 0]
    error = squared_norm - 2 * overlap + (gram * load_gram).sum()
    return Parameters(improved, gram, statistics.sums[width, :n_topics].copy()), max(float(error), 0.0)


def solve(topics: Floats, couplings: Floats, counts: Counts) -> Floats:
    """Return the non-negative least-squares loads (n_documents, width) of new documents, each on its own."""
    width = topics.shape[1]
    loads, scratch = zero_rows(counts.n_documents, width), _scratch(width)
    scale = safe_scale(float(counts.values.max(initial=0)))
    # As many sweeps at a time as keep one tile's call short. A settled row is then swept again, which does no harm.
    n_sweeps = max(1, min(INFERENCE_SWEEPS, (1 << 26) // width**2))
    for block in scaled(scale, counts).blocks(Cost(width, width * width * n_sweeps // 8, kernel.TILE_ROWS)):
        for _ in range(-(-INFERENCE_SWEEPS // n_sweeps)):
            kernel.solve(*block.counts, topics, couplings, loads[block.documents], n_sweeps, INFERENCE_TOL, scratch)
    loads *= np.float32(scale)
    return loads


def scaled(scale: float, counts: Counts) -> Counts:
    return counts if scale == 1 else counts._replace(values=(counts.values / np.float64(scale)).astype(np.float32))


def _word_blocks(topics: Floats) -> list[slice]:
    return word_ranges(topics, kernel.TILE_ROWS, 4 * kernel.TILE_ROWS)


def _scratch(width: int) -> Floats:
    return np.empty((kernel.SCRATCH_ROWS, width), np.float32)
