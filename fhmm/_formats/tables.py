"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from fhmm._errors import FormatError
from fhmm._formats.records import Columns, Documents, Entry
from fhmm._text.decoding import MAX_CHARACTERS

_SEPARATORS = ",;\t|"
# A table of one column needs no separator, so its commas and semicolons are text.
_NO_SEPARATOR = "\x1f"
_LINES_SEARCHED = 30
# A first line that tells Excel the separator.
_SEPARATOR_HINT = re.compile(r'"?sep=."?\s*')


class _Header(NamedTuple):
    n_lines: int  # up to its end
    separator: str
    names: list[str]


def table(lines: Iterator[str], name: str, columns: Columns, usual_separator: str) -> Iterator[Entry]:
    """Yield a document for each row below the header that is not blank."""
    # The limit is one for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    head = list(islice(lines, _LINES_SEARCHED))
    header = _find_header(head, columns, usual_separator)
    if header is None:
        return
    text_column, id_column = columns.choose(header.names, name)
    if header.names.count(text_column) > 1:
        raise FormatError(f"{name} has more than one column {text_column!r}. Rename the others.")
    documents = Documents(name, text_column)
    padded = header.separator + " " in head[header.n_lines - 1]
    for number, cells in _rows(chain(head[header.n_lines :], lines), header, padded, name):
        if not any(map(str.strip, cells)) or [cell.strip("\ufeff").strip() for cell in cells] == header.names:
            continue  # joined files repeat their header
        if any(map(str.strip, cells[len(header.names) :])):
            cause = f"{name}, line {number}, has {len(cells)} cells under a header of {len(header.names)}."
            yield documents.refuse(FormatError(f"{cause} Put text that holds {header.separator!r} in double quotes."))
            continue
        row = dict(zip(header.names, cells, strict=False))
        yield documents.make(f"line {number}", row.get(text_column), row.get(id_column) if id_column else None)


def _find_header(head: list[str], columns: Columns, usual_separator: str) -> _Header | None:
    """Return the first row that names the text column; failing that the widest first row, for the error to list."""
    named, first_rows = [], []
    for separator in dict.fromkeys(usual_separator + _SEPARATORS):
        reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
        rows = []
        with suppress(csv.Error):
            for cells in reader:
                if any(map(str.strip, cells)) and not _SEPARATOR_HINT.fullmatch(head[reader.line_num - 1]):
                    rows.append(_Header(reader.line_num, separator, [cell.strip() for cell in cells]))
        first_rows += rows[:1]
        found = [row for row in rows if columns.find_text(row.names)]
        # A title such as "Transcript" stands alone above a wider header.
        named += [next((row for row in found if sum(map(bool, row.names)) > 1), found[0])] if found else []
    if not named:
        return max(first_rows, key=lambda row: len(row.names), default=None)
    header = min(named, key=lambda row: (len(row.names) == 1, row.n_lines))
    return header._replace(separator=_NO_SEPARATOR) if len(header.names) == 1 else header


def _rows(lines: Iterator[str], header: _Header, padded: bool, name: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the number of its first line."""
    taken: list[str] = []

    def noted(line: str) -> str:
        taken.append(line)
        return line

    number = header.n_lines + 1
    try:
        for cells in csv.reader(map(noted, lines), delimiter=header.separator, skipinitialspace=padded, strict=True):
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        if header.separator != "\t":
            raise FormatError(
                f"{name}, line {number}: a quoted cell is not closed, or a quotation mark inside it is not doubled."
            ) from None
        # Much TSV is written with no quoting at all, and then a quotation mark is just text.
        yield from enumerate((line.rstrip("\r\n").split("\t") for line in chain(taken, lines)), number)
