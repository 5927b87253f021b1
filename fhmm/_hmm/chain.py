"""A model's parameters, and the form in which the kernels read them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fhmm._arrays import Doubles, Floats
from fhmm._engine.tables import aligned, padded_width, word_ranges
from fhmm._engine.threads import Threads
from fhmm._kernels import chain_tables

Result = TypeVar("Result")

# Word, sentence and paragraph gaps are 0, 1 and 2.
N_GAP_KINDS = 3
# The gap between two documents, at which the chain always forgets.
DOCUMENT_GAP = 3
# Of a table, in the average task. The work on them is so light that threads would queue for the interpreter with fewer.
_LEAST_ENTRIES = 1 << 18


@dataclass(frozen=True, eq=False)
class Parameters:
    """The emissions are ``(1 - background_weight) * topics + background_weight * background``."""

    topics: NDArray[np.floating[Any]]  # (n_words, n_topics), each column a distribution
    background: Doubles  # (n_words,)
    background_weight: float
    entry_prob: Doubles  # (n_topics,)
    exit_prob: Doubles  # (n_topics,), before any factor for the kind of gap
    gap_exit_prob: Doubles  # (3, n_topics)


@dataclass(frozen=True, eq=False)
class Chain:
    """Parameters ready for inference. Nothing in it is ever changed, so threads may share it.

    Rows are padded with zeros at the front, to a width that 8 divides.
    """

    table: Floats  # (1 + n_words, width), each row divided by its largest; row 0 is for words without evidence
    log_scales: Doubles  # (1 + n_words,), what the rows were divided by
    entry_prob: Doubles  # (n_topics,)
    gap_exit_prob: Doubles  # (3, n_topics)

    @property
    def n_words(self) -> int:
        return len(self.table) - 1

    @property
    def n_topics(self) -> int:
        return len(self.entry_prob)

    @property
    def width(self) -> int:
        return self.table.shape[1]

    @cached_property
    def exits(self) -> Doubles:
        """The exit probabilities at all four kinds of gap, (4, n_topics)."""
        return np.vstack([self.gap_exit_prob, np.ones(self.n_topics)])

    def moves(self, exits: NDArray[np.floating[Any]], dtype: DTypeLike) -> NDArray[Any]:
        """Return (2, n, width): 1 - exit, and exit times entry. ``exits`` is (n, n_topics) or (n, 1)."""
        moves = aligned((2, len(exits), self.width), dtype, np.zeros)
        moves[0, :, -self.n_topics :] = 1 - exits
        moves[1, :, -self.n_topics :] = exits * self.entry_prob
        return moves

    @cached_property
    def usual_moves(self) -> Floats:
        """The rows of ``moves`` for the four kinds of gap, (8, width)."""
        return self.moves(self.exits, np.float32).reshape(-1, self.width)

    @cached_property
    def fits_float32(self) -> bool:
        """Whether float32 tells each possible move from an impossible one."""
        return self._rarest_move(self.exits[self.exits > 0].min()) > 1e-36

    def mixes(self, lowest_exit: float) -> bool:
        """Whether each topic is entered so readily that an underflow on the way forward cannot matter."""
        return self._rarest_move(lowest_exit) > 1e-8

    def _rarest_move(self, lowest_exit: float) -> float:
        return float(lowest_exit * self.entry_prob[self.entry_prob > 0].min())

    @cached_property
    def log_table(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.table, out=aligned(self.table.shape, np.float32))


def prepare(parameters: Parameters, threads: Threads | None = None) -> Chain:
    """Lay the parameters out for the kernels."""
    n_words, n_topics = parameters.topics.shape
    table = aligned((1 + n_words, padded_width(n_topics)), np.float32)
    log_scales = np.zeros(1 + n_words)
    reachable = (parameters.entry_prob > 0).astype(parameters.topics.dtype)
    table[0] = 0
    table[0, -n_topics:] = reachable

    def fill(words: slice) -> None:
        weight = parameters.background_weight
        chain_tables.fill_table(
            parameters.topics, parameters.background, weight, reachable, table, log_scales, words.start, words.stop
        )

    over_words(fill, parameters.topics, threads or Threads(None))
    return Chain(table, log_scales, parameters.entry_prob, parameters.gap_exit_prob)


def over_words(work: Callable[[slice], Result], topics: NDArray[Any], threads: Threads) -> list[Result]:
    """Return ``work(words)`` for ranges of a table's words. The ranges do not depend on the threads."""
    return threads.map(work, word_ranges(topics, least=_LEAST_ENTRIES // topics.shape[1]))
