"""Markdown's code fences in a text that arrives in pieces, of which only the latest are kept."""

import re

# Longer rows of tildes are far more often rules or underlines.
_FENCE = re.compile(r"(?<=[\r\n]) {0,3}(`{3,}(?=[^`\r\n]*[\r\n])|~~~(?!~))([^\r\n]*)(?=[\r\n])")
_LONGEST_LINE = 200


class Fences:
    """Where the fenced blocks are. All offsets count from the first piece."""

    def __init__(self) -> None:
        self._edges: list[int] = []  # each block's start and end; the last may still lack its end
        self._opening = ""  # the fence of that open block
        self._tail, self._length = "\n", 0  # the unfinished line with the line end before it

    def add(self, piece: str) -> None:
        """Read on."""
        text, start = self._tail + piece, self._length - len(self._tail)
        for fence in _FENCE.finditer(text):
            if not self._opening:
                self._opening = fence[1]
                self._edges.append(start + fence.start())
            elif fence[1].startswith(self._opening) and not fence[2].strip():
                self._opening = ""
                self._edges.append(start + fence.end())
        self._tail = text[max(text.rfind("\n"), text.rfind("\r"), len(text) - _LONGEST_LINE, 0) :]
        self._length += len(piece)

    def blocks(self, start: int) -> tuple[tuple[int, int], ...]:
        """Return the blocks in the text from ``start`` on, with offsets that count from there."""
        spans = zip(self._edges[::2], [*self._edges[1::2], self._length], strict=False)
        return tuple((max(first - start, 0), end - start) for first, end in spans if end > start)

    def forget(self, offset: int) -> None:
        """Drop the blocks that end before this offset."""
        del self._edges[: 2 * sum(end < offset for end in self._edges[1::2])]
