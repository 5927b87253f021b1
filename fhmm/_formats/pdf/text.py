"""Pages of lines into one text."""

from itertools import pairwise

from fhmm._formats.pdf.furniture import without_furniture
from fhmm._formats.pdf.headings import Bookmark, bookmarked_lines, heading_levels, with_labels_joined
from fhmm._formats.pdf.line_ends import LineEnds
from fhmm._formats.pdf.lines import Line, body_size
from fhmm._formats.pdf.paragraphs import find_paragraphs, is_row
from fhmm._formats.text_builder import TextBuilder
from fhmm._text.layout import Layout


def text_and_layout(
    pages: list[list[Line]], bookmarks: list[Bookmark], *, seldom_hyphenates: bool
) -> tuple[str, Layout]:
    """Return the text, with a blank line between paragraphs, and where its headings, code and pages are."""
    size = body_size(pages)
    pages = without_furniture(pages, size)
    lines = [line for page in pages for line in page]
    named = bookmarked_lines(pages, bookmarks)
    last_lines = {run[-1] for run, _ in named.values()}
    starts = {*named, *(line for above, line in pairwise(lines) if above in last_lines)}
    paragraphs = find_paragraphs(lines, starts, {line for run, _ in named.values() for line in run[1:]})
    levels = heading_levels(paragraphs, {first: level for first, (_, level) in named.items()}, size)
    line_ends = LineEnds([line.text for line in lines], seldom_hyphenates=seldom_hyphenates)
    # A typescript is monospaced throughout.
    marks_code = 5 * sum(line.is_monospaced for line in lines) < 4 * len(lines)

    out = TextBuilder()
    page_marks: list[int] = []
    for paragraph in with_labels_joined(paragraphs, levels):
        out.end_paragraph()
        mark, is_heading = out.mark(), paragraph[0] in levels
        is_code = marks_code and not is_heading and all(line.is_monospaced for line in paragraph)
        keeps_tabs = len(paragraph) == 1 and is_row(paragraph[0])
        for line, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            page_marks += [out.mark()] * (line.page + 1 - len(page_marks))
            text, gap = line.text if keeps_tabs else line.text.replace("\t", " "), "\n"
            if following is not None and not is_code:
                text, gap = line_ends.join(text, following.text)
            out.write(text.replace("\xad", "-"))
            out.gap = gap
        if is_heading:
            out.add_heading(mark, levels[paragraph[0]])
        elif is_code:
            out.add_code(mark)
    page_marks += [out.mark()] * (len(pages) - len(page_marks))
    return out.finish(tuple(map(out.start_of, page_marks)))
