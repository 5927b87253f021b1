"""Inference in logarithms, a block at a time: Viterbi, and a slow forward-backward that never underflows."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles
from fhmm._engine.tables import aligned
from fhmm._engine.threads import check_interrupt
from fhmm._hmm.chain import DOCUMENT_GAP, Chain
from fhmm._hmm.outputs import Outputs
from fhmm._hmm.run import Run
from fhmm._kernels import log_space as kernels
from fhmm._kernels import viterbi

BLOCK_ENTRIES = 1 << 18
MIN_BLOCK_TOKENS = 256


def best_path(chain: Chain, run: Run, path: NDArray[np.int32]) -> None:
    """Fill ``path``, (n_tokens,), with the likeliest sequence of topics."""

    def log_moves(exits: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        stay, leave = chain.moves(exits, np.float64)
        return _log(stay + leave).astype(np.float32), _log(leave).astype(np.float32)

    usual = log_moves(chain.exits)

    def forward(block: Run, lattice: NDArray[Any]) -> tuple[Any, ...]:
        exits, kinds = _distinct_exits(block)
        stay, leave = usual if exits is None else log_moves(exits)
        leaving = np.empty(len(lattice), np.float32)
        viterbi.best_scores(chain.log_table, stay, leave, block.ids, kinds, lattice, leaving)
        return stay, leave, kinds, lattice, leaving

    for start, stop, (stay, leave, kinds, lattice, leaving) in _last_block_first(chain, run, np.float32, forward):
        following = -1 if run.kinds[stop] == DOCUMENT_GAP else int(path[stop])
        viterbi.trace_back(stay, leave, kinds, lattice, leaving, chain.n_topics, following, path[start:stop])


def smooth_exactly(chain: Chain, run: Run, outputs: Outputs) -> float:
    """Fill the outputs, and return the log-likelihood under the chain's scaled table."""
    log_entry = _log(chain.moves(np.ones((1, 1)), np.float64)[1][0])

    def forward(block: Run, lattice: NDArray[Any]) -> tuple[Any, ...]:
        exits, kinds = _distinct_exits(block)
        stay, leave = map(_log, chain.moves(chain.exits if exits is None else exits, np.float64))
        likelihood = kernels.filter_exactly(chain.log_table, log_entry, stay, leave, block.ids, kinds, lattice)
        return likelihood, stay, leave, kinds, lattice

    total = 0.0
    following = np.exp(log_entry)
    for start, stop, (likelihood, stay, leave, kinds, lattice) in _last_block_first(chain, run, np.float64, forward):
        posteriors, exits = np.empty((stop - start + 1, chain.width)), np.empty((stop - start, chain.width))
        change = np.empty(stop - start)
        posteriors[-1] = following / following.sum()
        kernels.smooth_exactly(stay, leave, kinds, lattice, posteriors, exits, change)
        _record(chain, run.part(start, stop), outputs.part(start, stop), posteriors[:-1], exits, change)
        total += likelihood
        following = posteriors[0]
    return total


def _record(chain: Chain, block: Run, outputs: Outputs, posteriors: Doubles, exits: Doubles, change: Doubles) -> None:
    unpadded = posteriors[:, -chain.n_topics :]
    if outputs.posteriors is not None:
        outputs.posteriors[:] = unpadded
    if outputs.gaps is not None:
        outputs.gaps[:, 1:] = np.minimum([exits.sum(axis=1), change], 1)
    if outputs.sums is not None and outputs.edges is not None:
        spans = np.searchsorted(outputs.edges, np.arange(len(block)), side="right") - 1
        _add_rows(outputs.sums, spans, unpadded)
    if outputs.counts is not None and outputs.count_rows is not None and outputs.departures is not None:
        _add_rows(outputs.counts, outputs.count_rows[np.maximum(block.ids, -1) + 1], posteriors)
        leave = chain.moves(chain.exits, np.float64)[1][block.kinds[1:]]
        np.divide(exits, leave, out=exits, where=leave > 1e-290)
        _add_rows(outputs.departures.swapaxes(0, 1), block.kinds[1:], np.stack([exits, posteriors], axis=1))


def _add_rows(totals: NDArray[Any], places: NDArray[Any], rows: Doubles) -> None:
    order = np.argsort(places, kind="stable")
    distinct, firsts = np.unique(places[order], return_index=True)
    totals[distinct] += np.add.reduceat(rows[order], firsts)


def _last_block_first(
    chain: Chain, run: Run, dtype: type[np.floating[Any]], forward: Callable[[Run, NDArray[Any]], tuple[Any, ...]]
) -> Iterator[tuple[int, int, tuple[Any, ...]]]:
    """Yield each block's edges and ``forward(block, lattice)``, keeping one row for each block of a long document."""
    usual = max(MIN_BLOCK_TOKENS, BLOCK_ENTRIES // chain.width)
    blocks = list(pairwise(run.cuts(usual, 2 * usual, usual).tolist()))
    lattice = aligned((min(len(run), 2 * usual) + 1, chain.width), dtype)
    checkpoints: dict[int, NDArray[Any]] = {}

    def fill(start: int, stop: int) -> tuple[Any, ...]:
        check_interrupt()
        lattice[0] = checkpoints.get(start, 0)
        return forward(run.part(start, stop), lattice[: stop - start + 1])

    for start, stop in blocks:
        if run.kinds[stop] != DOCUMENT_GAP:
            fill(start, stop)
            checkpoints[stop] = lattice[stop - start].copy()
    for start, stop in reversed(blocks):
        yield start, stop, fill(start, stop)


def _distinct_exits(block: Run) -> tuple[Doubles | None, NDArray[np.int32]]:
    """Return a column of the block's own exit probabilities, if it has any, and each gap's row."""
    if block.exits is None:
        return None, block.kinds.astype(np.int32)
    exits, rows = np.unique(block.exits, return_inverse=True)
    return exits[:, None].astype(np.float64), rows.astype(np.int32)


def _log(values: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(divide="ignore"):
        return np.log(values)
