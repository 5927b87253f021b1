"""When each part of a transcript was spoken. Within a cue, time is taken to pass evenly over the characters."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from fhmm._text.layout import Cue

_start = attrgetter("start")


def start_time(cues: tuple[Cue, ...], length: int, offset: int) -> float:
    """Return when the text after this offset starts, in a text of this length."""
    return _time(cues, length, offset, bisect_right(cues, offset, key=_start) - 1)


def end_time(cues: tuple[Cue, ...], length: int, offset: int) -> float:
    """Return when the text before this offset ends."""
    return _time(cues, length, offset, bisect_left(cues, offset, key=_start) - 1)


def _time(cues: tuple[Cue, ...], length: int, offset: int, index: int) -> float:
    index = max(index, 0)
    cue, end = cues[index], cues[index + 1].start if index + 1 < len(cues) else length
    share = min(max((offset - cue.start) / max(end - cue.start, 1), 0), 1)
    return round(cue.start_time + share * (cue.end_time - cue.start_time), 3)
