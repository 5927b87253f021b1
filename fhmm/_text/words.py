"""A text as flat arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from fhmm._kernels.scanner import Spellings


@dataclass(frozen=True, eq=False)
class Words:
    """Every word of one text, stop words included. Offsets are string indices."""

    spans: NDArray[np.int64]  # (n_words, 2)
    forms: NDArray[np.int32]  # (n_words,) index into spellings
    distinct: "Spellings"  # the distinct words exactly as written (up to 256 characters), in order of first use
    gap_kinds: NDArray[np.uint8]  # (n_words,) the gap before each word
    sentence_words: NDArray[np.int64]  # (n_sentences,) first word of each sentence that has words; begins with 0
    sentence_starts: NDArray[np.int64]  # (n_sentences,) offset of its first character, opening quotes included

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct words as strings."""
        return self.distinct.chosen(np.arange(len(self.distinct)))
