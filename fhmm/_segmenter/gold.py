"""True boundaries, as a user gives them and as the maximum-entropy model needs them."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat, zip_longest
from numbers import Integral
from typing import Any

import numpy as np

from fhmm._document import Document, as_document
from fhmm._reading.reading import Example, Reading
from fhmm._reading.stretches import stretches

Boundaries = Iterable[Iterable[int] | None]
_MISSING = object()
_ONE_FOR_EACH = "boundaries needs one entry for each text: a list of offsets, or None for no labels."


def as_documents(texts: Iterable[object]) -> Iterator[Document]:
    """Yield each text as a Document, and name the first one that is no text. A pandas Series' labels become sources."""
    labels = map(str, texts.keys()) if hasattr(texts, "iloc") and hasattr(texts, "keys") else repeat(None)
    for number, (text, label) in enumerate(zip(texts, labels, strict=False)):
        document = as_document(text, f"Text {number}")
        if label is not None and document.source is None:
            document = Document._with_layout(document.text, document._layout, label)
        yield document


def paired(
    texts: Iterable[str | Document], boundaries: Boundaries | None
) -> Iterator[tuple[Document, list[int] | None]]:
    """Yield each text with its checked boundaries, or with None if it has no labels."""
    if boundaries is None:
        yield from ((document, None) for document in as_documents(texts))
        return
    if not isinstance(boundaries, Iterable) or isinstance(boundaries, Mapping):
        raise TypeError(_ONE_FOR_EACH)
    for number, (document, offsets) in enumerate(zip_longest(as_documents(texts), boundaries, fillvalue=_MISSING)):
        if not isinstance(document, Document) or offsets is _MISSING:
            raise ValueError(_ONE_FOR_EACH)
        if offsets is None:
            yield document, None
            continue
        found: list[Any] = list(offsets) if isinstance(offsets, Iterable) else [None]
        are_whole = all(isinstance(offset, Integral) and not isinstance(offset, bool) for offset in found)
        if not (are_whole and all(0 <= int(offset) <= len(document.text) for offset in found)):
            raise ValueError(
                f"The boundaries of text {number} must be a list of character offsets from 0 to {len(document.text)}."
            )
        yield document, sorted({int(offset) for offset in found} - {0, len(document.text)})


def warn_if_misplaced(labelled: list[tuple[Document, list[int]]]) -> None:
    """Sentence numbers, segment lengths and 0/1 marks all pass for offsets, but most of them fall inside words."""
    around = [document.text[offset - 1 : offset + 1] for document, offsets in labelled for offset in offsets]
    # Only cased letters count: in a script without spaces, a segment may start between any two letters.
    n_inside = sum(before.lower() != before.upper() and after.islower() for before, after in map(tuple, around))
    if 3 * n_inside > len(around):
        warnings.warn(
            f"{n_inside:,} of the {len(around):,} boundaries fall inside a word. Give the character offsets at which "
            "segments start, not sentence numbers, lengths or marks.",
            stacklevel=4,
        )


def examples(reading: Reading, boundaries: list[int]) -> Iterator[Example]:
    """Yield the stretches of a reading, with each boundary marked at the gap nearest to it."""
    if len(reading.gaps) == 0:
        return
    offsets = reading.offsets
    marked = offsets[((offsets[:-1] + offsets[1:]) / 2).searchsorted(boundaries)]
    for part, _ in stretches(reading):
        yield part, np.isin(part.offsets, marked)
