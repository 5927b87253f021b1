"""HTML, reduced to the text that a reader of the page would see."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from fhmm._formats.html_tags import HEADING_LEVELS, PARAGRAPHS, UNSEEN, is_hidden, is_invisible, is_removed
from fhmm._formats.html_tree import parse_page
from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.text_builder import PARAGRAPH_BREAK, TextBuilder

_FURNITURE_ROLES = frozenset({"navigation", "menu", "menubar", "search", "dialog", "alertdialog"})
# The whole text of a link or a button that only works the page: a heading's permalink, "Skip to content", "Copy".
_CONTROL = re.compile(r"\s*([#¶§🔗]|(skip|jump) to [\w ]{1,24}|back to top|copy( code)?)\s*", re.IGNORECASE)
# A smaller main element is a shell that scripts fill, or a mistake.
_LEAST_MAIN_SHARE = 0.2
_SPACE = re.compile(r"[ \t\r\n\f]+")


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the page as one document, with a blank line between paragraphs."""
    source = file.text(is_html=True)
    root = parse_page(source, file.name)
    page = _Page().read([root])
    if page.mains and (main := _Page().read(page.mains)).out.size >= _LEAST_MAIN_SHARE * page.out.size:
        page = main
    if not page.out.size and source.strip():
        page = _Page(keeps_furniture=True).read([parse_page(source, file.name, scripting=False)])
        if page.out.size:
            file.warn("has text only in its menus, dialogs or <noscript> elements, so those were read.")
        else:
            file.warn("shows no text. If scripts or frames fill it, save it from a browser once it has loaded.")
    yield file.document(*page.out.finish())


@dataclass
class _Element:
    """An element whose content is being read."""

    node: LexborNode
    name: str
    mark: int
    in_pre: bool = False
    in_control: bool = False
    in_main: bool = False
    table: "_Element | None" = None
    is_invisible: bool = False
    # Of a table: the mark before its first row with text, and that row's end.
    header: tuple[int, int] | None = None


class _Page:
    def __init__(self, *, keeps_furniture: bool = False) -> None:
        self.out = TextBuilder()
        self.mains: list[LexborNode] = []
        self._keeps_furniture = keeps_furniture
        self._heading: _Element | None = None

    def read(self, roots: list[LexborNode]) -> "_Page":
        for root in roots:
            # Pages nest deeper than Python may recurse.
            stack = [(_Element(root, "body", 0), iter([root]))]
            while stack:
                parent, children = stack[-1]
                if (node := next(children, None)) is None:
                    self._leave(stack.pop()[0])
                elif node.is_text_node:
                    self._write(node.text_content or "", parent)
                elif node.is_element_node and (element := self._enter(node, parent)):
                    stack.append((element, node.iter(include_text=True)))
        return self

    def _enter(self, node: LexborNode, parent: _Element) -> _Element | None:
        name, attributes, out = node.tag or "", node.attributes, self.out
        if self._is_left_out(node, name, attributes):
            return None
        element = _Element(node, name, out.mark(), parent.in_pre, parent.in_control, parent.in_main, parent.table)
        element.is_invisible = is_invisible(name, attributes, parent.is_invisible)
        if (name == "main" or attributes.get("role") == "main") and not parent.in_main:
            element.in_main = True
            self.mains.append(node)
        if name in PARAGRAPHS:
            out.end_paragraph()
        if name in HEADING_LEVELS or name == "p":
            # A heading that was never closed holds the rest of the page.
            self._end_heading()
        if name in HEADING_LEVELS:
            self._heading = element
        elif name == "pre":
            element.in_pre = True
        elif name == "table":
            element.table = element
        elif name in ("a", "button"):
            element.in_control = name == "button" or "#" in (attributes.get("href") or "")
        elif name == "br":
            out.gap = PARAGRAPH_BREAK if "\n" in out.gap else "\n"
        elif name in ("td", "th") and "\n" not in out.gap:
            out.gap = "\t"
        elif parent.name == "mfrac" and element.mark > parent.mark:
            out.gap = "/"
        return element

    def _leave(self, element: _Element) -> None:
        name, out = element.name, self.out
        if name in PARAGRAPHS:
            out.end_paragraph()
        if element is self._heading:
            self._end_heading()
        elif name == "pre":
            out.add_code(element.mark)
        elif name == "math":
            out.add_formula(element.mark)
        elif name == "table":
            out.add_table(element.mark, element.header)
        elif name == "tr" and element.table and not element.table.header and out.mark() > element.mark:
            element.table.header = element.mark, out.size

    def _end_heading(self) -> None:
        if self._heading is not None:
            self.out.add_heading(self._heading.mark, HEADING_LEVELS[self._heading.name])
        self._heading = None

    def _is_left_out(self, node: LexborNode, name: str, attributes: dict[str, str | None]) -> bool:
        if is_removed(name, attributes):
            return True
        if name in ("nav", "noscript", "noframes") or attributes.get("role") in _FURNITURE_ROLES:
            return not self._keeps_furniture
        # KaTeX and MathJax draw a formula for the eye, and put MathML beside it for screen readers.
        is_drawn = attributes.get("aria-hidden") == "true"
        return name in UNSEEN or (is_drawn and (_is_mathml_copy(node.prev) or _is_mathml_copy(node.next)))

    def _write(self, data: str, parent: _Element) -> None:
        out = self.out
        if parent.is_invisible or (parent.in_control and _CONTROL.fullmatch(data)):
            return
        if parent.in_pre:
            data = data.replace("\r\n", "\n").replace("\r", "\n")
            data = data.lstrip("\n") if out.gap == PARAGRAPH_BREAK else data
            body = data.rstrip("\n")
            out.write(body)
            out.gap += data[len(body) :]
            return
        data = _SPACE.sub(" ", data)
        if data.startswith(" "):
            out.gap = out.gap or " "
        # Word and mail programs fill empty paragraphs with a no-break space.
        if not (data.isspace() and "\n" in out.gap):
            out.write(data.strip(" "))
        if data.endswith(" "):
            out.gap = out.gap or " "


def _is_mathml_copy(node: LexborNode | None) -> bool:
    child = node and node.is_element_node and not is_hidden("", node.attributes) and node.first_child
    return isinstance(child, LexborNode) and child.tag == "math"
