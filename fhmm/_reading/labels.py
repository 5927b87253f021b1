"""Times and speakers' names stay in a transcript's text, but a model reads it as if they were not there."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_SPACE = re.compile(r"\s*")


def without_labels(text: str, labels: Sequence[tuple[int, int]]) -> str:
    """Put spaces for each label and the line ends around it, so that a sentence runs on past a time."""
    pieces, at = [], 0
    for start, end in _with_space_after(text, labels):
        said = text[at:start].rstrip()
        # A blank line above still ends a sentence.
        said = text[at:start] if text.count("\n", at + len(said), start) > 1 else said
        pieces.append(said.ljust(end - at))
        at = end
    return "".join([*pieces, text[at:]])


def before_labels(offsets: NDArray[np.int64], text: str, labels: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
    """Move each cut that would part a label from its words to the start of that label."""
    if not labels:
        return offsets
    starts, ends = np.array(_with_space_after(text, labels), np.int64).T
    last = starts.searchsorted(offsets, "right") - 1
    return np.where((last >= 0) & (offsets <= ends[last]), starts[last], offsets)


def _with_space_after(text: str, labels: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(start, space.end()) for start, end in labels if (space := _SPACE.match(text, end))]
