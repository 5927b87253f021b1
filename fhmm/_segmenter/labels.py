"""True boundaries, as a user gives them and as the maximum-entropy model needs them."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from numbers import Integral
from typing import Any

import numpy as np

from fhmm._document import Document, as_document
from fhmm.evidence._base import Example
from fhmm.evidence._reading import Reading
from fhmm.evidence._stretches import stretches

Boundaries = Iterable[Iterable[int] | None]
_MISSING = object()


def paired(
    texts: Iterable[str | Document], boundaries: Boundaries | None
) -> Iterator[tuple[Document, list[int] | None]]:
    """Yield each text with its checked boundaries, or with None if it has no labels."""
    if boundaries is None:
        yield from ((as_document(text), None) for text in texts)
        return
    for number, (text, offsets) in enumerate(zip_longest(texts, boundaries, fillvalue=_MISSING)):
        if text is _MISSING or offsets is _MISSING:
            raise ValueError("boundaries needs one entry for each text: a list of offsets, or None for no labels.")
        document = as_document(text)
        if offsets is None:
            yield document, None
            continue
        found: list[Any] = list(offsets) if isinstance(offsets, Iterable) else [None]
        if not all(isinstance(offset, Integral) and 0 <= int(offset) <= len(document.text) for offset in found):
            raise ValueError(
                f"The boundaries of text {number} must be a list of character offsets from 0 to {len(document.text)}."
            )
        yield document, sorted({int(offset) for offset in found} - {0, len(document.text)})


def examples(reading: Reading, boundaries: list[int]) -> Iterator[Example]:
    """Yield the stretches of a reading, with each boundary marked at the gap nearest to it."""
    if len(reading.gaps) == 0:
        return
    offsets = reading.offsets
    marked = offsets[((offsets[:-1] + offsets[1:]) / 2).searchsorted(boundaries)]
    for part, _ in stretches(reading):
        yield part, np.isin(part.offsets, marked)
