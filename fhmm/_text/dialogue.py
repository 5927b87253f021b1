"""The layout of a transcript whose times and speakers' names are part of its text."""

import math
import re
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from fhmm._text.anchored import matches_at
from fhmm._text.clock import EARLIEST_TIME_OF_DAY, WORDS_PER_SECOND, count_words
from fhmm._text.layout import Cue, Layout, Turn, after_space, closes_line, with_line_feeds
from fhmm._text.speakers import find_speakers

if TYPE_CHECKING:
    from fhmm._text.stamps import Stamp

Span = tuple[int, int]

# Cheap to search for, so that other texts are passed over at once.
_SIGNS_OF_TIMES = {
    ":": re.compile(r":(?<=\d:)\d"),
    ";": re.compile(r";(?<=\d;)\d\d;"),
    "s -": re.compile(r"s -(?<=\ds -)"),
    "]": re.compile(r"\](?<=\ds\])"),
    "\n": re.compile(r"\n[\[(]?\d[\dhm.]*+(?:s\b| ?-+>| ?[-–] ?\d|\t\d)"),
}
# Speakers overlap, so a time may be a little out of order.
_SLACK_SECONDS = 10


def find_dialogue(text: str, layout: Layout, source: str | None = None, find_times: bool = True) -> Layout | None:
    """Return the layout with the turns, times and labels that the text shows, or ``None`` if it shows none."""
    if layout.cues or layout.turns or layout.sentence_starts is not None:
        return None
    names, stamps = find_speakers(text), []
    if find_times and _may_have_times(text):
        from fhmm._text.stamps import find_stamps

        stamps = find_stamps(with_line_feeds(text).replace("\xa0", " "))
    if stamps:  # the rows of a table may be the lines of a transcript
        starts = [stamp.start for stamp in stamps]
        timed = {
            start for start, _, end in layout.tables if bisect_right(starts, end) - bisect_right(starts, start) > 2
        }
        layout = replace(layout, blocks=tuple(block for block in layout.blocks if block[0] not in timed))
    for unspoken in (layout.blocks, layout.hidden):
        names = [name for name in names if not _holds(unspoken, name[0])]
        stamps = [stamp for stamp in stamps if not _holds(unspoken, stamp.start)]
    if not (names or stamps):
        return None
    text = with_line_feeds(text)
    labels = _merged(text, [*names, *((stamp.start, stamp.end, stamp.speaker or "") for stamp in stamps)])
    spans = tuple((start, end) for start, end, _ in labels)
    openers = [span for span in spans if not closes_line(text, *span)]
    layout = _without_label_headings(layout, spans)
    return replace(
        layout,
        paragraph_starts=_paragraph_starts(text, layout, [start for start, _ in spans]),
        turns=tuple(Turn(start, name) for start, _, name in labels if name),
        cues=_cues(text, stamps, sorted([*openers, *layout.headings]), source or "The text") if stamps else (),
        labels=spans,
    )


def _may_have_times(text: str) -> bool:
    signs = (matches_at(opening, sign, text, 0, len(text)) for opening, sign in _SIGNS_OF_TIMES.items())
    return any(next(islice(found, 1, None), None) for found in signs)


def _merged(text: str, labels: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Make one label of a time and a name that overlap, or have only space between them."""
    merged: list[tuple[int, int, str]] = []
    for start, end, name in sorted(labels):
        is_next = merged and not text[merged[-1][1] : start].strip() and not closes_line(text, *merged[-1][:2])
        if merged and (start < merged[-1][1] or (is_next and not merged[-1][2])):
            before = merged.pop()
            start, end, name = before[0], max(before[1], end), before[2] or name
        merged.append((start, end, name))
    return merged


def _without_label_headings(layout: Layout, labels: Sequence[Span]) -> Layout:
    """A heading such as "### Ana (12:40)" starts a turn, not a section."""
    kept = [
        n for n, (start, end) in enumerate(layout.headings) if not (_holds(labels, start) and _holds(labels, end - 1))
    ]
    levels = tuple(layout.heading_levels[n] for n in kept) if layout.heading_levels else ()
    return replace(layout, headings=tuple(layout.headings[n] for n in kept), heading_levels=levels)


def _paragraph_starts(text: str, layout: Layout, starts: list[int]) -> tuple[int, ...] | None:
    """A blank line before most turns is only the way in which they are set out. Long turns keep their paragraphs."""
    n_paragraphs = text.count("\n\n") if layout.paragraph_starts is None else len(layout.paragraph_starts)
    starts = [start for start in starts if not start or text[start - 1] == "\n"]
    if n_paragraphs > 4 * len(starts):
        return layout.paragraph_starts
    spaced = [start for start in starts if _follows_blank_line(text, start)]
    if 2 * len(spaced) >= len(starts):
        spaced = []
    return tuple(sorted({*spaced, *(start for start, _ in (*layout.headings, *layout.blocks))}))


def _cues(text: str, stamps: list["Stamp"], openers: list[Span], name: str) -> tuple[Cue, ...]:
    """Each stamp's speech lasts until the next one's. It takes in the label and any heading just above."""
    stamps = _without_strays(text, stamps, name)
    starts = _speech_starts(text, stamps)
    offset = -stamps[0].start_time if stamps[0].start_time >= EARLIEST_TIME_OF_DAY else 0.0
    if offset:
        warnings.warn(f"{name} has times of day. They were counted from the first one.", stacklevel=2)
    cues: list[Cue] = []
    has_restarted = False
    for index, stamp in enumerate(stamps):
        after = stamps[index + 1] if index + 1 < len(stamps) else None
        if index and 2 * stamp.start_time + _SLACK_SECONDS < stamps[index - 1].start_time:
            if not has_restarted:
                place = _line(text, stamp)
                warnings.warn(f"{name} has a clock that restarts, first at {place}. The times run on.", stacklevel=2)
            offset, has_restarted = math.ceil(cues[-1].end_time), True
        if stamp.end_time > stamp.start_time:
            duration = stamp.end_time - stamp.start_time
        elif after and after.start_time >= stamp.start_time:
            duration = after.start_time - stamp.start_time
        else:
            duration = count_words(text[stamp.end : after.start if after else None]) / WORDS_PER_SECOND
        start = _opening(text, openers, starts[index], cues[-1].start if cues else -1)
        start_time = max(stamp.start_time + offset, cues[-1].start_time if cues else 0.0)
        cues.append(Cue(start, start_time, max(start_time, stamp.start_time + offset + duration)))
    return tuple(cues)


def _speech_starts(text: str, stamps: list["Stamp"]) -> list[int]:
    """A time at the end of a line is when the line ended, unless the first is zero: then it is when it began."""
    closing = [closes_line(text, stamp.start, stamp.end) for stamp in stamps]
    if all(closing) and stamps[0].start_time == 0:
        return [text.rfind("\n", 0, stamp.start) + 1 for stamp in stamps]
    return [
        after_space(text, stamp.end) if closes else stamp.start for stamp, closes in zip(stamps, closing, strict=True)
    ]


def _without_strays(text: str, stamps: list["Stamp"], name: str) -> list["Stamp"]:
    """Put a time that is far out of step with both its neighbours halfway between them."""
    mended, strays = list(stamps), []
    for index in range(1, len(stamps) - 1):
        low, high = mended[index - 1].start_time, stamps[index + 1].start_time
        if low < high and not low - _SLACK_SECONDS <= stamps[index].start_time <= high + _SLACK_SECONDS:
            mended[index] = stamps[index]._replace(start_time=(low + high) / 2, end_time=math.nan)
            strays.append(stamps[index])
    if strays:
        more = f", as were {len(strays) - 1} more" if strays[1:] else ""
        warnings.warn(
            f"{name}, {_line(text, strays[0])}, has a time out of order. It was estimated{more}.", stacklevel=2
        )
    return mended


def _line(text: str, stamp: "Stamp") -> str:
    return f"line {text.count(chr(10), 0, stamp.start) + 1}"


def _opening(text: str, openers: list[Span], start: int, earliest: int) -> int:
    index = bisect_right(openers, (start, math.inf)) - 1
    while index >= 0 and openers[index][0] > earliest and not text[openers[index][1] : start].strip():
        start, index = openers[index][0], index - 1
    return start


def _follows_blank_line(text: str, start: int) -> bool:
    return text[max(start - 12, 0) : start].replace(" ", "").endswith("\n\n")


def _holds(spans: Sequence[Span], offset: int) -> bool:
    index = bisect_right(spans, (offset, math.inf)) - 1
    return index >= 0 and offset < spans[index][1]
