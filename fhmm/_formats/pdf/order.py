"""A page's pieces as lines in reading order.

Most programs draw text in the order in which it is read, so that order is kept unless the page contradicts it.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from fhmm._formats.pdf.lines import Line, joined

# Cells of a table are seldom this long, or this alike in width, on so many rows in turn.
_LEAST_COLUMN_ROWS, _LEAST_COLUMN_CHARACTERS = 4, 22
# More than this is a diagram, or mathematics.
_MOST_BLOCKS = 60
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


class _Block(NamedTuple):
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def reading_order(pieces: list[Line]) -> list[Line]:
    """Return the lines column by column. Turned text comes last."""
    rows: list[list[Line]] = []
    for piece in pieces:
        if piece.is_turned:
            continue
        if rows and piece.is_level_with(rows[-1][-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines = _untangled(rows)
    _close_justified_gaps(lines)
    blocks = _blocks(lines)
    if len(blocks) <= _MOST_BLOCKS:
        ordered: list[_Block] = []
        for block in blocks:
            place = next((index for index, other in enumerate(ordered) if _comes_before(block, other)), len(ordered))
            # Never ahead of what it plainly follows.
            if any(_comes_before(other, block) for other in ordered[place:]):
                place = len(ordered)
            ordered.insert(place, block)
        blocks = ordered
    return [line for block in blocks for line in block.lines] + [piece for piece in pieces if piece.is_turned]


def _untangled(rows: list[list[Line]]) -> list[Line]:
    """Join each row's pieces, except where the rows run across columns of prose."""
    gutter = _gutter(rows)
    if gutter is None:
        return [joined(row) for row in rows]
    lines: list[Line] = []
    left: list[list[Line]] = []
    right: list[list[Line]] = []
    for row in rows:
        if any(piece.left < gutter < piece.right for piece in row):
            lines += [*_two_columns(left, right), joined(row)]
            left, right = [], []
        else:
            left.append([piece for piece in row if piece.right <= gutter])
            right.append([piece for piece in row if piece.right > gutter])
    return lines + _two_columns(left, right)


def _two_columns(left: list[list[Line]], right: list[list[Line]]) -> list[Line]:
    prose = [index for index, sides in enumerate(zip(left, right, strict=True)) if all(map(_is_prose, sides))]
    whole = [one + other for one, other in zip(left, right, strict=True)]
    if len(prose) < _LEAST_COLUMN_ROWS:
        return [joined(row) for row in whole]
    # A running header or footer stands well clear of the columns.
    clear = [index for index, (a, b) in enumerate(pairwise(whole), 1) if abs(b[0].y - a[0].y) > 3 * b[0].size]
    first = max((index for index in clear if index <= prose[0]), default=0)
    end = len(whole) - (len(whole) - 1 in clear)
    return [
        *map(joined, whole[:first]),
        *(joined(row) for row in left[first:end] if row),
        *_untangled([row for row in right[first:end] if row]),
        *map(joined, whole[end:]),
    ]


def _is_prose(pieces: list[Line]) -> bool:
    return bool(pieces) and len(pieces[0].text) >= _LEAST_COLUMN_CHARACTERS


def _gutter(rows: list[list[Line]]) -> float | None:
    """Return a place just left of the second column, if rows hold sentences that run on down two columns."""
    pairs = [row[:2] for row in rows if _is_prose(row) and _is_prose(row[1:]) and row[0].right < row[1].left]
    if len(pairs) < _LEAST_COLUMN_ROWS:
        return None
    edge = sorted(second.left for _, second in pairs)[len(pairs) // 4]
    pairs = [pair for pair in pairs if abs(pair[1].left - edge) < 2 * pair[1].size]
    n_lower = [sum(pair[side].text[0].islower() for pair in pairs) for side in (0, 1)]
    runs_on = 8 * min(n_lower) > len(pairs) and 2 * sum(n_lower) > len(pairs)
    widths = [max(pair[side].width for pair in pairs) for side in (0, 1)]
    is_full = 2 * sum(first.width > 0.75 * widths[0] for first, _ in pairs) > len(pairs)
    return edge - 1 if runs_on and is_full and min(widths) > 0.75 * max(widths) else None


def _close_justified_gaps(lines: list[Line]) -> None:
    """A line with wide gaps that is flush with a line of prose beside it is prose too, and no row of a table."""
    for pair in pairwise(lines):
        for line, other in (pair, pair[::-1]):
            is_flush = abs(line.right - other.right) < 1 and abs(line.left - other.left) < 2 * line.size
            is_beside_prose = "\t" not in other.text and abs(line.y - other.y) < 1.4 * line.size
            if is_flush and is_beside_prose and not line.text[-1].isdigit():
                line.text = line.text.replace("\t", " ")


def _blocks(lines: list[Line]) -> list[_Block]:
    runs: list[list[Line]] = []
    for line in lines:
        if runs and 0 < line.y - runs[-1][-1].y < 3 * line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    return [
        _Block(run, min(line.left for line in run), max(line.right for line in run), run[0].y, run[-1].y)
        for run in runs
    ]


def _comes_before(block: _Block, other: _Block) -> bool:
    if block.left < other.right and other.left < block.right:
        return block.bottom < other.top
    is_beside = block.top < other.bottom and other.top < block.bottom
    are_columns = min(len(block.lines), len(other.lines)) >= _LEAST_COLUMN_ROWS
    return is_beside and are_columns and (block.right <= other.left) != bool(_RIGHT_TO_LEFT.search(block.lines[0].text))
