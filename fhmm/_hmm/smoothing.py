"""Forward-backward over a run: in float32 wherever that is right, and in logarithms elsewhere."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Floats
from fhmm._engine.tables import aligned
from fhmm._engine.threads import in_order
from fhmm._hmm.chain import DOCUMENT_GAP, Chain
from fhmm._hmm.log_space import smooth_exactly
from fhmm._hmm.outputs import Outputs
from fhmm._hmm.pages import empty_posteriors
from fhmm._hmm.run import Run
from fhmm._kernels import chain as kernels

# Short documents are packed into blocks of this many tokens x topics, whose lattices stay in the cache.
BLOCK_ENTRIES = 1 << 14
# A long document keeps one row for this many tokens, at least.
PIECE_TOKENS = 256
# A document whose lattice is larger is cut into blocks, and its forward pass is run twice.
LATTICE_ENTRIES = 1 << 20
# Tokens x topics between two looks for Ctrl-C: some hundredths of a second.
ENTRIES_PER_CALL = 1 << 25
# Shards for counts are few and long, so threads trade them between calls, which then take under a millisecond.
ENTRIES_PER_COUNT = 1 << 20


@dataclass(frozen=True, eq=False)
class Summary:
    """The chances of forgetting and of a change of topic before each token, and posteriors summed over spans."""

    forgetting: Floats  # (n_tokens,); 1 where a document starts
    change: Floats  # (n_tokens,); 1 where a document starts
    sums: Floats  # (n_spans, n_topics)


def posteriors(chain: Chain, run: Run) -> Floats:
    """Return each token's topic mixture, (n_tokens, n_topics)."""
    result = empty_posteriors(len(run), chain.n_topics)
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
        scaled = _Blocks(chain, run).advance(every_block=True)
    else:
        scaled = smooth(chain, run, Outputs())
    return log_scale(chain, run) + scaled


def log_scale(chain: Chain, run: Run) -> float:
    """Return what a log-likelihood lacks because the rows of the table were scaled."""
    return float(kernels.sum_by_word(chain.log_scales, run.ids))


def smooth(chain: Chain, run: Run, outputs: Outputs) -> float:
    """Fill the outputs, and return the log-likelihood under the chain's scaled table."""
    if not len(run):
        return 0.0
    if not chain.fits_float32:
        return smooth_exactly(chain, run, outputs)
    blocks = _Blocks(chain, run)
    total = blocks.smooth(outputs)
    if not math.isnan(total):
        return total
    # Only a chain that can hardly change topic gets here. A trial run finds the documents that are to blame.
    outputs.clear()
    edges = blocks.cuts[run.kinds[blocks.cuts] == DOCUMENT_GAP].tolist()
    total = 0.0
    for start, stop in pairwise(edges):
        part = run.part(start, stop)
        if len(part) == len(run) or math.isnan(_Blocks(chain, part).smooth(Outputs())):
            total += smooth_exactly(chain, part, outputs.part(start, stop))
        else:
            total += _Blocks(chain, part).smooth(outputs.part(start, stop))
    return total


class _Blocks:
    """A run cut into blocks, and the kernel's buffers for it."""

    def __init__(self, chain: Chain, run: Run) -> None:
        width = chain.width
        usual = max(1, BLOCK_ENTRIES // width)
        piece = max(usual, PIECE_TOKENS)
        if len(run) <= piece:
            self.cuts, longest = np.array([0, len(run)], np.int64), len(run)
        else:
            self.cuts = run.cuts(usual, max(piece, LATTICE_ENTRIES // width), piece)
            longest = int((self.cuts[1:] - self.cuts[:-1]).max())
        n_blocks = len(self.cuts) - 1
        rows = aligned((n_blocks + 1 + kernels.SCRATCH_ROWS + 2 * longest, width), np.float32)
        checkpoints, scratch, lattices = rows[: n_blocks + 1], rows[n_blocks + 1 : -2 * longest], rows[-2 * longest :]
        checkpoints.fill(kernels.ROW_SIZE)
        self._sweep = kernels.Sweep(
            chain.table,
            chain.usual_moves,
            run.ids,
            run.kinds,
            run.exits,
            self.cuts,
            checkpoints,
            lattices.reshape(2, longest, width),
            np.empty((2, longest), np.float32),
            scratch,
        )
        self._n_entries = width * len(run)

    def _calls(self, size: int) -> list[tuple[int, int]]:
        n_blocks = len(self.cuts) - 1
        step = max(1, size * n_blocks // self._n_entries)
        return [(first, min(first + step, n_blocks)) for first in range(0, n_blocks, step)]

    def advance(self, *, every_block: bool) -> float:
        return _add_up(partial(self._sweep.advance, every_block=every_block), self._calls(ENTRIES_PER_CALL))

    def smooth(self, outputs: Outputs) -> float:
        """Return the scaled log-likelihood, or NaN if float32 cannot hold the chain."""
        self.advance(every_block=False)
        calls = self._calls(ENTRIES_PER_CALL if outputs.counts is None else ENTRIES_PER_COUNT)
        total = _add_up(partial(self._sweep.smooth, **vars(outputs)), calls[::-1])
        return total if math.isfinite(total) else math.nan


def _add_up(kernel: Callable[[int, int], float], calls: list[tuple[int, int]]) -> float:
    """Return the sum of the calls, which are made in order, and only while it is finite."""
    total = 0.0

    def call(blocks: tuple[int, int]) -> None:
        nonlocal total
        if math.isfinite(total):
            total += kernel(*blocks)

    in_order([partial(call, blocks) for blocks in calls])
    return total
