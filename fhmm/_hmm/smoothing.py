"""Forward-backward over a run: in float32 wherever that is right, and in logarithms elsewhere."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Floats
from fhmm._engine.tables import aligned
from fhmm._engine.threads import check_interrupt
from fhmm._hmm.chain import DOCUMENT_GAP, Chain
from fhmm._hmm.log_space import smooth_exactly
from fhmm._hmm.outputs import Outputs
from fhmm._hmm.run import Run
from fhmm._kernels import chain_tables, forward_backward

# Short documents are packed into blocks of this many tokens x topics, whose lattices stay in the cache.
BLOCK_ENTRIES = 1 << 14
# A long document keeps one row for this many tokens, at least.
PIECE_TOKENS = 256
# A document whose lattice is larger is cut into blocks, and its forward pass is run twice.
LATTICE_ENTRIES = 1 << 20
# Tokens x topics between two looks for Ctrl-C: some hundredths of a second.
ENTRIES_PER_CALL = 1 << 25


@dataclass(frozen=True, eq=False)
class Summary:
    """The chances of forgetting and of a change of topic before each token, and posteriors summed over spans."""

    forgetting: Floats  # (n_tokens,); 1 where a document starts
    change: Floats  # (n_tokens,); 1 where a document starts
    sums: Floats  # (n_spans, n_topics)


def posteriors(chain: Chain, run: Run) -> Floats:
    """Return each token's topic mixture, (n_tokens, n_topics)."""
    result = np.empty((len(run), chain.n_topics), np.float32)
    smooth(chain, run, Outputs(posteriors=result))
    return result


def summarise(chain: Chain, run: Run, edges: NDArray[np.int64] | None = None) -> Summary:
    """Smooth without holding the posteriors. ``edges`` rise from 0 to the number of tokens; spans may be empty."""
    edges = np.array([0, len(run)]) if edges is None else np.ascontiguousarray(edges, np.int64)
    if len(edges) == 0 or edges[0] != 0 or edges[-1] != len(run) or (edges[1:] < edges[:-1]).any():
        raise ValueError(f"The edges of the spans must rise from 0 to the number of tokens, {len(run)}.")
    gaps = np.empty((2, len(run) + 1), np.float32)
    sums = np.zeros((len(edges) - 1, chain.n_topics), np.float32)
    smooth(chain, run, Outputs(gaps=gaps, edges=edges, sums=sums))
    gaps[:, run.kinds == DOCUMENT_GAP] = 1
    return Summary(gaps[0, :-1], gaps[1, :-1], sums)


def log_likelihood(chain: Chain, run: Run) -> float:
    """Return the log-probability of the words that are evidence; minus infinity if they cannot occur."""
    if len(run) and chain.mixes(chain.exits.min() if run.exits is None else float(run.exits.min())):
        scaled = _in_float32(chain, run, None)
    else:
        scaled = smooth(chain, run, Outputs())
    return log_scale(chain, run) + scaled


def log_scale(chain: Chain, run: Run) -> float:
    """Return what a log-likelihood lacks because the rows of the table were scaled."""
    return float(chain_tables.sum_by_word(chain.log_scales, run.ids))


def smooth(chain: Chain, run: Run, outputs: Outputs) -> float:
    """Fill the outputs, and return the log-likelihood under the chain's scaled table."""
    if not len(run):
        return 0.0
    if not chain.fits_float32:
        return smooth_exactly(chain, run, outputs)
    total = _in_float32(chain, run, outputs)
    if not math.isnan(total):
        return total
    # Only a chain that can hardly change topic gets here. A trial run finds the documents that are to blame.
    outputs.clear()
    cuts = _block_cuts(run, chain.width)
    edges = cuts[run.kinds[cuts] == DOCUMENT_GAP].tolist()
    total = 0.0
    for start, stop in pairwise(edges):
        part = run.part(start, stop)
        if len(part) == len(run) or math.isnan(_in_float32(chain, part, Outputs())):
            total += smooth_exactly(chain, part, outputs.part(start, stop))
        else:
            total += _in_float32(chain, part, outputs.part(start, stop))
    return total


def _in_float32(chain: Chain, run: Run, outputs: Outputs | None) -> float:
    """Return the scaled log-likelihood, or NaN if float32 cannot hold the chain. Without outputs, go only forward."""
    cuts = _block_cuts(run, chain.width)
    n_blocks, n_rows = len(cuts) - 1, 2 * (1 + int((cuts[1:] - cuts[:-1]).max()))
    rows = aligned((forward_backward.SCRATCH_ROWS + n_blocks + 1 + n_rows, chain.width), np.float32)
    scratch, checkpoints = rows[: forward_backward.SCRATCH_ROWS], rows[forward_backward.SCRATCH_ROWS : -n_rows]
    scratch.fill(0)
    checkpoints.fill(forward_backward.ROW_SIZE)
    words = np.zeros((n_rows + 2 * forward_backward.SPARE_WORDS, 2), np.intp)
    buffers = checkpoints, rows[-n_rows:], np.empty(n_rows, np.float32), words, scratch
    wanted = vars(outputs or Outputs())
    kernel = forward_backward.ForwardBackward(
        chain.table, chain.usual_moves, run.ids, run.kinds, run.exits, cuts, *buffers, **wanted
    )

    step = max(1, ENTRIES_PER_CALL * n_blocks // (chain.width * len(run)))
    calls = list(pairwise([*range(0, n_blocks, step), n_blocks]))
    total = 0.0
    for first, last in calls:
        check_interrupt()
        total += kernel.filter(first, last, every_block=outputs is None)
    if outputs is None:
        return total
    total = 0.0
    for first, last in reversed(calls):
        check_interrupt()
        total += kernel.smooth(first, last)
        if not math.isfinite(total):
            return math.nan
    return total


def _block_cuts(run: Run, width: int) -> NDArray[np.int64]:
    usual = max(1, BLOCK_ENTRIES // width)
    piece = max(usual, PIECE_TOKENS)
    if len(run) <= piece:
        return np.array([0, len(run)], np.int64)
    return run.cuts(usual, max(piece, LATTICE_ENTRIES // width), piece)
