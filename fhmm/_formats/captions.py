"""SRT and WebVTT: styling removed, and rolling captions collapsed to what was said."""

import html
import re
from itertools import pairwise
from typing import NamedTuple

import webvtt

from fhmm._errors import FormatError, InPython
from fhmm._formats.transcript import Line, assemble
from fhmm._text.layout import Layout

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]([^<>]*)>")
_BREAK = re.compile(r"(?i:<br ?/?>)|\\N")
# Only real tags, so that "x < y and y > z" and "List<String>" stay.
_STYLING = re.compile(
    r"<rt>[^<]*|</?(?:[biusvc]|em|strong|font|span|lang|ruby|rt)(?:[ .][^<>]*)?>"
    r"|<\d+:[\d:.]+>|\{\\[^{}]*\}|[\u200e\u200f\ufeff]",
    re.IGNORECASE,
)
_SRT_TIMES = re.compile(r"\s*\d{1,6}:\d\d?:\d\d?[,.]\d{1,4}\s*-->\s*\d{1,6}:\d\d?:\d\d?[,.]\d{1,4}(?!\d)")
_VTT_TIMES = re.compile(r"\s*(\d{1,6}:)?[0-5]?\d:[0-5]?\d\.\d{1,3}\s*-->\s*(\d{1,6}:)?[0-5]?\d:[0-5]?\d\.\d{1,3}(?!\d)")
_MEANT_AS_TIMES = re.compile(r"\s*-?\d+:\d\S{0,20}\s*-+>")

_TOUCHING_SECONDS = 0.25
_FLASH_SECONDS = 0.05
_MOST_CARRIED_LINES = 4


class _Caption(NamedTuple):
    start: float
    end: float
    lines: list[Line]


def parse_captions(source: str, name: str) -> tuple[str, Layout]:
    """Return the transcript in an SRT or WebVTT file, whichever it is."""
    captions = sorted(_captions(source, name), key=lambda caption: caption.start)
    # Captions saved from a stream repeat the cue at each join.
    captions = [now for before, now in pairwise([None, *captions]) if now and now != before]
    if _is_rolling(captions):
        return assemble(_unrolled(captions))
    return assemble([line for caption in captions for line in caption.lines])


def _captions(source: str, name: str) -> list[_Caption]:
    rows = [row.strip("\ufeff") for row in re.split(r"\r{0,2}\n|\r", source)]
    first = next((number for number, row in enumerate(rows) if row.strip()), None)
    if first is None:
        return []
    is_vtt = rows[first].lstrip().startswith("WEBVTT")
    _check_times(rows, is_vtt, name)
    rows[first] = rows[first].strip()
    try:
        parsed = webvtt.from_buffer([*rows[first:], ""], format="vtt" if is_vtt else "srt")
    except webvtt.errors.MalformedFileError:
        raise FormatError(
            f"{name}, line {first + 1}: captions start with WEBVTT, or with a cue number and then its times. "
            "To read the file as plain text, give --input-format text",
            InPython("format"),
            ".",
        ) from None
    captions = []
    for cue in parsed.captions:
        start, end = cue.start_time.in_milliseconds() / 1000, cue.end_time.in_milliseconds() / 1000
        if lines := _clean_lines(cue.lines, start, end):
            captions.append(_Caption(start, end, lines))
    return captions


def _check_times(rows: list[str], is_vtt: bool, name: str) -> None:
    """Refuse the cues that the parser would drop without a word."""
    above = ""
    for number, row in enumerate(rows, 1):
        if _MEANT_AS_TIMES.match(row):
            if not (_VTT_TIMES if is_vtt else _SRT_TIMES).match(row):
                example = "00:01:02.500 --> 00:01:04.000" if is_vtt else "00:01:02,500 --> 00:01:04,000"
                raise FormatError(f"{name}, line {number}: the times of a cue should look like {example}.")
            if not is_vtt and not above.isdigit():
                raise FormatError(
                    f"{name}, line {number}: an SRT cue needs a number above its times, and WebVTT a first line WEBVTT."
                )
        above = row.strip() or above


def _clean_lines(rows: list[str], start: float, end: float) -> list[Line]:
    lines = []
    speaker = None
    for row in rows:
        # Text and names alternate, and a name holds until the next.
        for index, part in enumerate(_VOICE.split(row)):
            text = " ".join(html.unescape(_STYLING.sub("", _BREAK.sub(" ", part))).split())
            if index % 2:
                speaker = text
            elif text:
                lines.append(Line(start, end, text, speaker))
    return lines


def _is_rolling(captions: list[_Caption]) -> bool:
    """Whether cues keep showing earlier words. Whole cues said twice are no sign of it: people do repeat themselves."""
    n_rolled = 0
    for before, now in pairwise(captions):
        carried = _carried_words(before, now)
        n_rolled += carried > 0 and (carried < len(_words(now.lines)) or _is_flash(now))
    return n_rolled > 0 and n_rolled * 3 >= len(captions)


def _unrolled(captions: list[_Caption]) -> list[Line]:
    lines = list(captions[0].lines)
    for before, now in pairwise(captions):
        carried = _carried_words(before, now)
        for line in now.lines:
            words = line.text.split()
            if carried < len(words):
                lines.append(line._replace(text=" ".join(words[carried:])))
            carried = max(0, carried - len(words))
    return lines


def _carried_words(before: _Caption, now: _Caption) -> int:
    """Count the words at the start of a cue that only show the last lines of the cue before again."""
    words = _words(now.lines)
    touching = now.start - before.end <= _TOUCHING_SECONDS
    counts = [
        len(tail)
        for n_lines in range(_MOST_CARRIED_LINES, 0, -1)
        if (tail := _words(before.lines[-n_lines:])) == words[: len(tail)]
        # After a silence, only whole lines above a new one are carried.
        and (touching or (n_lines < len(now.lines) and tail == _words(now.lines[:n_lines])))
    ]
    if not counts or _is_flash(now):
        return max(counts, default=0)
    # Where the same line was said again, the reading that leaves something new is the right one.
    return next((count for count in counts if count < len(words)), counts[0])


def _is_flash(caption: _Caption) -> bool:
    return caption.end - caption.start <= _FLASH_SECONDS


def _words(lines: list[Line]) -> list[str]:
    return [word for line in lines for word in line.text.split()]
