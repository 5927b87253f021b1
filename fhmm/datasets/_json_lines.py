"""Our own gold format: one JSON document a line."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fhmm._document import _LATEST_TIME
from fhmm._errors import FormatError
from fhmm.datasets._gold import Gold, Section, assemble

_SHAPE = '{"id": ..., "segments": [{"sentences": ["...", ...]}, ...]}'
_LEVEL = re.compile(r"([0-9]{1,3})(?:\.0)?")
_UNTIL_NEXT = math.inf


def read_json_lines(
    lines: Iterable[str], name: str, *, paragraphs: bool, times: bool, depth: int | None
) -> Iterator[Gold]:
    """Yield a document for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name}, line {number}"
        record = _record(line, place)
        sections = [
            _section(segment, f"{place}, segment {index}", times=times, depth=depth)
            for index, segment in enumerate(record["segments"], 1)
        ]
        for key in ("speakers", "times"):
            if len({getattr(section, key) is None for section in sections if section.units}) > 1:
                raise FormatError(f'{place}: only some segments have "{key}". Give them for all or for none.')
        identifier = record.get("id")
        identifier = f"{name}:{number}" if identifier is None else str(identifier)
        gold = assemble(identifier, sections, paragraphs=paragraphs, depth=depth)
        if gold is None:
            raise FormatError(f"{place}: the document has no text. Remove the line.")
        yield replace(gold, times=_with_ends(gold.times, place)) if gold.times else gold


def _record(line: str, place: str) -> dict:
    try:
        record = json.loads(line.rstrip())
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else str(error)
        raise FormatError(f"{place}: not valid JSON ({cause}). Write each document on one line: {_SHAPE}") from None
    if not isinstance(record, dict) or not isinstance(record.get("segments"), list):
        raise FormatError(f'{place}: no list of "segments". Write each document on one line: {_SHAPE}')
    return record


def _section(segment: object, place: str, *, times: bool, depth: int | None) -> Section:
    if not isinstance(segment, dict) or not _is_list_of(segment.get("sentences"), str):
        raise FormatError(f'{place}: a segment must be an object whose "sentences" are a list of strings.')
    units, label = segment["sentences"], segment.get("label")
    starts, speakers = segment.get("paragraph_starts"), segment.get("speakers")
    if starts is not None and not (_is_list_of(starts, int, float) and set(starts) <= set(range(len(units)))):
        raise FormatError(
            f'{place}: "paragraph_starts" must list whole numbers: indexes of this segment\'s sentences, '
            f"from 0 to {len(units) - 1}."
        )
    if speakers is not None and not (_is_list_of(speakers, str, int) and len(speakers) == len(units)):
        raise FormatError(f'{place}: "speakers" must list one name for each of the {len(units)} sentences.')
    return Section(
        label=None if label is None else str(label),
        level=_level(segment.get("level"), place, is_needed=depth is not None),
        units=units,
        paragraph_starts=[int(start) for start in starts or ()],
        speakers=None if speakers is None else [str(speaker).strip() for speaker in speakers],
        times=_times(segment.get("times"), len(units), place) if times else None,
    )


def _level(value: object, place: str, *, is_needed: bool) -> int | None:
    """A file may have a "level" that means something else, which is no fault until a depth is asked for."""
    if number := _LEVEL.fullmatch(str(value).strip()):
        return int(number[1])
    if is_needed and value is not None:
        raise FormatError(f'{place}: "level" must be a whole number, 1 for the highest headings, not {value!r:.40}.')
    return None


def _times(values: object, n_units: int, place: str) -> list[tuple[float, float]] | None:
    if values is None:
        return None
    if isinstance(values, list) and len(values) == n_units:
        if all(map(_is_time, values)):
            return [(float(start), _UNTIL_NEXT) for start in values]
        if all(_is_list_of(pair, int, float) and len(pair) == 2 and all(map(_is_time, pair)) for pair in values):
            return [(float(start), float(end)) for start, end in values]
    raise FormatError(
        f'{place}: "times" must list a start, or a [start, end] pair, for each of the {n_units} sentences, '
        "as numbers of seconds from 0."
    )


def _is_time(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= _LATEST_TIME


def _with_ends(times: Sequence[tuple[float, float]], place: str) -> tuple[tuple[float, float], ...]:
    """End each unit that has no end of its own where the next one starts, and check the order."""
    next_starts = [start for start, _ in (*times[1:], times[-1])]
    whole = []
    for (start, end), next_start in zip(times, next_starts, strict=True):
        if (earlier := min(end, next_start)) < start:
            raise FormatError(f'{place}: "times" go back from {start:g} to {earlier:g} seconds. Put them in order.')
        whole.append((start, next_start if end == _UNTIL_NEXT else end))
    return tuple(whole)


def _is_list_of(value: object, *types: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(types)
