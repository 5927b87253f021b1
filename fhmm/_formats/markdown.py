"""Markdown. The text stays as it was written; the parser only says where its parts are."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.markdown_inline import formulas_and_hidden
from fhmm._text.layout import Layout, merged, with_line_feeds

# YAML or TOML between two rules. Prose between two rules has lines of other shapes.
_FRONT_MATTER = re.compile(
    r"""\s*+ ( --- [ \t]*\n (?:[ \t]*+(?:\#.*)?\n)*+ (?=["']?[\w$@][\w ./"'-]*:)
                  (?: (?!---) (?: [ \t\#\]}-].* | [^\n:]{1,80}:.* | ) \n )*+ (?:---+|\.\.\.)
             | \+\+\+ [ \t]*\n (?:[ \t]*+(?:\#.*)?\n)*+ (?=\[|[\w."-]+[ ]*=) (?:(?!\+\+\+).*\n)*+ \+\+\+
             ) [ \t]* (?=\n|\Z)""",
    re.VERBOSE,
)
_QUOTE_MARKS = re.compile(r"^(?: {0,3}> ?)+", re.MULTILINE)
_UNBREAKABLE_HTML = re.compile(r"\s*<(table|pre|script|style|!--)", re.IGNORECASE)
_HTML_HEADING = re.compile(r"\s*<h([1-6])[\s>].*</h\1>\s*", re.IGNORECASE)
_MATH_FENCE = re.compile(r"\s*\{?math\b")
_OPENS_LINE = re.compile(r"[ \t>]*")
_ENDS_LINE = re.compile(r"[ \t.,;]*(?:\([\w.:-]+\)|\{#[\w:-]+\})?[ \t]*(?=\n|\Z)")


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the file as one document."""
    text = file.text()
    yield file.document(text, markdown_layout(text))


def markdown_layout(text: str) -> Layout:
    """Find the paragraphs, the headings, the code, tables and formulas that should stay whole, and what is unseen."""
    text = with_line_feeds(text)
    line_starts = [0, *(end.end() for end in re.finditer("\n", text)), len(text)]
    paragraph_starts: set[int] = set()
    headings, levels, blocks, tables, front_matter = [], [], [], [], []

    if found := _FRONT_MATTER.match(text):
        # Its closing rule would make a heading of it. Blanks keep the offsets.
        front_matter.append(found.span(1))
        paragraph_starts.add(found.start(1))
        text = re.sub(r"[^\n]", " ", found[0]) + text[found.end() :]

    parts = list(_parts(text, line_starts))
    formulas, hidden = formulas_and_hidden(
        text, [(start, end) for kind, start, end, _ in parts if kind in ("code", "math")]
    )
    if (masked := _with_formulas_masked(text, formulas)) != text:
        parts = list(_parts(masked, line_starts))

    for kind, start, end, detail in parts:
        span = start, start + len(text[start:end].rstrip())
        paragraph_starts.add(start)
        if kind == "heading":
            headings.append(span)
            levels.append(detail)
        elif kind != "paragraph":
            blocks.append(span)
        if kind == "table":
            tables.append((start, start + len(text[start:detail].rstrip()), span[1]))
        elif kind == "math":
            formulas.append(span)
    return Layout(
        paragraph_starts=tuple(sorted(paragraph_starts)),
        headings=tuple(headings),
        heading_levels=tuple(levels),
        blocks=(*front_matter, *blocks),
        hidden=merged(front_matter + hidden),
        formulas=merged(formulas),
        tables=tuple(tables),
    )


def _parts(text: str, line_starts: list[int]) -> Iterator[tuple[str, int, int, int]]:
    """Yield each part's kind, start and end, with a heading's level or the end of a table's header and its rule."""
    # The parser's rule for quotations can take quadratic time; without their marks the same parts are found.
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "blockquote"])
    for token in parser.parse(_QUOTE_MARKS.sub(" ", text)):
        if token.map is None:
            continue
        start, end = (line_starts[line] for line in token.map)
        if token.type == "heading_open":
            yield "heading", start, end, int(token.tag[1])
        elif token.type in ("fence", "code_block"):
            yield "math" if _MATH_FENCE.match(token.info) else "code", start, end, 0
        elif token.type == "table_open":
            yield "table", start, end, line_starts[token.map[0] + 2]
        elif token.type == "html_block" and (heading := _HTML_HEADING.fullmatch(token.content)):
            yield "heading", start, end, int(heading[1])
        elif token.type == "html_block" and _UNBREAKABLE_HTML.match(token.content):
            yield "html", start, end, 0
        elif token.type in ("paragraph_open", "html_block"):
            yield "paragraph", start, end, 0


def _with_formulas_masked(text: str, formulas: list[tuple[int, int]]) -> str:
    """Keep the parser from reading TeX as Markdown: a lone ``=`` underlines no heading, and ``-`` starts no list.

    A displayed formula on lines of its own becomes a ``<pre>`` element, which is a block even inside a paragraph.
    """
    pieces: list[str] = []
    done = 0
    for start, end in formulas:
        formula = text[start:end]
        is_displayed = formula.startswith(("$$", "\\[", "\\\\[", "\\begin"))
        if not is_displayed and "\n" not in formula:
            continue
        mask = re.sub(r"[^\s>]", "x", formula)
        line_start = text.rfind("\n", max(start - 80, 0), start) + 1
        stands_alone = _OPENS_LINE.fullmatch(text, line_start, start) and _ENDS_LINE.match(text, end)
        pieces += text[done:start], f"<pre>{mask}</pre>" if is_displayed and stands_alone else mask
        done = end
    return "".join([*pieces, text[done:]])
