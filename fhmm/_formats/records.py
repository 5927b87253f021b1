"""Rows of a table, or JSON objects, to documents: which column is the text, and which names it."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from fhmm._document import Document
from fhmm._errors import FormatError, InPython
from fhmm._formats.kinds import fold_name

#: A document, or why one record could not become one. The records after it are still good.
Entry = Document | FormatError

_USUAL_TEXT_COLUMNS = ("text", "content", "body", "transcript", "document", "article")
_RECORDS_SEARCHED = 1000
_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Columns:
    """The names that the user gave, or ``None`` for the usual ones."""

    text: str | None = None
    id: str | None = None

    def find_text(self, names: Sequence[str]) -> str | None:
        return _find(names, _USUAL_TEXT_COLUMNS if self.text is None else [self.text])

    def choose(self, names: Sequence[str], file_name: str) -> tuple[str, str | None]:
        """Return the text column and the id column as the file spells them."""
        text, identifier = self.find_text(names), _find(names, [self.id or "id"])
        if text is None:
            raise _no_column(file_name, self.text or "text", names, "text")
        if identifier is None and self.id is not None:
            raise _no_column(file_name, self.id, names, "id")
        return text, identifier


class Documents:
    """Makes the documents of one file. Every record gives one, so that results line up with the rows."""

    def __init__(self, file_name: str, text_column: str) -> None:
        self._file_name, self._text_column = file_name, text_column
        self._count = self._n_missing = 0

    def make(self, place: str, text: object, identifier: object) -> Entry:
        self._count += 1
        source = "" if identifier is None else str(identifier).strip()
        source = source or f"{self._file_name}#{self._count}"
        if isinstance(text, list) and all(isinstance(sentence, str) for sentence in text):
            joined = Document.from_sentences(text)
            return Document._with_layout(joined.text, joined._layout, source=source)
        if isinstance(text, list | dict | bool):
            return FormatError(f"{self._file_name}, {place}: {self._text_column!r} should be a string.")
        if text is None or text != text:  # Python writes a missing value as NaN
            text = ""
            self._n_missing += 1
            if self._n_missing <= _MOST_WARNINGS:
                more = " Any further ones are not listed." if self._n_missing == _MOST_WARNINGS else ""
                message = f"{self._file_name}, {place}, has no {self._text_column!r}: it is an empty document.{more}"
                warnings.warn(message, stacklevel=2)
        return Document(str(text), source=source)

    def refuse(self, error: FormatError) -> FormatError:
        self._count += 1
        return error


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


def json_lines(lines: Iterable[str], name: str, columns: Columns) -> Iterator[Entry]:
    """Yield a document for each line of JSON Lines that is not blank."""

    def values() -> Iterator[tuple[str, object]]:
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

    return json_records(values(), name, columns)


def json_records(values: Iterable[tuple[str, object]], name: str, columns: Columns) -> Iterator[Entry]:
    """Yield a document for each (place in the file, object or string)."""
    values = iter(values)
    head = []
    keys: dict[str, None] = {}
    # The first records may lack a field, so look on until one has all that is asked for.
    for place, value in islice(values, _RECORDS_SEARCHED):
        head.append((place, value))
        keys.update(dict.fromkeys(value) if isinstance(value, dict) else {})
        found = columns.find_text(list(keys)) and (columns.id is None or _find(list(keys), [columns.id]))
        if found or isinstance(value, str):
            break
    text_key, id_key = columns.choose(list(keys), name) if keys else (columns.text or "text", columns.id)
    documents = Documents(name, text_key)
    for place, value in chain(head, values):
        if isinstance(value, FormatError):
            yield documents.refuse(value)
        elif isinstance(value, dict):
            yield documents.make(place, _field(value, text_key), _field(value, id_key or "id"))
        elif value is None or isinstance(value, str):
            yield documents.make(place, value, None)
        else:
            yield documents.refuse(FormatError(f"{name}, {place}, should be a JSON object or string."))


def _field(record: dict[str, object], key: str) -> object:
    found = key if key in record else _find(list(record), [key])
    return None if found is None else record[found]


def _find(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    """Return the name that matches the earliest wanted one: exactly, or else apart from case, spaces and dashes."""
    for name in wanted:
        if name in names:
            return name
        folded = fold_name(name)
        for candidate in names:
            if fold_name(candidate) == folded:
                return candidate
    return None


def _no_column(file_name: str, wanted: str, names: Sequence[str], role: str) -> FormatError:
    shown = ", ".join(repr(name[:30]) for name in names[:12]) + (", ..." if len(names) > 12 else "")
    return FormatError(
        f"{file_name} has no column {wanted!r}, only {shown}. Name the right one with --{role}-column",
        InPython(f"{role}_column"),
        ".",
    )
