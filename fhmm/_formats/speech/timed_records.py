"""Rows or JSON objects that each hold some speech and its time, under any of the usual names."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from fhmm._document import Document
from fhmm._errors import FormatError
from fhmm._formats.columns import USUAL_TEXT_COLUMNS, find_name, fold_name
from fhmm._formats.input_file import InputFile
from fhmm._formats.speech.timing import Line, in_seconds, on_one_clock, scaled
from fhmm._formats.speech.transcript import transcript
from fhmm._patterns import lazy
from fhmm._text.clock import CLOCK, EARLIEST_TIME_OF_DAY, seconds
from fhmm._text.limits import check_document_size

#: So many records show whether a file is timed.
N_SAMPLED = 20

_SPEECH = (
    *USUAL_TEXT_COLUMNS,
    *("transcription", "utterance", "sentence", "caption", "subtitle", "dialogue", "speech", "punctuated_word", "word"),
)
_SPEAKER = ("speaker_name", "speaker", "speaker_label", "speaker_id", "participant_role", "participant")
_UNIT = (
    r"(?:time(?:stamp|code)?|offset)?(?:in)?[(\[]?(?:(?P<ms>ms|msec|millis|milliseconds)|(?P<s>s|secs?|seconds))?[)\]]?"
)
_START = [lazy(name + _UNIT) for name in ("(?:start|begin|from)", "(?:time(?:stamp|code)?|offset)")]
_END, _DURATION = lazy("(?:end|stop|to)" + _UNIT), lazy("(?:duration|dur)" + _UNIT)
_TIME = lazy(rf"[\[(]?(?:(?P<clock>{CLOCK})|(?P<number>-?\d*[.,]?\d+(?:[eE][-+]?\d+)?)(?P<unit>m?s)?)[\])]?")
# A larger number is a date.
_LATEST = 1e9


class Fields(NamedTuple):
    """What a record calls each of its parts."""

    text: str | None
    speaker: str | None
    start: str | None
    end: str | None
    duration: str | None
    #: 1000 if the names say milliseconds, 1 if they say seconds.
    per_second: int | None
    #: The same, of the end or the duration.
    end_per_second: int | None


@lru_cache(64)
def fields_of(names: tuple[str, ...], text_column: str | None = None) -> Fields:
    """Find the parts of a record among the names of its columns."""

    def named(*patterns: re.Pattern[str]) -> tuple[str | None, int | None]:
        for pattern, name in product(patterns, names):
            if unit := pattern.fullmatch(fold_name(name)):
                return name, 1000 if unit["ms"] else 1 if unit["s"] else None
        return None, None

    (start, start_unit), (end, end_unit), (duration, duration_unit) = named(*_START), named(_END), named(_DURATION)
    text = find_name(names, _SPEECH if text_column is None else [text_column])
    return Fields(
        text, find_name(names, _SPEAKER), start, end, duration, start_unit, end_unit if end else duration_unit
    )


def are_timed(records: Sequence[object], text_column: str | None = None, *, with_ends: bool = False) -> bool:
    """Whether most of the first records have words and a start time."""
    sample = records[:N_SAMPLED]
    lines = [_parse(record, text_column)[0] for record in sample if isinstance(record, dict)]
    times = [line.start_time + (line.end_time if with_ends else 0) for line in lines if line]
    return 2 * sum(not math.isnan(time) for time in times) >= len(sample) > 0


def read(records: Iterable[tuple[str, object]], file: InputFile) -> Document:
    """Return the transcript that (place, record) pairs make."""
    lines = sorted(to_lines(records, file), key=lambda line: line.start_time)
    if lines and (first := lines[0].start_time) >= EARLIEST_TIME_OF_DAY:
        file.warn("has times of day. They were counted from the first one.")
        lines = [line._replace(start_time=line.start_time - first, end_time=line.end_time - first) for line in lines]
    return transcript(lines, file)


def to_lines(records: Iterable[tuple[str, object]], file: InputFile, per_second: int | None = None) -> list[Line]:
    """Return the records' lines in the file's order, with times in seconds. Give ``per_second`` if it is known."""
    lines, size, units = [], 0, set()
    for place, record in records:
        if isinstance(record, FormatError):
            raise record
        line, unit = _parse(record if isinstance(record, dict) else {"text": record}, file.columns.text)
        if line is None:
            file.warn("has no text, and was left out.", place)
            continue
        if not math.isnan(line.start_time):
            units.add(unit)
        elif line.text.strip():
            file.warn("has no start time that can be read. Its words were kept.", place)
        lines.append(line._replace(place=place))
        check_document_size(size := size + len(line.text))
    if not units:
        return lines
    per_second = per_second or max(filter(None, units), default=None)
    return on_one_clock(scaled(lines, per_second) if per_second else in_seconds(lines, file), file)


def _parse(record: dict[str, Any], text_column: str | None) -> tuple[Line | None, int | None]:
    """Return a record's line, and how many of its units make a second, if it says."""
    fields = fields_of(tuple(record), text_column)
    text, speaker, start, end, duration = (record.get(name) if name else None for name in fields[:5])
    if text is None and fields.text and not math.isnan(_time(start)[0]):
        text = ""
    if not isinstance(text, str | int | float):
        return None, None
    per_second = fields.per_second
    if isinstance(offsets := record.get("offsets"), dict):  # whisper.cpp
        start, end, per_second = offsets.get("from"), offsets.get("to"), 1000
    elif isinstance(start, list) and len(start) == 2:  # Transformers
        start, end = start
    elif isinstance(start, str) and (both := re.fullmatch(rf"\s*({CLOCK})\s*(?:-+>?|–)\s*({CLOCK})\s*", start)):
        start, end = both.groups()
    (start, is_seconds), (end, end_is_seconds), (duration, duration_is_seconds) = map(_time, (start, end, duration))
    per_second = 1 if is_seconds else per_second
    end_per_second = 1 if end_is_seconds or (duration_is_seconds and math.isnan(end)) else fields.end_per_second
    to_unit_of_start = per_second / end_per_second if per_second and end_per_second else 1
    end = start + duration * to_unit_of_start if math.isnan(end) else end * to_unit_of_start
    if record.get("speaker_turn_next"):
        text = f"{text} [SPEAKER_TURN]"
    speaker = None if speaker is None else str(speaker).strip().removesuffix(".0") or None
    return Line(start, end, str(text), speaker), per_second


def _time(value: object) -> tuple[float, bool]:
    """Return a time, or NaN, and whether it is sure to be in seconds."""
    is_seconds = False
    if isinstance(value, str) and len(value) < 40 and (found := _TIME.fullmatch("".join(value.split()))):
        is_seconds = bool(found["clock"] or found["unit"])
        value = seconds(found["clock"] or found["number"]) / (1000 if found["unit"] == "ms" else 1)
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LATEST:
        return max(0.0, float(value)), is_seconds
    return math.nan, False
