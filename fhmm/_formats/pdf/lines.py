"""A line of a page, which is what every later step works on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

Value = TypeVar("Value")


@dataclass(slots=True, eq=False)
class Line:
    """Words on one baseline, with a tab for each wide gap. Places are in points, and ``y`` grows down the page."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    is_bold: bool = False
    is_monospaced: bool = False
    #: It runs in another direction than most of its page, as a watermark or the label of an axis does.
    is_turned: bool = False
    #: How far down its page it stands, from 0 to 1.
    depth: float = 0.5

    @property
    def width(self) -> float:
        """From its first letter to its last."""
        return self.right - self.left

    def overlaps(self, other: "Line") -> bool:
        """Tell whether one is above the other, at least in part."""
        return self.left < other.right and other.left < self.right

    def is_level_with(self, other: "Line") -> bool:
        """Tell whether they share a baseline, give or take a superscript."""
        return abs(self.y - other.y) < 0.6 * max(self.size, other.size)


def joined(pieces: list[Line]) -> Line:
    """Return the line that these pieces of one row make."""
    if len(pieces) == 1:
        return pieces[0]
    longest = max(pieces, key=lambda piece: len(piece.text))
    # The words of a narrow justified line can stand as far apart as cells do, but they are evenly spaced.
    gaps = [after.left - before.right for before, after in pairwise(pieces)]
    are_words = all(" " not in piece.text for piece in pieces) and any(piece.text.islower() for piece in pieces)
    is_justified = are_words and len(gaps) > 1 and max(gaps) - min(gaps) < 0.1 * longest.size
    return Line(
        (" " if is_justified else "\t").join(piece.text for piece in pieces),
        longest.page,
        min(piece.left for piece in pieces),
        max(piece.right for piece in pieces),
        longest.y,
        longest.size,
        all(piece.is_bold for piece in pieces),
        all(piece.is_monospaced for piece in pieces),
        longest.is_turned,
        longest.depth,
    )


def commonest(weighted: Iterable[tuple[Value, int]], default: Value) -> Value:
    """Return the value with the most weight."""
    weights: Counter[Value] = Counter()
    for value, weight in weighted:
        weights[value] += weight
    return max(weights, key=weights.__getitem__, default=default)


def body_size(pages: list[list[Line]]) -> float:
    """Return the type size of most of the prose."""
    lines = [line for page in pages for line in page]
    prose = [line for line in lines if not line.is_monospaced]
    return commonest(((line.size, len(line.text)) for line in (prose if 5 * len(prose) > len(lines) else lines)), 10.0)
