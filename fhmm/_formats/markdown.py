"""Markdown. The text stays as it was written; the parser only says where its parts are."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from fhmm._formats.input_file import Entry, InputFile
from fhmm._text.layout import Layout

_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*[\r\n]+[\w-]+ ?[:=].*?[\r\n](\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.DOTALL)
_QUOTE_MARKS = re.compile(r"(?<![^\r\n])(?: {0,3}> ?)+")
_UNBREAKABLE_HTML = re.compile(r"\s*<(table|pre|script|style|!--)", re.IGNORECASE)


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the file as one document."""
    text = file.text()
    yield file.document(text, markdown_layout(text))


def markdown_layout(text: str) -> Layout:
    """Find the paragraphs, the headings, and the code and tables that should stay whole."""
    line_starts = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
    paragraph_starts: set[int] = set()
    headings, blocks = [], []

    body = text
    if front_matter := _FRONT_MATTER.match(text):
        # Its closing rule would make a heading of it. Blanks keep the line numbers.
        blocks.append(front_matter.span())
        paragraph_starts.add(0)
        body = re.sub(r"[^\r\n]", " ", front_matter[0]) + text[front_matter.end() :]

    # The parser's rule for quotations can take quadratic time; without their marks the same parts are found.
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "blockquote"])
    for token in parser.parse(_QUOTE_MARKS.sub(" ", body)):
        if token.map is None:
            continue
        start, end = (line_starts[line] for line in token.map)
        if token.type == "heading_open":
            headings.append(_trimmed(text, start, end))
        elif token.type in ("fence", "code_block", "table_open") or (
            token.type == "html_block" and _UNBREAKABLE_HTML.match(token.content)
        ):
            blocks.append(_trimmed(text, start, end))
        elif token.type not in ("paragraph_open", "html_block"):
            continue
        paragraph_starts.add(start)
    return Layout(paragraph_starts=tuple(sorted(paragraph_starts)), headings=tuple(headings), blocks=tuple(blocks))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    return start, start + len(text[start:end].rstrip())
