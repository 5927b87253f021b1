"""Rows of a table, or JSON objects, to documents: one for each, or one transcript for all."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from fhmm._document import Document
from fhmm._errors import FormatError, InPython
from fhmm._formats.columns import find_name
from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.speech import timed_records
from fhmm._text.layout import EXTRACTED

#: A place in the file, and what is there: a dict, a string, or the error that it gave.
Record = tuple[str, object]

_RECORDS_SEARCHED = 1000


def entries(records: Iterable[Record], file: InputFile) -> Iterator[Entry]:
    """Yield a document for each record, so that results line up with the rows; or the transcript that they make."""
    records = iter(records)
    head = [] if file.join_rows == "never" else list(islice(records, timed_records.N_SAMPLED))
    is_timed = timed_records.are_timed([value for _, value in head], file.columns.text)
    if is_timed and (len(head) > 1 or file.join_rows == "always"):
        yield timed_records.read(chain(head, records), file)
    elif file.join_rows == "always":
        raise FormatError(
            f"{file.name} is not a transcript. That needs a column of text and one of times, named start."
        )
    else:
        yield from _documents(chain(head, records), file)


def parse_json(text: str, name: str, *, first_line: int = 1) -> Any:
    """Parse JSON, with an error that names the line."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise FormatError(f"{name}, {where}, is not valid JSON: {error.msg.removesuffix(' at')}.") from None
    except (RecursionError, ValueError):
        raise FormatError(
            f"{name}, line {first_line}: the JSON is nested too deeply, or holds a huge number."
        ) from None


def json_lines(lines: Iterable[str], name: str) -> Iterator[Record]:
    """Yield each line of JSON Lines that is not blank."""
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").rstrip():  # joined files keep their byte-order marks
            try:
                yield f"line {number}", parse_json(line, name, first_line=number)
            except FormatError as error:
                if line in ("{", "["):
                    raise FormatError(
                        f"{name}, line {number}: JSON Lines has a whole record on each line. "
                        "For one JSON value over many lines, give --input-format json",
                        InPython("format"),
                        ".",
                    ) from None
                yield "", error


def _documents(records: Iterator[Record], file: InputFile) -> Iterator[Entry]:
    columns, head = file.columns, []
    keys: dict[str, None] = {}
    # The first records may lack a field, so look on until one has all that is asked for.
    for place, value in islice(records, _RECORDS_SEARCHED):
        head.append((place, value))
        keys.update(dict.fromkeys(value) if isinstance(value, dict) else {})
        found = columns.find_text(list(keys)) and (columns.id is None or find_name(list(keys), [columns.id]))
        if found or isinstance(value, str):
            break
    text_key, id_key = columns.choose(list(keys), file.name) if keys else (columns.text or "text", columns.id)
    for number, (place, value) in enumerate(chain(head, records), 1):
        text, identifier = value, None
        if isinstance(value, dict):
            text, identifier = _field(value, text_key), _field(value, id_key or "id")
        source = ("" if identifier is None else str(identifier).strip()) or f"{file.name}#{number}"
        if isinstance(value, FormatError):
            yield value
        elif not isinstance(value, dict | str | None):
            yield FormatError(f"{file.name}, {place}, should be a JSON object or string.")
        elif isinstance(text, list) and all(isinstance(sentence, str) for sentence in text):
            joined = Document.from_sentences(text)
            yield Document._with_layout(joined.text, replace(joined._layout, extracted=True), source)
        elif isinstance(text, list | dict | bool):
            yield FormatError(f"{file.name}, {place}: {text_key!r} should be a string.")
        else:
            if text is None or text != text:  # Python writes a missing value as NaN
                file.warn(f"has no {text_key!r}: it is an empty document.", place)
                text = ""
            yield Document._with_layout(str(text), EXTRACTED, source)


@lru_cache(64)
def _spelling(keys: tuple[str, ...], key: str) -> str | None:
    return find_name(keys, [key])


def _field(record: dict[str, object], key: str) -> object:
    found = key if key in record else _spelling(tuple(record), key)
    return None if found is None else record[found]
