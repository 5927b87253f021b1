"""A text without its headings, lead-ins and hidden markup, so that a model scores it as it would the bare text."""

import numpy as np
from numpy.typing import NDArray

from fhmm._patterns import lazy
from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout, with_line_feeds
from fhmm._text.plain_headings import NUMBER

# The end of a line that introduces what follows: a colon, or a label such as "Report 12" that is all of its line.
_COLON = lazy(r":[ \t]*\n\s*")
_DECORATION = r"[-=~*_#\[\]()–— \t]{0,20}+"
_LABEL = lazy(
    r"\n[ \t]*\n(?![^\n]{120})"  # which passes over most paragraphs at once
    rf"{_DECORATION}(?:(?:[^\W\d_]{{1,20}}+\.? ){{1,2}}#?{NUMBER}|\d{{1,3}})(?:(?: of |/)\d{{1,4}})?"
    rf"\.?{_DECORATION}(?=\n[ \t]*\n)(?<![a-z]\.)"
)
_LONGEST_LEAD_IN = 20  # words


def body_of(reading: Reading, layout: Layout) -> tuple[Reading, NDArray[np.bool_]]:
    """Return the reading of the other words, and which of the gaps it keeps: each that ends a unit of such words.

    A gap with only a closing heading after it is not kept.
    """
    if not (spans := layout.headings + layout.hidden + _lead_ins(reading, layout)):
        return reading, np.ones(len(reading.gaps), bool)
    words = np.ones(len(reading.forms), bool)
    for first, end in np.searchsorted(reading.spans[:, 0], spans).tolist():
        words[first:end] = False
    edges = np.append(0, words.cumsum())[reading.edges]
    kept = (edges[1:-1] > edges[:-2]) & (edges[1:-1] < edges[-1])
    # Inline markup may hold the first word of a sentence, whose gap then passes to the next word.
    gap_kinds, gaps = reading.gap_kinds[words], edges[1:-1][kept]
    gap_kinds[gaps] = np.maximum(gap_kinds[gaps], reading.gap_kinds[reading.gaps[kept]])
    body = reading._with(
        spans=reading.spans.compress(words, axis=0),
        forms=reading.forms[words],
        terms=reading.terms[words],
        gap_kinds=gap_kinds,
        gaps=gaps,
        offsets=reading.offsets[kept],
        headings=np.zeros(len(gaps), bool),
        speakers=reading.speakers[np.append(True, kept)],
        pauses=reading.pauses[kept],
    )
    return body, kept


def _lead_ins(reading: Reading, layout: Layout) -> tuple[tuple[int, int], ...]:
    """Return the spans of sentences such as "Here is the next report:", which belong to the text below them."""
    if layout.sentence_starts is not None or layout.turns or "\n" not in (text := with_line_feeds(reading.text)):
        return ()
    headings = {start for start, _ in layout.headings}
    labels = [(line.start() - 2, line.end() - 2) for line in _LABEL.finditer(f"\n\n{text}")]
    if not (colons := [colon.start() for colon in _COLON.finditer(text) if colon.end() not in headings]):
        return tuple(labels)
    units = reading.offsets.searchsorted(colons, "right")
    is_short = reading.spans[:, 0].searchsorted(colons) - reading.edges[units] <= _LONGEST_LEAD_IN
    starts = np.append(0, reading.offsets)[units]
    return (*labels, *zip(starts[is_short].tolist(), np.array(colons)[is_short].tolist(), strict=True))
