"""The layout of a transcript whose times and speakers' names are part of its text."""

import math
import re
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from fhmm._text.clock import WORDS_PER_SECOND, count_words
from fhmm._text.layout import Cue, Layout, Turn, with_line_feeds
from fhmm._text.speakers import find_speakers

if TYPE_CHECKING:
    from fhmm._text.stamps import Stamp

Span = tuple[int, int]

# Cheap to search for, so that other texts are passed over at once.
_SIGNS_OF_TIMES = (re.compile(r":(?<=\d:)\d"), re.compile(r";(?<=\d;)\d\d;"), re.compile(r"s -(?<=\ds -)"))
_SENTENCE_ENDS = tuple(".?!…。？！؟।")
# No recording's first stamp is this late.
_EARLIEST_TIME_OF_DAY = 5 * 3600


def find_dialogue(text: str, layout: Layout, source: str | None = None) -> Layout | None:
    """Return the layout with the turns, times and labels that the text shows, or ``None`` if it shows none."""
    if layout.cues or layout.turns or layout.sentence_starts is not None:
        return None
    names, stamps = find_speakers(text), []
    if any(next(islice(sign.finditer(text), 2, None), None) for sign in _SIGNS_OF_TIMES):
        from fhmm._text.stamps import find_stamps

        stamps = find_stamps(with_line_feeds(text))
    for unspoken in (layout.blocks, layout.hidden):
        names = [name for name in names if not _holds(unspoken, name[0])]
        stamps = [stamp for stamp in stamps if not _holds(unspoken, stamp.start)]
    if not (names or stamps):
        return None
    text = with_line_feeds(text)
    labels = _merged(text, [*names, *((stamp.start, stamp.end, stamp.speaker or "") for stamp in stamps)])
    spans = tuple((start, end) for start, end, _ in labels)
    layout = _without_label_headings(layout, spans)
    return replace(
        layout,
        paragraph_starts=_paragraph_starts(text, layout, [start for start, _ in spans]),
        turns=_turns(text, labels),
        cues=_cues(text, stamps, sorted([*spans, *layout.headings]), source) if stamps else (),
        labels=spans,
    )


def _merged(text: str, labels: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Make one label of a time and a name that overlap, or have only space between them."""
    merged: list[tuple[int, int, str]] = []
    for start, end, name in sorted(labels):
        if merged and not text[merged[-1][1] : start].strip() and (start < merged[-1][1] or not merged[-1][2]):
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
    if n_paragraphs > 4 * len(starts):
        return layout.paragraph_starts
    spaced = [start for start in starts if _follows_blank_line(text, start)]
    if 2 * len(spaced) >= sum(text[start - 1 : start] == "\n" for start in starts):
        spaced = []
    return tuple(sorted({*spaced, *(start for start, _ in (*layout.headings, *layout.blocks))}))


def _turns(text: str, labels: list[tuple[int, int, str]]) -> tuple[Turn, ...]:
    """A time alone goes on with the same speaker. It starts a sentence only where one has ended."""
    turns: list[Turn] = []
    for start, _, name in labels:
        before = text[max(start - 12, 0) : start].rstrip("\"'”’)*_ \t\n")
        if name or before.endswith(_SENTENCE_ENDS) or _follows_blank_line(text, start):
            turns.append(Turn(start, name or (turns[-1].speaker if turns else "")))
    return tuple(turns)


def _cues(text: str, stamps: list["Stamp"], openers: list[Span], source: str | None) -> tuple[Cue, ...]:
    """Each stamp's speech lasts until the next one's. It takes in the label and any heading just above."""
    name = source or "The text"
    offset = -stamps[0].start_time if stamps[0].start_time >= _EARLIEST_TIME_OF_DAY else 0.0
    if offset:
        warnings.warn(f"{name} has times of day. They were counted from the first one.", stacklevel=2)
    cues: list[Cue] = []
    has_restarted = False
    for stamp, after in pairwise([*stamps, None]):
        assert stamp is not None
        latest = cues[-1].start_time if cues else 0.0
        # One stray time is not a restart: the times after it are low too.
        if 2 * (stamp.start_time + offset) < latest + max(offset, 0) and after and after.start_time + offset <= latest:
            if not has_restarted:
                place = f"line {text.count(chr(10), 0, stamp.start) + 1}"
                warnings.warn(f"{name} has a clock that restarts, first at {place}. The times run on.", stacklevel=2)
            offset, has_restarted = math.ceil(cues[-1].end_time), True
        start_time = max(stamp.start_time + offset, latest)
        if stamp.end_time > stamp.start_time:
            duration = stamp.end_time - stamp.start_time
        elif after and after.start_time >= stamp.start_time:
            duration = after.start_time - stamp.start_time
        else:
            duration = count_words(text[stamp.end : after.start if after else None]) / WORDS_PER_SECOND
        start = _opening(text, openers, stamp.start, cues[-1].start if cues else -1)
        cues.append(Cue(start, start_time, max(start_time, stamp.start_time + offset + duration)))
    return tuple(cues)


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
