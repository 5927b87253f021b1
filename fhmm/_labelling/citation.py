"""Where each segment lies in its document: under which headings, on which line and page, and in which table."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from fhmm._document import Document
from fhmm._labelling.headings import heading_text
from fhmm._text.layout import Layout

# Every piece of a table repeats its header row, so an absurd one would make the output grow quadratically.
_LONGEST_HEADER = 10_000
_WORD = re.compile(r"[^\W_]")


def cite(document: Document, spans: Sequence[tuple[int, int]]) -> list[dict[str, Any]]:
    """Return the fields that cite each span. The spans are in order, and each may overlap the one before."""
    text, layout = document.text, document._layout
    found = locate(document, [start for start, _ in spans])
    if layout.headings or layout.tables:
        ends = [end for _, end in spans]
        bodies = [_body_start(text, layout, start, end) for start, end in zip([0, *ends], ends, strict=False)]
        for fields, (start, _), body, headings in zip(found, spans, bodies, _paths(text, layout, bodies), strict=True):
            fields.update(headings=headings, table_header=_table_header(text, layout, start, body))
    return found


def locate(document: Document, offsets: Sequence[int]) -> list[dict[str, Any]]:
    """Return the line and the page of each offset, as far as the document has them. The offsets ascend."""
    text, layout = document.text, document._layout
    found: list[dict[str, Any]] = [{} for _ in offsets]
    if not layout.extracted and layout.sentence_starts is None:
        line, counted = 1, 0
        for fields, offset in zip(found, offsets, strict=True):
            line, counted = line + count_line_ends(text, counted, offset), offset
            fields["line"] = line
    if layout.page_starts:
        for fields, offset in zip(found, offsets, strict=True):
            fields["page"] = max(bisect_right(layout.page_starts, offset), 1)
    return found


def count_line_ends(text: str, start: int, end: int) -> int:
    """Count LF, CRLF and a lone CR, as editors do."""
    count = text.count("\n", start, end)
    if text.find("\r", start, end) >= 0:
        count += text.count("\r", start, end) - text.count("\r\n", start, end + 1)
    return count


def _body_start(text: str, layout: Layout, start: int, end: int) -> int:
    """Return the first word that is neither hidden nor in a heading; failing that, the end of the last such part."""
    while word := _WORD.search(text, start, end):
        around = _span_around(layout.headings, word.start()) or _span_around(layout.hidden, word.start())
        if around is None:
            return word.start()
        start = min(around[-1], end)
    return start


def _span_around(spans: Sequence[tuple[int, ...]], offset: int) -> tuple[int, ...] | None:
    index = bisect_right(spans, offset, key=itemgetter(0)) - 1
    return spans[index] if index >= 0 and offset < spans[index][-1] else None


def _paths(text: str, layout: Layout, offsets: Sequence[int]) -> Iterator[tuple[str, ...]]:
    """Yield the headings above each offset, outermost first. A heading ends all before it of its level or deeper."""
    levels = layout.heading_levels or (1,) * len(layout.headings)
    wording = cache(lambda index: heading_text(text, layout, *layout.headings[index]))
    path: list[int] = []
    n_passed = 0
    for offset in offsets:
        for index in range(n_passed, n_passed := bisect_left(layout.headings, offset, key=itemgetter(0))):
            while path and levels[path[-1]] >= levels[index]:
                path.pop()
            path.append(index)
        yield tuple(filter(None, map(wording, path)))


def _table_header(text: str, layout: Layout, start: int, body: int) -> str | None:
    """Return the header row of the table in which the body starts, unless the segment has that row itself."""
    table = _span_around(layout.tables, body)
    if table is None or start <= table[0] or table[1] - table[0] > _LONGEST_HEADER:
        return None
    return text[table[0] : table[1]].rstrip() or None
