"""What joins two lines of a paragraph: a space, nothing, or nothing and the loss of a hyphen."""

import re
from collections import Counter
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<![\w-])(\w[\w-]*)[-\u2010\xad]$")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]")
# These begin far more compounds than single words.
_COMPOUNDING = frozenset({"well", "self", "half", "cross", "non"})


class LineEnds:
    """Tells "bee-keeper" broken at a line's end from "long-term", by how the document spells them elsewhere."""

    def __init__(self, lines: list[str], *, seldom_hyphenates: bool) -> None:
        self._counts = Counter(word for line in lines for word in _WORD.findall(line.casefold()))
        broken = ["".join(halves).casefold() for pair in pairwise(lines) if (halves := _halves(*pair))]
        n_known = sum(word in self._counts for word in broken)
        self._hyphenates = not seldom_hyphenates or 4 * n_known > len(broken) or 20 * len(broken) > len(lines)

    def join(self, text: str, following: str) -> tuple[str, str]:
        """Return a line, without its hyphen if that only broke a word, and what joins it to the next."""
        halves = _halves(text, following)
        if halves is None:
            is_unspaced = _UNSPACED.match(text[-1]) and _UNSPACED.match(following)
            return text, "" if is_unspaced or re.fullmatch(r"\w—", text[-2:]) else " "
        if halves[1] in ("and", "or", "und", "oder") and "".join(halves).casefold() not in self._counts:
            return text, " "  # as in "pre- and post-war"
        return text if text[-1] != "\xad" and self._is_compound(*halves) else text[:-1], ""

    def _is_compound(self, first: str, second: str) -> bool:
        is_one_case = first[-1].isalpha() and (second[0].islower() or (first + second).isupper())
        first, second, counts = first.casefold(), second.casefold(), self._counts
        if counts[first + second] or counts[f"{first}-{second}"]:
            return counts[f"{first}-{second}"] > counts[first + second]
        # Each half was counted once just here.
        are_words = all(len(half) > 3 and counts[half] > 1 for half in (first, second))
        return are_words or first in _COMPOUNDING or "-" in first or not (is_one_case and self._hyphenates)


def _halves(text: str, following: str) -> tuple[str, str] | None:
    broken = _BROKEN.search(text[-60:]) if text[-1] in "-\u2010\xad" else None
    return (broken[1], rest[0]) if broken and (rest := _WORD.match(following)) else None
