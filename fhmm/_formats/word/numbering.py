"""The bullets and numbers of lists and headings. Word stores only the rules for them."""

import re
from collections import defaultdict

from fhmm._formats.word.package import Element, attribute, child, children, number
from fhmm._formats.word.styles import Styles

_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408
_LONGEST_PATTERN = 100


class Numbering:
    """Counts the items of one document, which must be given in order."""

    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {number(element, "numId"): element for element in children(part, "num")}
        self._schemes = {number(element, "abstractNumId"): element for element in children(part, "abstractNum")}
        self._rules: dict[int, tuple[int | None, dict[int | None, Element]]] = {}
        # Lists with one scheme count on from each other, unless one restarts a level.
        self._counts: dict[int | None, dict[int, int]] = defaultdict(dict)
        self._restarts: dict[tuple[int, int | None], int] = {}

    def label(self, properties: Element) -> str:
        """Count a paragraph, and return what Word would show before it, such as "•" or "2.1"."""
        style = attribute(child(properties, "pStyle"))
        list_id, level = (number(child(properties, "numPr", name)) for name in ("numId", "ilvl"))
        if list_id is None:
            list_id = number(self._styles.inherited(style, "pPr", "numPr", "numId"))
        if not list_id or list_id not in self._lists:
            return ""
        if level is None:
            level = number(self._styles.inherited(style, "pPr", "numPr", "ilvl")) or 0
        if list_id not in self._rules:
            self._rules[list_id] = self._read_rules(list_id)
        scheme, rules = self._rules[list_id]
        if level not in rules:
            return ""

        def start(depth: int) -> int:
            return number(child(rules.get(depth), "start")) or 0

        counts = self._counts[scheme]
        counts[level] = self._restarts.pop((list_id, level), counts.get(level, start(level) - 1) + 1)
        for deeper in [depth for depth in counts if depth > level]:
            if number(child(rules.get(deeper), "lvlRestart")) != 0:
                del counts[deeper]

        def spelt(place: re.Match[str]) -> str:
            depth = int(place[1]) - 1
            is_legal = child(rules[level], "isLgl") is not None
            form = "decimal" if is_legal else attribute(child(rules.get(depth), "numFmt"))
            return _spell(counts.setdefault(depth, start(depth)), form or "decimal")

        pattern = (attribute(child(rules[level], "lvlText")) or "")[:_LONGEST_PATTERN].strip()
        is_bullet = attribute(child(rules[level], "numFmt")) == "bullet"
        return "•" if is_bullet and pattern else re.sub("%([1-9])", spelt, pattern)

    def _read_rules(self, list_id: int) -> tuple[int | None, dict[int | None, Element]]:
        scheme = number(child(self._lists[list_id], "abstractNumId"))
        if style := attribute(child(self._schemes.get(scheme), "numStyleLink")):
            linked = number(self._styles.inherited(style, "pPr", "numPr", "numId"))
            scheme = number(child(self._lists.get(linked), "abstractNumId"))
        rules = {number(rule, "ilvl"): rule for rule in children(self._schemes.get(scheme), "lvl")}
        for override in children(self._lists[list_id], "lvlOverride"):
            level = number(override, "ilvl")
            if (rule := child(override, "lvl")) is not None:
                rules[level] = rule
            if (restart := number(child(override, "startOverride"))) is not None:
                self._restarts[list_id, level] = restart
        return scheme, rules


def _spell(count: int, form: str) -> str:
    if form == "none":
        return ""
    if not form.endswith(("Letter", "Roman")) or not 0 < count < 4000:
        return f"{count:02}" if form == "decimalZero" else str(count)
    if form.endswith("Letter"):
        repeats, letter = divmod(count - 1, 26)
        spelling = chr(ord("a") + letter) * (repeats + 1)
    else:
        spelling = ""
        for numeral, value in _ROMAN.items():
            repeats, count = divmod(count, value)
            spelling += numeral * repeats
    return spelling.upper() if form.startswith("upper") else spelling
