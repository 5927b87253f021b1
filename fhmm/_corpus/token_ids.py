"""Check words that arrive already numbered."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._checks import whole_number
from fhmm._corpus.batches import Batch, plain_gaps
from fhmm._corpus.vocabulary import UNKNOWN_ID, Vocabulary
from fhmm._errors import LimitError
from fhmm._text.layout import PARAGRAPH_GAP

MAX_NUMBERED_TERMS = 10_000_000


def _integers(name: str, values: ArrayLike, lowest: int, highest: int) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be one flat array of integers, not lists of different lengths.") from None
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be one flat array of integers, not {array.dtype} of shape {array.shape}.")
    for extreme in (int(array.min()), int(array.max())) if array.size else ():
        if not lowest <= extreme <= highest:
            raise ValueError(f"{name} holds {extreme}, which is out of range: it must be from {lowest} to {highest}.")
    return array


def checked_ids(
    ids: ArrayLike,
    lengths: ArrayLike | None,
    size: int | None,
    vocabulary: Vocabulary | None,
    gap_kinds: ArrayLike | None,
) -> tuple[Batch, Vocabulary]:
    """Return copies of the arrays that kernels can trust, and their vocabulary."""
    if size is not None:
        size = whole_number("vocabulary_size", size)
    if vocabulary is not None:
        if size not in (None, len(vocabulary)):
            raise ValueError(f"vocabulary_size is {size}, but the vocabulary has {len(vocabulary)} terms.")
        size = len(vocabulary)
    tokens = _integers("ids", ids, UNKNOWN_ID, 2**63 if size is None else size - 1)
    if vocabulary is None:
        size = max(int(tokens.max(initial=0)) + 1, 1) if size is None else size
        if size > MAX_NUMBERED_TERMS:
            raise LimitError(f"The vocabulary would have {size:,} terms; the limit is {MAX_NUMBERED_TERMS:,}.")
        vocabulary = Vocabulary._numbered(size)

    sizes = _integers("lengths", [len(tokens)] if lengths is None else lengths, 0, 2**40)
    offsets = np.concatenate([np.zeros(1, np.int64), sizes.astype(np.int64)]).cumsum()
    if offsets[-1] != len(tokens) or offsets.max() > len(tokens):
        raise ValueError(f"lengths add up to {sum(sizes.tolist()):,}, but there are {len(tokens):,} ids.")
    kinds = plain_gaps(offsets)
    if gap_kinds is not None:
        given = _integers("gap_kinds", gap_kinds, 0, PARAGRAPH_GAP)
        if len(given) != len(tokens):
            raise ValueError(f"gap_kinds must have one entry for each of the {len(tokens):,} ids, not {len(given):,}.")
        kinds = np.maximum(kinds, given.astype(np.uint8))
    return Batch(tokens.astype(np.int32), offsets, kinds), vocabulary
