"""The layout of HTML that keeps its tags, for callers whose offsets must index the source."""

from fhmm._formats.html_tags import HEADING_LEVELS, PARAGRAPHS, UNSEEN, OpenElements, find_tags, is_hidden
from fhmm._text.layout import Layout, merged


def html_layout(source: str) -> Layout:
    """Find the paragraphs, headings, code and tables. Each starts with the start tags that lead up to its text."""
    elements = OpenElements()
    starts: dict[int, int] = {}  # from each paragraph's own tag to the first of the run of tags that it ends
    hidden, blocks = [], []
    headings: list[tuple[int, int, int]] = []
    tables: list[tuple[int, int, int]] = []
    header_ends: dict[int, int] = {}
    open_tables: list[int] = []
    run_start, last_end = None, 0
    for tag in find_tags(source):
        hidden.append((tag.start, tag.end))
        if source[last_end : tag.start].strip() or (tag.is_end and tag.name in PARAGRAPHS):
            run_start = None
        last_end = tag.end
        for opened in reversed(elements.take(tag)):
            end = tag.end if tag.is_end and tag.name == opened.name else tag.start
            start = starts.get(opened.start, opened.start)
            is_closed = tag.name == opened.name
            if (
                opened.name in UNSEEN
                or is_hidden(opened.name, opened.attributes())
                or (opened.name == "nav" and is_closed)
            ):
                hidden.append((opened.start, end))
                while headings and headings[-1][0] >= start:
                    headings.pop()
            elif opened.name in HEADING_LEVELS and is_closed and not (headings and headings[-1][1] > start):
                headings.append((start, end, HEADING_LEVELS[opened.name]))
            elif opened.name == "pre":
                blocks.append((start, end))
            elif opened.name == "tr" and open_tables:
                header_ends.setdefault(open_tables[-1], end)
            if opened.name == "table":
                header_end = header_ends.get(open_tables.pop())
                if header_end and not any(parts and parts[-1][0] >= start for parts in (headings, tables)):
                    tables.append((start, header_end, end))
                    blocks.append((start, end))
        if tag.name in PARAGRAPHS and not tag.is_end:
            run_start = starts[tag.start] = tag.start if run_start is None else run_start
            if tag.name == "table" and not tag.is_empty:
                open_tables.append(tag.start)
    return Layout(
        paragraph_starts=tuple(dict.fromkeys(starts.values())) or None,
        headings=tuple((start, end) for start, end, _ in headings),
        heading_levels=tuple(level for _, _, level in headings),
        blocks=merged(blocks),
        hidden=merged(hidden),
        tables=tuple(tables),
    )
