"""Which row of a table is its header, and what separates the cells."""

import csv
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from fhmm._formats.columns import fold_name

#: A table of one column needs no separator, so its commas and semicolons are text.
NO_SEPARATOR = "\x1f"

_SEPARATORS = ",;\t|"
# A first line that tells Excel the separator.
_SEPARATOR_HINT = re.compile(r'"?sep=."?\s*')
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_TELLING_NAMES = frozenset({"id", "start", "end", "speaker", "title", "label", "author", "date", "url"})
_LONGEST_NAME = 5  # words
_MOST_TITLE_LINES = 3


class Row(NamedTuple):
    """One of a table's first rows, as one separator would split it."""

    n_lines: int  # from the start of the file up to its end
    separator: str
    cells: list[str]
    follows_blank: bool

    @property
    def n_filled(self) -> int:
        return sum(map(bool, self.cells))


class Header(NamedTuple):
    """The row to take for the header."""

    row: Row
    #: Whether a row just above it is as wide as it is, and so may have been data.
    is_doubtful: bool = False
    #: Whether the table seems to have no header, so that this is its first row.
    is_data: bool = False


def find_header(
    head: list[str], usual_separator: str, find_text: Callable[[Sequence[str]], str | None], is_named: bool
) -> Header | None:
    """Return the row that has the text column; failing that the likeliest header, for the error to list."""
    found, others = [], []
    for separator in dict.fromkeys(usual_separator + _SEPARATORS):
        if not (rows := _split(head, separator)):
            continue
        wide = (row for row in rows if row.n_filled > 1 and _fits(row, rows) and _looks_like_names(row))
        likeliest = rows[0] if rows[0].n_filled > 2 else next(wide, rows[0])
        # If a first row with the text column's name is not found to be the header below, it is data.
        has_name = likeliest is rows[0] and find_text(likeliest.cells) is not None
        others.append(Header(likeliest, is_data=has_name or _is_numbered(rows[rows.index(likeliest) :])))
        for index, row in enumerate(rows):
            if (name := find_text(row.cells)) and _is_header(rows, index, name, is_named):
                is_doubtful = not row.follows_blank and any(above.n_filled >= row.n_filled for above in rows[:index])
                found.append(Header(row, is_doubtful))
                if row.n_filled > 1:  # a title such as "Transcript" may stand alone above the real header
                    break
    if not found:
        return max(others, key=lambda header: len(header.row.cells), default=None)
    header = min(found, key=lambda header: (header.row.n_filled == 1, header.row.n_lines, -len(header.row.cells)))
    return header._replace(row=header.row._replace(separator=NO_SEPARATOR)) if len(header.row.cells) == 1 else header


def _split(head: list[str], separator: str) -> list[Row]:
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    rows, follows_blank = [], False
    with suppress(csv.Error):
        for cells in reader:
            row = Row(reader.line_num, separator, [cell.strip() for cell in cells], follows_blank)
            follows_blank = not row.n_filled
            if row.n_filled and not _SEPARATOR_HINT.fullmatch(head[reader.line_num - 1]):
                rows.append(row)
    return rows


def _is_header(rows: list[Row], index: int, name: str, is_named: bool) -> bool:
    """Whether a row with the text column's name is a header below titles, and not data that happens to say "text"."""
    above, row, below = rows[:index], rows[index], rows[index + 1 :]
    column = row.cells.index(name)
    cells = [cell for other in below if other.cells != row.cells for cell in other.cells[column : column + 1] if cell]
    # Below a cell that gives a kind of message stand other kinds, of a word each.
    heads_prose = 2 * sum(len(cell.split()) > 1 or not cell.isascii() for cell in cells) > len(cells)
    is_telling = _looks_like_names(row) and bool(_TELLING_NAMES & set(map(fold_name, row.cells)))
    if not above:
        if _is_numbered(rows):  # a column may be named 2024, or 0
            return heads_prose and not (row.cells[0] == "1" and below[0].cells[0] == "2")
        is_like_data = name in cells or (bool(cells) and not _looks_like_names(row))
        return heads_prose or is_telling or row.n_filled == 1 or not is_like_data
    if name in cells or _NUMBER.fullmatch(row.cells[0]):
        return False
    has_header_above = rows[0].n_filled >= row.n_filled and _looks_like_names(rows[0])
    if is_telling and (heads_prose or row.follows_blank or not has_header_above or "id" in map(fold_name, row.cells)):
        return True
    is_in_one_column = any(list(map(fold_name, other.cells)) == ["text"] for other in above)
    if row.n_filled > 1 and (is_in_one_column or not _fits(row, rows)):
        return False
    if all(other.n_filled < row.n_filled for other in above):
        return _looks_like_names(row) or len(below) > 1
    # A row above is as wide, so something else must show that it was no header.
    is_set_off = row.follows_blank and not all(other.follows_blank for other in below)
    are_titles = index <= _MOST_TITLE_LINES and all(other.n_filled == 1 and " " in other.cells[0] for other in above)
    is_under_one_word = index == 1 and above[0].n_filled == 1 and heads_prose
    return _looks_like_names(row) and (is_set_off or are_titles or is_under_one_word or is_named)


def _is_numbered(rows: list[Row]) -> bool:
    """Whether the first rows start with numbers, as a header does not, unless pandas has named its columns."""
    return rows[0].cells[:2] != ["0", "1"] and all(_NUMBER.fullmatch(row.cells[0]) for row in rows[:2])


def _fits(row: Row, rows: list[Row]) -> bool:
    """Whether at least half of the rows below have as many cells."""
    widths = [len(other.cells) for other in rows if other.n_lines > row.n_lines]
    return 2 * widths.count(len(row.cells)) >= len(widths)


def _looks_like_names(row: Row) -> bool:
    has_sentence = any(len(cell.split()) > _LONGEST_NAME or cell.endswith((".", "!")) for cell in row.cells)
    return not has_sentence and not _NUMBER.fullmatch(row.cells[0])
