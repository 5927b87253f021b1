"""Plain text, whose only sure headings are the underlined ones."""

import re
from collections.abc import Iterator

from fhmm._formats import tables
from fhmm._formats.input_file import Entry, InputFile
from fhmm._text.layout import Layout, with_line_feeds

_UNDERLINE = re.compile(r"\n[ \t]{0,40}(([=*~^-])\2{2,99})[ \t]*(?![^\r\n])")
_LONGEST_LINE = 150
# A rule of another length parts two passages, or belongs to a table.
_SLACK = 3


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the file as one document, unless it is a table: spreadsheets also save those as .txt."""
    if tables.has_named_column(file):
        yield from tables.read_csv(file)
    else:
        text = file.text()
        yield file.document(text, plain_layout(text))


def plain_layout(text: str) -> Layout:
    """Find the lines that stand under a blank line and above a rule of their own length."""
    text, headings = with_line_feeds(text), []
    for rule in _UNDERLINE.finditer(text):
        above = text[max(rule.start() - 2 * _LONGEST_LINE, 0) : rule.start()]
        rest, _, line = above.rpartition("\n")
        before = rest.rpartition("\n")[2].strip()
        title = line.strip()
        if abs(len(title) - len(rule[1])) <= _SLACK and any(map(str.isalpha, title)) and not before:
            headings.append((rule.start() - len(line.lstrip()), rule.end(1)))
    return Layout(headings=tuple(headings))
