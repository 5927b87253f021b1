"""When each segment of a transcript was spoken, and by whom."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Any

from fhmm._document import Document

_start = attrgetter("start")


def describe(document: Document, spans: list[tuple[int, int]]) -> list[dict[str, Any]]:
    """Return the times and speakers of each span, as far as the document has them."""
    layout = document._layout
    found: list[dict[str, Any]] = [{} for _ in spans]
    for fields, (start, end) in zip(found, spans, strict=True):
        if layout.cues:
            fields["start_time"] = _time(document, start, bisect_right(layout.cues, start, key=_start) - 1)
            end_time = _time(document, end, bisect_left(layout.cues, end, key=_start) - 1)
            fields["end_time"] = max(end_time, fields["start_time"])
        if layout.turns:
            first = max(0, bisect_right(layout.turns, start, key=_start) - 1)
            turns = layout.turns[first : bisect_left(layout.turns, end, key=_start)]
            fields["speakers"] = tuple(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    return found


def _time(document: Document, offset: int, index: int) -> float:
    """Within a cue, time is taken to pass evenly over the characters."""
    cues, index = document._layout.cues, max(index, 0)
    cue, end = cues[index], cues[index + 1].start if index + 1 < len(cues) else len(document.text)
    share = min(max((offset - cue.start) / max(end - cue.start, 1), 0), 1)
    return round(cue.start_time + share * (cue.end_time - cue.start_time), 3)
