"""What a paragraph or a run has from its own properties, or else from its style and those that it is based on."""

import re
from functools import cache

from fhmm._formats.word.package import Element, attribute, child, children, number

# Word stores its own headings under their English names. Other programs store what the user sees, and where the
# style is not defined there is only its id, which has lost its accents.
_HEADING = re.compile(
    r"(?:heading|ü?berschrift|titre|tí?t?ulo|titolo|kop|rubrik|overskrift|otsikko|nagł?ó?wek|nadpis|cí?msor|baş?lı?k"
    r"|заголовок|見出し|标题|標題|제목) ?([1-9])|(title)",
    re.IGNORECASE,
)
_CODE = re.compile(r"(source ?)?code( ?block)?|html ?preformatted|preformatted ?text", re.IGNORECASE)
_BODY_LEVEL = 9
_LONGEST_CHAIN = 20


class Styles:
    """The styles of one document."""

    def __init__(self, part: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in children(part, "style")}
        self._chain = cache(self._chain_of)
        self.inherited = cache(self._inherited)

    def heading_level(self, properties: Element) -> int | None:
        """Return a paragraph's level as a heading, from 1."""
        level = number(child(properties, "outlineLvl"))
        for name, style in self._chain(attribute(child(properties, "pStyle"))):
            if level is None and (known := _HEADING.fullmatch(name)):
                return int(known[1] or 1)
            if level is None:
                level = number(child(style, "pPr", "outlineLvl"))
        return level + 1 if level is not None and level < _BODY_LEVEL else None

    def is_code(self, properties: Element) -> bool:
        """Tell whether a paragraph's style is one of those for code."""
        return any(_CODE.fullmatch(name) for name, _ in self._chain(attribute(child(properties, "pStyle"))))

    def is_hidden(self, run: Element, paragraph_style: str | None) -> bool:
        """Tell whether a run is formatted as hidden text."""
        properties = child(run, "rPr")
        for switch in (
            child(properties, "vanish"),
            self.inherited(attribute(child(properties, "rStyle")), "rPr", "vanish"),
            self.inherited(paragraph_style, "rPr", "vanish"),
        ):
            if switch is not None:
                return attribute(switch) not in ("0", "false", "off")
        return False

    def _inherited(self, style_id: str | None, *path: str) -> Element:
        found = (child(style, *path) for _, style in self._chain(style_id))
        return next((element for element in found if element is not None), None)

    def _chain_of(self, style_id: str | None) -> list[tuple[str, Element]]:
        chain: list[tuple[str, Element]] = []
        while style_id is not None and len(chain) < _LONGEST_CHAIN:  # styles can be based on each other
            style = self._styles.get(style_id)
            chain.append((attribute(child(style, "name")) or style_id, style))
            style_id = attribute(child(style, "basedOn"))
        return chain
