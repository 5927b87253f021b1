"""reStructuredText. The text stays as it was written; docutils gives no offsets, so its parts are found by line."""

import re
from collections.abc import Iterator
from itertools import accumulate

from fhmm._formats.input_file import Entry, InputFile
from fhmm._text.layout import Layout, merged, with_line_feeds

_RULE = re.compile(r"([!-/:-@\[-`{-~])\1*")
# A rule shorter than its title still underlines it, from this length.
_SURE_RULE = 4
_BULLET = re.compile(r"\s*(?:(?:[-*+•]|\(?(?:\d+|#|[a-z])[.)]) +)?")
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?: |$)")
_OPTION = re.compile(r"\s+:[\w -]+:( |$)")
_COMMENT = re.compile(r"\.\.(?: +(?![ \[])|$)|__ \S")  # also targets and substitutions, but not footnotes
_GRID_BORDER = re.compile(r"\+(?:[-=]+\+)+")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")
_CODE = frozenset(
    "code code-block sourcecode parsed-literal doctest testcode testoutput ipython jupyter-execute productionlist "  # noqa: SIM905
    "graphviz digraph mermaid plot math csv-table list-table".split()
)
_UNSEEN = frozenset(
    "contents currentmodule default-role highlight image include index literalinclude meta module raw role sectnum "  # noqa: SIM905
    "tabularcolumns testcleanup testsetup toctree".split()
)
_INLINE = re.compile(
    r"``[^`]++``|(?P<formula>:math:`[^`]++`)"
    r"|(?<![\w:])(?P<role>:[\w:+.-]{1,40}:)?`(?!\s)[^`<]*+(?P<address>(?<=\s)<[^`<>]++>(?=`))?[^`]*+`"
)


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the file as one document."""
    text = file.text()
    yield file.document(text, rst_layout(text))


def rst_layout(text: str) -> Layout:
    """Find the paragraphs, the headings, the code, tables and formulas that should stay whole, and what is unseen."""
    return _Parts(with_line_feeds(text)).layout()


class _Parts:
    """Each method that is given a line's index reads the part which starts there, and returns the line after it."""

    def __init__(self, text: str) -> None:
        self.text = text
        lines = text.split("\n")
        self.starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self.lines = [line.rstrip() for line in lines] + ["", ""]
        self.n_lines = len(lines)
        self.paragraphs: list[int] = []
        self.headings: dict[tuple[int, int], int] = {}
        self.levels: dict[tuple[str, bool], int] = {}  # a style's level is its rank in order of first use
        self.blocks: list[tuple[int, int]] = []
        self.hidden: list[tuple[int, int]] = []
        self.formulas: list[tuple[int, int]] = []
        self.tables: list[tuple[int, int, int]] = []

    def layout(self) -> Layout:
        index = 0
        while index < self.n_lines:
            if self.lines[index]:
                self.paragraphs.append(self.starts[index])
                index = self._heading(index) or self._table(index) or self._explicit(index) or self._paragraph(index)
            else:
                index += 1
        return Layout(
            paragraph_starts=tuple(self.paragraphs),
            headings=tuple(self.headings),
            heading_levels=tuple(self.headings.values()),
            blocks=tuple(self.blocks),
            hidden=merged(self.hidden),
            formulas=merged(self.formulas),
            tables=tuple(self.tables),
        )

    def _heading(self, index: int) -> int | None:
        first, second, third = self.lines[index : index + 3]
        has_overline = bool(_RULE.fullmatch(first))
        title, rule = (second.strip(), third) if has_overline else (first, second)
        if not (title and _RULE.fullmatch(rule)) or title[0].isspace() or (has_overline and first[0] != rule[0]):
            return None
        if len(rule) < min(len(title), _SURE_RULE) or title.startswith(".. "):
            return None
        end = index + 2 + has_overline
        self.headings[self._span(index, end)] = self.levels.setdefault((rule[0], has_overline), len(self.levels) + 1)
        self._inline(*self._span(index, index + 1 + has_overline))
        return end

    def _table(self, index: int) -> int | None:
        border, end = self.lines[index].strip(), self._next_blank(index, index + 2)
        if end < index + 2 or not (_GRID_BORDER.fullmatch(border) or _SIMPLE_BORDER.fullmatch(border)):
            return None
        end = self._next_blank(index)
        if border[0] == "=":  # its rows may have blank lines between them, so it runs to a border above a blank line
            later = (row for row in range(end, self.n_lines) if self.lines[row].strip() == border)
            if self.lines[end - 1].strip() != border and (row := next(later, None)) is not None:
                end = self._next_blank(row)
        rules = [row for row in range(index + 1, end - 1) if not self.lines[row].strip(" +=") and self.lines[row]]
        start, stop = self._span(index, end)
        self.blocks.append((start, stop))
        self.tables.append((start, self._span(index, rules[0] + 1 if rules else index + 2)[1], stop))
        return end

    def _explicit(self, index: int) -> int | None:
        """Read a directive or a comment. The body of a directive such as ``note`` is left to be read as prose."""
        line, column = self.lines[index], self._text_column(index)
        if directive := _DIRECTIVE.match(line, column):
            name, body = directive[1].lower(), index + 1
        elif _COMMENT.match(line, column):
            name, body = "", index + 1
        else:
            return None
        if not name or name in _UNSEEN:
            # Two dots alone above a blank line only end what came before.
            end = body if line[column:] == ".." and not self.lines[body] else self._indented_end(body, column)
            self.hidden.append(self._span(index, end))
            return end
        while _OPTION.match(self.lines[body]):
            if not self.lines[body].lstrip().startswith(":caption:"):
                self.hidden.append(self._span(body, body + 1))
            body += 1
        assert directive is not None
        marker_end = len(line) if name in ("code", "code-block", "sourcecode", "figure") else directive.end()
        self.hidden.append((self.starts[index] + column, self.starts[index] + marker_end))
        if name not in _CODE:
            self._inline(self.starts[index] + marker_end, self.starts[index] + len(line))
            return body
        end = self._indented_end(body, column)
        self.blocks.append(self._span(index, end))
        if name == "math":
            self.formulas.append(self.blocks[-1])
        return end

    def _paragraph(self, index: int) -> int:
        """Read a paragraph or a list's item, and the literal block that its ``::`` announces."""
        column, end = self._text_column(index), index + 1
        if self.lines[index].startswith(">>> ", column):
            self.blocks.append(self._span(index, end := self._next_blank(index)))
            return end
        is_item = column > self._indent(index)
        while self.lines[end] and not (
            (is_item and self._indent(end) < column) or _DIRECTIVE.match(self.lines[end], self._indent(end))
        ):
            end += 1
        self._inline(*self._span(index, end))
        if self.lines[end - 1].endswith("::"):
            code_end = self._indented_end(end, column if end == index + 1 else self._indent(end - 1))
            if (first := next((row for row in range(end, code_end) if self.lines[row]), None)) is not None:
                self.paragraphs.append(self.starts[first])
                self.blocks.append(self._span(first, code_end))
                return code_end
        return end

    def _inline(self, start: int, end: int) -> None:
        for found in _INLINE.finditer(self.text, start, end):
            if found["formula"]:
                self.formulas.append(found.span())
            self.hidden += [found.span(part) for part in ("role", "address") if found[part]]

    def _span(self, first: int, end: int) -> tuple[int, int]:
        return self.starts[first], self.starts[end - 1] + len(self.lines[end - 1])

    def _indent(self, index: int) -> int:
        line = self.lines[index]
        return len(line) - len(line.lstrip())

    def _text_column(self, index: int) -> int:
        bullet = _BULLET.match(self.lines[index])
        return bullet.end() if bullet else 0

    def _next_blank(self, index: int, limit: int | None = None) -> int:
        while self.lines[index] and index != limit:
            index += 1
        return index

    def _indented_end(self, index: int, column: int) -> int:
        """Return the line after the last of those from ``index`` on that are indented past the column."""
        end = index
        while index < self.n_lines and (not (line := self.lines[index]) or line.expandtabs()[: column + 1].isspace()):
            index += 1
            end = index if line else end
        return end
