"""HTML, reduced to the text that a reader of the page would see."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from fhmm._formats.input_file import Entry, InputFile
from fhmm._text.layout import Layout

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_WHOLE = frozenset({"pre", "table"})
_PARAGRAPHS = _HEADINGS | _WHOLE | set(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form header hr legend li main ol p section summary tr ul".split()
)  # fmt: skip
_UNSEEN = frozenset({"script", "style", "title", "template", "noscript", "svg", "nav", "select", "iframe", "xml"})
_FURNITURE_ROLES = frozenset({"navigation", "menu", "menubar", "search", "dialog", "alertdialog"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# The whole text of a link or a button that only works the page: a heading's permalink, "Skip to content", "Copy".
_CONTROL = re.compile(r"\s*([#¶§🔗]|(skip|jump) to [\w ]{1,24}|back to top|copy( code)?)\s*", re.IGNORECASE)
# A smaller main element is a shell that scripts fill, or a mistake.
_LEAST_MAIN_SHARE = 0.2
# These need no end tag, so skipping to theirs could lose the rest of the page.
_MAY_STAY_OPEN = frozenset(
    "area base body br col dd dt embed hr html img input li link meta option p source tbody td th tr track wbr".split()  # noqa: SIM905
)
_SPACE = re.compile(r"[ \t\r\n\f]+")
# A table of data is smaller than this; a larger one lays out the page, and must not forbid every cut.
_LARGEST_DATA_TABLE = 5000


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the page as one document."""
    yield file.document(*parse_html(file.text(is_html=True)))


def parse_html(source: str) -> tuple[str, Layout]:
    """Return a page's text, with a blank line between paragraphs, and where its parts are."""
    page = _parsed(source, main_only=False)
    if page.has_main and (main := _parsed(source, main_only=True)).size >= _LEAST_MAIN_SHARE * page.size:
        page = main
    text = "".join(page.pieces)
    return text, Layout(paragraph_starts=tuple(page.starts), headings=tuple(page.headings), blocks=tuple(page.blocks))


def _parsed(source: str, *, main_only: bool) -> "_Page":
    page = _Page(main_only)
    # The last tag flushes the text before it. close() would do so too, but takes quadratic time on unfinished tags.
    page.feed(source + "<p>")
    page.end_heading()
    page.end_block()
    return page


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return (
        attributes.get("role") in _FURNITURE_ROLES
        or attributes.get("hidden", "no") in (None, "", "hidden")
        or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
    )


class _Page(HTMLParser):
    def __init__(self, main_only: bool) -> None:
        super().__init__()
        self.has_main = False
        self._main_only = main_only
        self._main_tag, self._main_depth = "", 0
        self._in_control = False
        self.pieces: list[str] = []
        self.starts: list[int] = []
        self.headings: list[tuple[int, int]] = []
        self.blocks: list[tuple[int, int]] = []
        self.size = 0
        self._gap = "\n\n"  # what separates the next text from the last
        self._skipped_tag, self._skipped_depth = "", 0
        # The index in `starts` of the first paragraph of the heading or block that is open.
        self._heading: int | None = None
        self._block: int | None = None
        self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        hidden = bool(attrs) and _is_hidden(attributes)
        if self._main_depth:
            self._main_depth += tag == self._main_tag
        elif (tag == "main" or attributes.get("role") == "main") and not (hidden or self._skipped_depth):
            self.has_main, self._main_tag, self._main_depth = True, tag, 1
        if tag in ("a", "button"):
            self._in_control = tag == "button" or "#" in (attributes.get("href") or "")
        if self._skipped_depth:
            self._skipped_depth += tag == self._skipped_tag
        elif tag in _UNSEEN or (hidden and tag not in _MAY_STAY_OPEN):
            self._skipped_tag, self._skipped_depth = tag, 1
        elif tag in _PARAGRAPHS:
            self._gap = "\n\n"
            if tag in _HEADINGS or tag == "p":
                self.end_heading()
            if tag in _HEADINGS:
                self._heading, self._block = len(self.starts), None
            elif tag in _WHOLE:
                self._block, self._in_pre = len(self.starts), tag == "pre"
        elif tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag in ("td", "th"):
            self._gap = self._gap if "\n" in self._gap else "\t"

    def handle_endtag(self, tag: str) -> None:
        if self._main_depth:
            self._main_depth -= tag == self._main_tag
        if tag in ("a", "button"):
            self._in_control = False
        if self._skipped_depth:
            self._skipped_depth -= tag == self._skipped_tag
        elif tag in _PARAGRAPHS:
            self._gap = "\n\n"
            if tag in _HEADINGS:
                self.end_heading()
            elif tag in _WHOLE:
                self.end_block()

    def handle_data(self, data: str) -> None:
        if self._skipped_depth or (self._main_only and not self._main_depth):
            return
        if self._in_control and _CONTROL.fullmatch(data):
            return
        if self._in_pre:
            data = data.replace("\r\n", "\n").replace("\r", "\n")
            data = data.lstrip("\n") if self._gap == "\n\n" else data
            body = data.rstrip("\n")
            self._write(body)
            self._gap += data[len(body) :]
            return
        data = _SPACE.sub(" ", data)
        if data.startswith(" "):
            self._gap = self._gap or " "
        # Word and mail programs fill empty paragraphs with a no-break space.
        if not (data.isspace() and "\n" in self._gap):
            self._write(data.strip(" "))
        if data.endswith(" "):
            self._gap = self._gap or " "

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Take ``<![...>`` for a comment, as browsers do; the base class may raise AssertionError."""
        return self.parse_bogus_comment(i)  # type: ignore[attr-defined, no-any-return, unused-ignore]

    def end_heading(self) -> None:
        if self._heading is not None and self._heading < len(self.starts):
            self.headings.append((self.starts[self._heading], self.size))
        self._heading = None

    def end_block(self) -> None:
        if self._block is not None and self._block < len(self.starts):
            start = self.starts[self._block]
            if self._in_pre or self.size - start <= _LARGEST_DATA_TABLE:
                self.blocks.append((start, self.size))
        self._block, self._in_pre = None, False

    def _write(self, text: str) -> None:
        if not text:
            return
        gap = self._gap if self.size else ""
        if self._gap.startswith("\n\n"):
            self.starts.append(self.size + len(gap))
        self.pieces += gap, text
        self.size += len(gap) + len(text)
        self._gap = ""
