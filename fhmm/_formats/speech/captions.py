"""SRT and WebVTT, read leniently: a row is a cue's times, its name, a comment, or else speech."""

import html
import math
import re
from collections.abc import Iterator

from fhmm._errors import FormatError, InPython
from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.speech.rolling import Caption, said_once
from fhmm._formats.speech.timing import Line, on_one_clock
from fhmm._formats.speech.transcript import transcript
from fhmm._text.clock import CLOCK, seconds

_TIMES = re.compile(rf"\[?(-?)({CLOCK})\s*+(?:[-–—=]{{1,3}} ?>|[-–—→])\s*+-?({CLOCK})\]?(?:\s++[\w-]++:\S++)*+(.*)")
# "9:00 -> 9:30" may be something that was said. Nobody says one of these.
_EXACT_TIME = re.compile(r"\d:\d\d?[:;.,]\d")
_BROKEN_TIMES = re.compile(r"[^\s>]{0,20} {0,9}-+> {0,9}\S{0,20}(?: +[\w-]+:\S+)*|[-\d:.,\s]+")
_COMMENT = re.compile(r"(WEBVTT|NOTE)(\s|$)|(STYLE|REGION)$")
_HEADER = re.compile(r"WEBVTT($| -)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_BREAK = re.compile(r"(?i:<br ?/?>)|\\N")
# Only real tags, so that "x < y and y > z" and "List<String>" stay.
_STYLING = re.compile(
    r"<rt>[^<]*|</?(?:[biusvc]|em|strong|mark|font|span|lang|ruby|rt)(?:\.[^\s<>]*+)?(?: [^<>=]*+=[^<>]*+| *+)>"
    r"|<lang [\w-]+>|<\d+:[\d:.]+>|\{\\[^{}]*\}|[\u200e\u200f\ufeff]",
    re.IGNORECASE,
)


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the transcript in an SRT or WebVTT file, whichever it is."""
    rows = [row.strip("\ufeff") for row in re.split(r"\r{0,2}\n|\r", file.text())]
    cues = sorted(on_one_clock(_cues(rows, file), file), key=lambda cue: cue.start_time)
    yield transcript(said_once([caption for caption in map(_caption, cues) if caption.lines]), file)


def _cues(raw_rows: list[str], file: InputFile) -> list[Line]:
    """Return each cue with its rows as they stand. A blank row does not end a cue: only the next one does."""
    rows = [row.strip() for row in raw_rows]
    is_vtt = next(filter(None, rows), "").startswith("WEBVTT")
    times = {index: found for index in range(len(rows)) if (found := _times(rows, index))}
    unspoken = _cue_names(rows, list(times), is_vtt)
    spoken: dict[int, list[str]] = {}
    current, in_comment, stray = None, False, None
    for index, row in enumerate(rows):
        if index in times:
            current = spoken[index] = [times[index][2]]
            in_comment = False
        elif not row or (is_vtt and _is_blank(rows, index - 1) and _COMMENT.match(row)) or _HEADER.match(row):
            in_comment = bool(row)
        elif in_comment or index in unspoken:
            continue
        elif current is not None:
            current.append(raw_rows[index])
        elif stray is None:
            stray = f"line {index + 1}"
    if all(math.isnan(start) for start, _, _ in times.values()) and (stray or times):
        raise FormatError(
            f"{file.name} has no cue with times such as 00:01:02,500 --> 00:01:04,000. "
            "To read the file as plain text, give --input-format text",
            InPython("format"),
            ".",
        )
    if stray:
        file.warn("starts text above the first cue, which was left out.", stray)
    cues = []
    for index, (start, end, _) in times.items():
        cues.append(Line(start, end, "\n".join(filter(None, spoken[index])), place=f"line {index + 1}"))
        if math.isnan(start):
            file.warn("has times that cannot be read. The cue was kept, and its times estimated.", cues[-1].place)
    return cues


def _times(rows: list[str], index: int) -> tuple[float, float, str] | None:
    """Return the start, the end and any words after them, if this row gives a cue's times or was meant to."""
    row = rows[index]
    if ":" not in row and ">" not in row and ";" not in row:
        return None
    is_numbered = index > 0 and rows[index - 1].isdigit() and _is_blank(rows, index - 2)
    opens_cue = is_numbered or _is_blank(rows, index - 1)
    is_exact = _EXACT_TIME.search(row)
    if (found := _TIMES.match(row)) and ((is_exact and (">" in row or opens_cue)) or (opens_cue and not found[4])):
        start, end = 0.0 if found[1] else seconds(found[2]), seconds(found[3])
        if not found[4] or found[4][0].isspace():
            return start, end, found[4].strip()
    if len(row) < 200 and _BROKEN_TIMES.fullmatch(row) and (is_numbered or (is_exact and ("->" in row or opens_cue))):
        return math.nan, math.nan, ""
    return None


def _cue_names(rows: list[str], time_rows: list[int], is_vtt: bool) -> set[int]:
    """Return the rows that number or name a cue, as against the last words of the cue before."""
    names: set[int] = set()
    is_numbered = False
    for previous, index in zip([-1, *time_rows], time_rows, strict=False):
        filled = [above for above in range(previous + 1, index) if rows[above]]
        if not filled:
            continue
        row = rows[last := filled[-1]]
        touches, stands_apart = last == index - 1, _is_blank(rows, last - 1)
        if row.isdigit():
            is_numbered |= previous < 0
            is_name = (touches and stands_apart) or (is_numbered and (touches or stands_apart))
        else:
            is_like_speech = (len(filled) == 1 and " " in row) or row.count(" ") > 3 or row[-1] in ".,?!"
            is_speech = previous >= 0 and not names and is_like_speech
            is_name = touches and stands_apart and not is_speech and (is_vtt or _is_code(row))
        if is_name and not _COMMENT.match(row):
            names.add(last)
    return names


def _is_code(row: str) -> bool:
    return " " not in row and any(map(str.isdigit, row))


def _is_blank(rows: list[str], index: int) -> bool:
    return index < 0 or not rows[index]


def _caption(cue: Line) -> Caption:
    lines: list[Line] = []
    speaker = None
    for row in cue.text.split("\n"):
        # Text and names alternate, and a name holds until the next.
        for index, part in enumerate(_VOICE.split(row)):
            text = " ".join(html.unescape(_STYLING.sub("", _BREAK.sub(" ", part))).split())
            if index % 2:
                speaker = text
            elif text:
                # whisper.cpp's leading space tells a new word from a piece of one.
                space = " " if cue.text.startswith(" ") else ""
                lines.append(Line(cue.start_time, cue.end_time, space + text, speaker))
    highlight = n_shown = 0
    for between_tags in _STYLING.split(cue.text)[:-1]:
        n_shown += len(between_tags)
        highlight += n_shown
    return Caption(cue.start_time, cue.end_time, lines, highlight)
