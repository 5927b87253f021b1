"""Our own gold format: one JSON document a line."""

import json
from collections.abc import Iterable, Iterator

from fhmm._errors import FormatError
from fhmm.datasets._gold import Gold, Section, assemble

_SHAPE = '{"id": ..., "segments": [{"sentences": ["...", ...]}, ...]}'


def read_json_lines(lines: Iterable[str], name: str, *, paragraphs: bool) -> Iterator[Gold]:
    """Yield a document for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name}, line {number}"
        record = _record(line, place)
        sections = [_section(item, f"{place}, segment {index}") for index, item in enumerate(record["segments"], 1)]
        if len({section.speakers is None for section in sections if section.units}) > 1:
            raise FormatError(f'{place}: only some segments have "speakers". Give them for all or for none.')
        identifier = record.get("id")
        gold = assemble(f"{name}:{number}" if identifier is None else str(identifier), sections, paragraphs=paragraphs)
        if gold is None:
            raise FormatError(f"{place}: the document has no text. Remove the line.")
        yield gold


def _record(line: str, place: str) -> dict:
    try:
        record = json.loads(line.rstrip())
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else str(error)
        raise FormatError(f"{place}: not valid JSON ({cause}). Write each document on one line: {_SHAPE}") from None
    if not isinstance(record, dict) or not isinstance(record.get("segments"), list):
        raise FormatError(f'{place}: no list of "segments". Write each document on one line: {_SHAPE}')
    return record


def _section(segment: object, place: str) -> Section:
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
        units=units,
        paragraph_starts=[int(start) for start in starts or ()],
        speakers=None if speakers is None else [str(speaker).strip() for speaker in speakers],
    )


def _is_list_of(value: object, *types: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(types)
