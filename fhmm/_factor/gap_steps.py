"""Variational EM for the gamma-Poisson model.

A document's state is its *loads* n, the number of its words that each topic has. Its factors are then distributed
as Gamma(shape + n, rate 1 + 1 / scale). Without the prior they are n itself, and this is EM for KL-NMF.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fhmm._arrays import Doubles, Floats
from fhmm._engine.shards import Shards
from fhmm._engine.tables import word_ranges, zero_rows
from fhmm._engine.threads import Threads
from fhmm._factor.counts import Cost, Counts
from fhmm._factor.passes import Pass, Statistics
from fhmm._kernels import gap as kernel

# A probability of zero would stay zero for good, and would make a held-out word impossible.
TOPIC_FLOOR = 1e-18
SHAPE_RANGE = (1e-4, 1e3)
LEAST_SCALE = 1e-10
# The special functions for a document cost about as much as this many of its words.
_DOCUMENT_COST = 16


class Passes(NamedTuple):
    """A document gets up to ``most`` passes, while each moves more than the share ``tol`` of its words."""

    most: int
    tol: float


# In training a second pass is rare after the first few iterations, where it gains most.
TRAINING = Passes(most=4, tol=0.1)
INFERENCE = Passes(most=100, tol=1e-3)
ONE_PASS = Passes(most=1, tol=0)


@dataclass(frozen=True)
class Parameters:
    """``topics`` is (n_words, width), padded; the others are (n_topics,). Without the prior there is no gamma."""

    topics: Floats
    #: The words that each topic had when it was last estimated.
    totals: Doubles
    shape: Doubles | None
    scale: Doubles | None
    #: The sum of the logarithms of the topics, for the smoothing term of the objective.
    log_sum: float = 0.0


def check_stored(parameters: Parameters) -> None:
    """Raise unless a checkpoint's parameters are in the ranges that the steps keep to."""
    topics, totals, shape, scale = parameters.topics, parameters.totals, parameters.shape, parameters.scale
    used, padding = topics[:, : len(totals)], topics[:, len(totals) :]
    # Without smoothing, a topic that no document uses adds up to less than 1.
    if used.min() < TOPIC_FLOOR / 2 or used.sum(axis=0, dtype=float).max() > 2 or padding.any():
        raise ValueError("its topics are not distributions")
    if not 0 <= totals.min() <= totals.max() < 1e30:
        raise ValueError("its topics' sizes are out of range")
    for values, least, most in ((shape, *SHAPE_RANGE), (scale, LEAST_SCALE, 1e30)):
        if values is not None and not least / 2 <= values.min() <= values.max() <= most * 2:
            raise ValueError("its prior is out of range")


def prior_table(parameters: Parameters) -> Floats | None:
    """Return the prior as the kernel takes it."""
    if parameters.shape is None or parameters.scale is None:
        return None
    table = np.empty((4, parameters.topics.shape[1]), np.float32)
    kernel.fill_prior(parameters.shape, parameters.scale, table)
    return table


@dataclass(frozen=True)
class Expectation(Pass):
    """The E-step. Expected counts are its table times the topics.

    Its sums are (3, width): the loads n; digamma(shape + n) - digamma(shape); and the documents' part of the
    objective, followed by their number.
    """

    prior: Floats | None
    passes: Passes
    USES_RAW_COUNTS = False

    @property
    def cost(self) -> Cost:
        return _cost(self.topics, self.passes.most)

    def improve(self, counts: Counts, loads: Floats, rows: Floats) -> tuple[Floats, Doubles]:
        width = self.topics.shape[1]
        (scratch, ratios), sums = _workspace(counts, width), np.zeros((3, width))
        objective = kernel.expect(*counts, self.topics, self.prior, loads, *self.passes, scratch, ratios, rows, sums)
        sums[2, :2] = objective, len(loads)
        return ratios[: len(counts.values)], sums


def _workspace(counts: Counts, width: int) -> tuple[Floats, Floats]:
    """Return the kernel's scratch rows and its ratios."""
    # With room on both sides, or the rows might share a cache line with another thread's.
    scratch = np.empty((kernel.SCRATCH_ROWS + 4, width), np.float32)[2:-2]
    return scratch, np.empty(len(counts.values) + kernel.SPARE_RATIOS, np.float32)


def _cost(topics: Floats, n_passes: int) -> Cost:
    return Cost(topics.shape[1] * n_passes, topics.shape[1] * n_passes * _DOCUMENT_COST)


def infer(parameters: Parameters, prior: Floats | None, counts: Counts) -> Floats:
    """Return the loads (n_documents, width) of documents that the model has not seen, each on its own."""
    n_topics, topics = len(parameters.totals), parameters.topics
    loads = zero_rows(counts.n_documents, n_topics)
    loads[:, :n_topics] = np.maximum(counts.row_sums(counts.values) / n_topics, 1)[:, None]
    for block in counts.blocks(_cost(topics, INFERENCE.most)):
        room = _workspace(block.counts, topics.shape[1])
        kernel.expect(*block.counts, topics, prior, loads[block.documents], *INFERENCE, *room)
    return loads


def expect_afresh(parameters: Parameters, prior: Floats | None, counts: Counts) -> Statistics:
    """Return the statistics of documents that have no loads from an earlier iteration."""
    return Expectation(parameters.topics, prior, ONE_PASS)(counts, infer(parameters, prior, counts))


def mean_factors(parameters: Parameters, loads: Floats) -> Floats:
    """Turn loads into the means of the factors, in place."""
    if parameters.shape is not None and parameters.scale is not None:
        real = loads[:, : len(parameters.shape)]
        real += parameters.shape.astype(np.float32)
        real *= (parameters.scale / (1 + parameters.scale)).astype(np.float32)
    return loads


def em_step(
    smoothing: float, passes: Passes, parameters: Parameters, shards: Shards[Counts]
) -> tuple[Parameters, float]:
    """Return the re-estimated parameters, and the objective under the old ones."""
    statistics = shards.update(Expectation(parameters.topics, prior_table(parameters), passes))
    improved = maximise(parameters, statistics, smoothing, shards.threads)
    objective, n_documents = statistics.sums[2, :2]
    objective += smoothing * parameters.log_sum
    if parameters.shape is not None and parameters.scale is not None:
        objective -= n_documents * float((parameters.shape * np.log1p(parameters.scale)).sum())
    return improved, objective


def maximise(
    parameters: Parameters,
    statistics: Statistics,
    smoothing: float,
    threads: Threads,
    kept: float = 0.0,
    n_kept_documents: float = 0.0,
) -> Parameters:
    """The M-step, which uses up the statistics. The share ``kept`` of the counts behind the old topics is added."""
    n_words, n_topics = len(parameters.topics), len(parameters.totals)
    totals = statistics.sums[0, :n_topics] + kept * parameters.totals
    gain = 1 / np.maximum(totals + n_words * smoothing, 1e-30)
    old_sums = parameters.totals + n_words * smoothing
    terms = _terms(n_topics, gain, gain * kept * old_sums, gain * (1 - kept) * smoothing)
    topics, logs = np.require(statistics.table, requirements="W"), np.empty(n_words, np.float32)

    def rescale(words: slice) -> None:
        kernel.maximise(parameters.topics[words], topics[words], terms, logs[words])

    threads.map(rescale, word_ranges(topics))
    improved = replace(parameters, topics=topics, totals=totals, log_sum=float(logs.sum(dtype=float)))
    return _with_prior(improved, statistics.sums, n_kept_documents)


def _with_prior(parameters: Parameters, sums: Doubles, n_kept_documents: float) -> Parameters:
    if parameters.shape is None or parameters.scale is None:
        return parameters
    # With the factors summed out, loads are negative binomial. This is Minka's fixed point for its shape, which moves
    # much further than the usual update of a gamma and still cannot lower the bound; then the exact scale.
    n_documents = sums[2, 1] + n_kept_documents
    # For a topic without words the gains are rounding noise, which this bound on digamma's slope takes away.
    loads, gains = sums[:2, : len(parameters.shape)]
    gains = np.minimum(gains, loads * (1 + parameters.shape) / parameters.shape**2)
    growth = (gains / np.log1p(parameters.scale) + n_kept_documents) / n_documents
    shape = np.clip(parameters.shape * growth, *SHAPE_RANGE)
    return replace(parameters, shape=shape, scale=np.maximum(parameters.totals / n_documents / shape, LEAST_SCALE))


def _terms(n_topics: int, *terms: Doubles | float) -> Floats:
    """Return each topic's gain, kept and added, as the kernel takes them."""
    table = zero_rows(4, n_topics)
    for row, term in zip(table, (*terms, TOPIC_FLOOR), strict=True):
        row[:n_topics] = term
    return table


def first_parameters(topics: Floats, n_topics: int, prior: bool) -> Parameters:
    """Start with exponential factors: a smaller shape would tie each document to its first, arbitrary topics."""
    floored, logs = zero_rows(len(topics), n_topics), np.empty(len(topics), np.float32)
    kernel.maximise(topics, floored, _terms(n_topics, 0, 1, 0), logs)
    gamma = np.ones(n_topics) if prior else None
    return Parameters(floored, np.zeros(n_topics), gamma, gamma, float(logs.sum(dtype=float)))
