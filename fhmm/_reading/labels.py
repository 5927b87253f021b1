"""Times and speakers' names stay in a transcript's text, but a model reads it as if they were not there."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fhmm._text.layout import after_space, closes_line


def without_labels(text: str, labels: Sequence[tuple[int, int]]) -> str:
    """Put spaces for each label and the line ends around it, so that a sentence runs on past a time."""
    pieces, at = [], 0
    for start, label_end in labels:
        end = label_end if closes_line(text, start, label_end) else after_space(text, label_end)
        said = text[at:start].rstrip()
        # A blank line above still ends a sentence.
        said = text[at:start] if text.count("\n", at + len(said), start) > 1 else said
        pieces.append(said.ljust(end - at))
        at = end
    return "".join([*pieces, text[at:]])


def before_labels(offsets: NDArray[np.int64], text: str, labels: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
    """Move each cut that would part a label from its words to the start of that label."""
    spans = [(start, after_space(text, end)) for start, end in labels if not closes_line(text, start, end)]
    if not spans:
        return offsets
    starts, ends = np.array(spans, np.int64).T
    last = starts.searchsorted(offsets, "right") - 1
    return np.where((last >= 0) & (offsets <= ends[last]), starts[last], offsets)
