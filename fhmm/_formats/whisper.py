"""Speech recognisers' JSON: Whisper, WhisperX, whisper.cpp and the Transformers pipeline."""

from collections.abc import Iterable
from typing import Any

from fhmm._errors import FormatError
from fhmm._formats.transcript import Line, assemble
from fhmm._text.layout import Layout

_LISTS = ("segments", "transcription", "chunks")
_LATEST_SECONDS = 1e9


def timed_segments(value: object) -> list[Any] | None:
    """Return the timed segments in parsed JSON, or ``None`` if it is not a transcript."""
    if isinstance(value, dict):
        found = next((value[key] for key in _LISTS if isinstance(value.get(key), list)), None)
        return found if found is not None and (not found or _names_times(found[0])) else None
    # A bare list may as well hold records whose start and end are dates.
    return value if isinstance(value, list) and value and _is_timed(value[0]) else None


def parse_segments(segments: Iterable[Any], name: str) -> tuple[str, Layout]:
    """Return the transcript that timed segments make."""
    lines = []
    for number, segment in enumerate(segments, 1):
        try:
            start, end = _times(segment)
            text = " ".join((segment["text"] or "").split())
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise FormatError(f"{name}, segment {number}, needs a text, and a start and an end in seconds.") from None
        speaker = segment.get("speaker")
        lines.append(Line(start, end, text, None if speaker is None else str(speaker)))
    return assemble(sorted(lines, key=lambda line: line.start_time))


def parse_table(rows: Iterable[str], name: str) -> tuple[str, Layout]:
    """Return the transcript in the rows of Whisper's TSV: start and end in milliseconds, then the text."""
    cells = (dict(zip(("from", "to", "text"), row.split("\t", 2), strict=False)) for row in rows if row.strip())
    return parse_segments(({"offsets": row, "text": row.get("text")} for row in cells), name)


def _names_times(segment: object) -> bool:
    return isinstance(segment, dict) and any(key in segment for key in ("start", "end", "offsets", "timestamp"))


def _is_timed(segment: Any) -> bool:
    try:
        _times(segment)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        return False
    return "text" in segment


def _times(segment: dict[str, Any]) -> tuple[float, float]:
    if "offsets" in segment:
        start, end = float(segment["offsets"]["from"]) / 1000, float(segment["offsets"]["to"]) / 1000
    elif "timestamp" in segment:
        first, last = segment["timestamp"]
        start, end = float(first), float(first if last is None else last)  # audio cut off in mid-word has no end
    else:
        start = float(segment["start"])
        end = float(segment["end"]) if "end" in segment else start + float(segment["duration"])
    if not (abs(start) < _LATEST_SECONDS and abs(end) < _LATEST_SECONDS):
        raise ValueError("not a time")
    return max(0.0, start), max(0.0, end)
