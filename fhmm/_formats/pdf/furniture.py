"""Running headers, footers, page numbers and watermarks: what stands in the same place on page after page."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import pairwise, takewhile

from fhmm._formats.pdf.lines import Line, commonest

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página|pagina)\s*)?(\d{1,5}|[ivxl]{1,7})(?:\s*(?:/|of|von|de|sur|di)\s*\d+)?\W*", re.I
)
_NUMBER = re.compile(r"\d{1,5}|(?<!\w)(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})(?!\w)")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (number // 10) + _ROMAN_UNITS[number % 10]: number for number in range(1, 40)}
_MOST_ROWS = 3
# The share of the height, at the top and at the foot, in which headers and footers may stand.
_MARGIN = 0.2
_LEAST_NUMBERED_LINES = 8
# In type sizes, from one baseline to the next. What looks like a paragraph must stand further off than those do.
_CLEARANCE, _PROSE_CLEARANCE = 1.7, 3
_LEAST_PAGES_FOR_A_PATTERN = 3


def without_furniture(pages: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Return each page's other lines."""
    rows = [_rows(page) for page in pages]
    furniture = _watermarks(pages)
    furniture |= _at_edge(0, rows, body_size) | _at_edge(1, [page[::-1] for page in rows], body_size)
    # A title that heads every page is still the title of the first.
    furniture -= {line for line in pages[0] if line.size > 1.2 * body_size and not _PAGE_NUMBER.fullmatch(line.text)}
    kept = [[line for line in page if line not in furniture] for page in pages]
    return kept if any(kept) else pages


def without_line_numbers(pieces: list[Line]) -> list[Line]:
    """Return a page's pieces without the small numbers that count the lines of a manuscript down its margins."""
    size = commonest(((piece.size, len(piece.text)) for piece in pieces), 0.0)
    small = {
        piece
        for piece in pieces
        if _NUMBER.fullmatch(piece.text) and piece.text.isdecimal() and piece.size < 0.85 * size
    }
    prose = [piece for piece in pieces if piece.size == size and not piece.is_turned]
    left, right = min((piece.left for piece in prose), default=0), max((piece.right for piece in prose), default=0)
    numbers = {piece: int(piece.text) for piece in small if piece.right < left or piece.left > right}
    values = set(numbers.values())
    is_counting = sum(value + 1 in values for value in values) >= _LEAST_NUMBERED_LINES
    return [piece for piece in pieces if piece not in numbers] if is_counting else pieces


def _rows(page: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted((line for line in page if not line.is_turned), key=lambda line: line.y):
        if rows and line.is_level_with(rows[-1][0]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _watermarks(pages: list[list[Line]]) -> set[Line]:
    turned = [line for page in pages for line in page if line.is_turned]
    counts = Counter(text for text, _ in {(line.text, line.page) for line in turned})
    return {line for line in turned if counts[line.text] >= 2 and 2 * counts[line.text] > len(pages)}


def _at_edge(edge: int, pages: list[list[list[Line]]], body_size: float) -> set[Line]:
    """Return the furniture at the top (0) or the foot (1). Each page's rows are given from that edge inward."""
    margins = [row for rows in pages for row in _margin(edge, rows, body_size)]
    signs = {row[0]: _signs(row, body_size) for row in margins}
    counts = Counter(sign for row_signs in signs.values() for sign in row_signs)
    n_needed = min(_LEAST_PAGES_FOR_A_PATTERN, max(2, sum(map(bool, pages)) - 1))
    recurring = {first for first, row_signs in signs.items() if any(counts[sign] >= n_needed for sign in row_signs)}

    by_height = defaultdict(list)
    for rows in pages:
        for row in rows[:_MOST_ROWS]:
            by_height[_height(row)].append(row)
    furniture = {line for row in margins if _is_own_number(row) for line in row}
    for height, rows in by_height.items():
        level = [row for near in (height - 1, height, height + 1) for row in by_height.get(near, ())]
        n_recurring = sum(row[0] in recurring for row in level)
        # The body's first or last line may recur too, but not on most of the pages that have a line there.
        if 2 * n_recurring < len(level):
            continue
        for row in rows:
            first, is_outermost = row[0], row is pages[row[0].page][0]
            # Where the other pages have shown the pattern, a row need not stand clear.
            fits = is_outermost and any(counts[sign] >= n_needed for sign in _signs(row, body_size))
            # A header names its section, and some sections have one page.
            is_in_place = is_outermost and first in signs and n_recurring >= _LEAST_PAGES_FOR_A_PATTERN
            if first in recurring or fits or (is_in_place and first.size <= body_size and not _is_sentence(row)):
                furniture.update(row)
    # Nothing is furniture that has the body between it and the edge.
    return {line for rows in pages for row in takewhile(furniture.issuperset, rows) for line in row}


def _margin(edge: int, rows: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Return the outermost rows, if they stand clear of the rest."""
    gaps = [abs(inner[0].y - outer[0].y) for outer, inner in pairwise(rows)]
    usual = min(sorted(gaps)[len(gaps) // 4] if len(gaps) > 1 else 0, 2.5 * body_size)
    clear = {}
    for n_rows, (row, gap) in enumerate(zip(rows[:_MOST_ROWS], gaps, strict=False), 1):
        is_like_prose = row[0].size >= body_size and (n_rows > 1 or _is_sentence(row))
        clearance = _PROSE_CLEARANCE if is_like_prose else _CLEARANCE
        if abs(row[0].depth - edge) < _MARGIN and gap > max(clearance * body_size, 1.25 * usual):
            clear[n_rows] = gap
    return rows[: max(clear, key=clear.__getitem__, default=0)]


def _signs(row: list[Line], body_size: float) -> set[Hashable]:
    """Return what the row would share with its like on other pages: its words, and how its number counts pages."""
    text, page = _text(row), row[0].page
    signs: set[Hashable] = {text}
    is_prominent = row[0].size > 1.1 * body_size or row[0].is_bold
    if is_prominent and not (_PAGE_NUMBER.fullmatch(text) or "\t" in text or re.search(r"(?i)\bpage \d", text)):
        return signs  # "Chapter 2" on the second page
    for found in _NUMBER.finditer(text):
        lead = (_ROMAN.get(found[0]) or int(found[0])) - page
        signs.add((text[: found.start()], lead, text[found.end() :]))
        if (found.start() == 0 or found.end() == len(text)) and not _is_sentence(row):
            signs.add(lead)
    return signs


def _is_own_number(row: list[Line]) -> bool:
    found = _PAGE_NUMBER.fullmatch(_text(row))
    return found is not None and row[0].page + 1 == (int(found[1]) if found[1].isdecimal() else _ROMAN.get(found[1]))


def _is_sentence(row: list[Line]) -> bool:
    return _text(row).endswith(".")


def _text(row: list[Line]) -> str:
    return "\t".join(line.text for line in sorted(row, key=lambda line: line.left))


def _height(row: list[Line]) -> float:
    return row[0].y // 2
