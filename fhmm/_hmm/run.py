"""Documents laid end to end, as the kernels take them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._arrays import Floats, probabilities
from fhmm._hmm.chain import DOCUMENT_GAP, N_GAP_KINDS, Chain
from fhmm._kernels import chain_tables


@dataclass(frozen=True, eq=False)
class Run:
    """Whole documents. ``kinds`` and ``exits`` describe the gap before each token, and one more at the end."""

    ids: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    exits: Floats | None  # in place of the model's exit probabilities, for all topics alike

    def __len__(self) -> int:
        return len(self.ids)

    def part(self, start: int, stop: int) -> "Run":
        gaps = slice(start, stop + 1)
        return Run(self.ids[start:stop], self.kinds[gaps], None if self.exits is None else self.exits[gaps])

    def cuts(self, usual: int, longest: int, piece: int) -> NDArray[np.int64]:
        """Return the edges of blocks of about ``usual`` tokens. Only a long document is split, into pieces."""
        cuts = np.empty(len(self) // usual + 2, np.int64)
        return cuts[: chain_tables.cut_blocks(self.kinds, usual, longest, piece, cuts)]


def make_run(
    chain: Chain,
    ids: ArrayLike,
    gap_kinds: ArrayLike | None = None,
    *,
    exit_prob: ArrayLike | None = None,
    starts: NDArray[np.integer[Any]] | None = None,
) -> Run:
    """Check some tokens against a chain: the kernels trust a run.

    ``gap_kinds`` (word gaps, if absent) and ``exit_prob`` have an entry for the gap before each token. ``starts``
    holds the first token of each document; without it, there is one.
    """
    words = np.ascontiguousarray(ids, np.int32)
    kinds = np.zeros(len(words) + 1, np.uint8)
    if gap_kinds is not None:
        kinds[:-1] = gap_kinds
    if words.max(initial=-1) >= chain.n_words:
        raise ValueError(f"The word id {words.max()} is outside the model's vocabulary of {chain.n_words} words.")
    if kinds.max() >= N_GAP_KINDS:
        raise ValueError(f"A gap's kind must be 0 (word), 1 (sentence) or 2 (paragraph), not {kinds.max()}.")
    kinds[0] = kinds[-1] = DOCUMENT_GAP
    if starts is not None:
        kinds[starts] = DOCUMENT_GAP
    if exit_prob is None:
        return Run(words, kinds, None)
    exits = np.ones(len(kinds), np.float32)
    exits[:-1] = probabilities("exit_prob", exit_prob, (len(words),))
    exits[kinds == DOCUMENT_GAP] = 1
    return Run(words, kinds, exits)
