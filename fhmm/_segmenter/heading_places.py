"""Where a heading can be put into Markdown without changing what the text around it means."""

import re
from bisect import bisect_left

from fhmm._text.layout import Layout, with_line_feeds

_ITEM = r"(?:[-*+]|\d{1,9}[.)])[ ]"
# A quotation or an item of a list, with the lines that continue it.
_CONTAINER = re.compile(
    rf"""^[ ]{{0,3}}(?: >[ ].* (?:\n[^\s\#].*)*+
    | {_ITEM}.* (?: \n(?!{_ITEM})[^\s\#].* | (?:\n[ \t]*+(?=\n))*+ \n(?:[ ]{{2}}|\t).* )*+ )""",
    re.MULTILINE | re.VERBOSE,
)
_BLANK_LINES = re.compile(r"(?:[ \t]*[\r\n])*")


class HeadingPlaces:
    def __init__(self, text: str, layout: Layout) -> None:
        self.text = text
        spans = list(layout.blocks)
        if not layout.extracted:
            spans += [found.span() for found in _CONTAINER.finditer(with_line_feeds(text))]
            if layout.hidden and layout.hidden[0][0] == 0 and text.startswith(("---", "+++")):
                spans.append((-1, layout.hidden[0][1]))  # nothing may stand above front matter either
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in sorted(spans):
            self.starts.append(start)
            self.ends.append(max([end, *self.ends[-1:]]))

    def first_from(self, offset: int) -> int:
        """Return the first place from here on: below any block, item or quotation, and above a line's indentation."""
        while (n_above := bisect_left(self.starts, offset)) and offset < self.ends[n_above - 1]:
            offset = self.ends[n_above - 1]
        blank_lines = _BLANK_LINES.match(self.text, offset)
        return blank_lines.end() if blank_lines else offset
