"""A page's source to its tree, by an HTML5 parser, which mends unclosed and misnested tags as browsers do."""

import html
import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from fhmm._errors import LimitError
from fhmm._formats.html_tags import FORMATTING, VOID, OpenElements, find_tags, is_hidden
from fhmm._text.limits import MAX_HTML_DEPTH

_USUAL_DEPTH, _USUAL_UNCLOSED_FORMATS = 500, 20
_STAND_INS = dict.fromkeys((*FORMATTING, "a", "span"), "") | {"div": "<hr>"}
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def parse_page(source: str, name: str, *, scripting: bool = True) -> LexborNode:
    """Return the root element. Without ``scripting``, what ``<noscript>`` holds is parsed too."""
    if source.startswith("<?xml"):
        source = _CDATA.sub(lambda section: html.escape(section[1]), source)
    elements, done = OpenElements(), 0
    pieces: list[str] = []
    unclosed_formats: set[tuple[str, str]] = set()
    n_unclosed_menus = 0
    for tag in find_tags(source):
        # For each tag the parser looks through the open elements, and into each paragraph it copies the unclosed
        # formats. Where there are many, tags that change no text are kept from it.
        is_surplus = len(elements.tags) > _USUAL_DEPTH or (
            len(unclosed_formats) > _USUAL_UNCLOSED_FORMATS and tag.name in FORMATTING
        )
        if is_surplus and tag.name in _STAND_INS and not tag.is_end and not is_hidden(tag.name, tag.attributes()):
            pieces += source[done : tag.start], _STAND_INS[tag.name]
            done = tag.end
            continue
        ended = elements.take(tag)
        if len(ended) > 1 and tag.name not in ("td", "th", "tr", "table"):
            unclosed_formats.update((inner.name, inner.rest) for inner in ended[1:] if inner.name in FORMATTING)
        if len(elements.tags) > MAX_HTML_DEPTH or len(unclosed_formats) > MAX_HTML_DEPTH:
            raise LimitError(f"{name} nests its elements more than {MAX_HTML_DEPTH:,} deep, the limit. Close its tags.")
        if tag.name and tag.is_empty and tag.name not in VOID:
            # XHTML's <script/> or <title/> would otherwise hold the rest of the page.
            pieces += source[done : tag.end], f"</{tag.name}>"
            done = tag.end
        elif tag.name == "nav":
            n_unclosed_menus += -1 if tag.is_end else 1
    page = LexborHTMLParser(
        "".join([*pieces, source[done:]]), options=LexborDocumentOptions.WO_EVENTS, scripting=scripting
    )
    if n_unclosed_menus > 0:
        for menu in page.tags("nav"):
            _free_content(menu)
    assert page.root is not None
    return page.root


def _free_content(menu: LexborNode) -> None:
    """Move out of a menu what it holds for want of an end tag: all from its first child that is not mostly links."""
    children = list(menu.iter(include_text=True))
    for index, child in enumerate(children):
        links = child.css("a") if child.is_element_node else []
        if child.tag != "a" and len(child.text(strip=True)) > 2 * sum(len(link.text(strip=True)) for link in links) + 1:
            for content in reversed(children[index:]):
                menu.insert_after(content, move=True)
            return
