"""When each segment of a transcript was spoken, and by whom."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Any

from fhmm._document import Document
from fhmm._text.times import end_time, start_time

_start, _speaker = attrgetter("start"), attrgetter("speaker")


def describe(document: Document, spans: list[tuple[int, int]]) -> list[dict[str, Any]]:
    """Return the times and speakers of each span, as far as the document has them."""
    layout = document._layout
    found: list[dict[str, Any]] = [{} for _ in spans]
    for fields, (start, end) in zip(found, spans, strict=True):
        if layout.cues:
            fields["start_time"] = start_time(layout.cues, len(document.text), start)
            fields["end_time"] = max(end_time(layout.cues, len(document.text), end), fields["start_time"])
        if layout.turns:
            first = max(0, bisect_right(layout.turns, start, key=_start) - 1)
            turns = layout.turns[first : bisect_left(layout.turns, end, key=_start)]
            fields["speakers"] = tuple(dict.fromkeys(filter(None, map(_speaker, turns))))
    return found
