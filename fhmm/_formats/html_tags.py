"""What HTML's tags mean for a page's text, and where they stand in its source. An HTML5 parser gives no offsets."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
PARAGRAPHS = frozenset(HEADING_LEVELS) | _names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer form header hgroup hr legend li main menu nav ol p pre search section summary table tr ul"
)
# With these goes what a browser shows a second time: a ruby reading, and a formula's source.
UNSEEN = _names(
    "annotation annotation-xml audio canvas datalist iframe noembed noframes noscript rp rt rtc script select style "
    "svg template title video xml"
)
VOID = _names("area base basefont br col embed frame hr img input link meta param source track wbr")
# The next of its kind ends each of these, unless that is in a list or a table of its own.
SELF_ENDING = _names("dd dt li option p rp rt td th tr")
NESTING = _names("dl ol table ul")
# One that is left open is copied into every later paragraph.
FORMATTING = _names("b big code em font i nobr s small strike strong tt u")

_NO_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
_VISIBILITY = re.compile(r"(?<![\w-])visibility\s*:\s*(?:(hidden)|visible)", re.IGNORECASE)
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+"""
_TAG = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<[!?][^<>]*+>"
    rf"|<(?P<raw>script|style)(?=[\s>]){_ATTRIBUTES}(?<!/)>.*?(?:</(?P=raw)\s*>|\Z)"
    rf"|<(?P<slash>/?)(?P<name>[a-z][\w:.-]*+)(?P<attributes>(?=[\s/>]){_ATTRIBUTES})>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")


class Tag(NamedTuple):
    """A start or end tag. A comment, a declaration, or a whole script or style sheet is one without a name."""

    start: int
    end: int
    name: str
    is_end: bool
    rest: str

    @property
    def is_empty(self) -> bool:
        """Whether it has no content to wait for."""
        return not self.name or self.name in VOID or self.rest[-2:] in ("/", " /", "\n/", '"/', "'/")

    def attributes(self) -> dict[str, str]:
        """Return the attributes' values as they are written."""
        return {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(self.rest)}


def find_tags(source: str) -> Iterator[Tag]:
    """Yield the tags in order."""
    for tag in _TAG.finditer(source):
        yield Tag(*tag.span(), (tag["name"] or "").lower(), bool(tag["slash"]), tag["attributes"] or "")


def is_hidden(name: str, attributes: Mapping[str, str | None]) -> bool:
    """Tell whether an element's attributes hide it."""
    return is_removed(name, attributes) or is_invisible(name, attributes)


def is_invisible(name: str, attributes: Mapping[str, str | None], inherited: bool = False) -> bool:
    """Tell whether an element's own text is invisible. An element inside it may be made visible again."""
    style = _VISIBILITY.search(attributes.get("style") or "")
    return bool(style[1]) if style and name not in ("html", "body") else inherited


def is_removed(name: str, attributes: Mapping[str, str | None]) -> bool:
    """Tell whether an element is hidden with all in it. A page that hides its whole body shows it with a script."""
    return name not in ("html", "body") and (
        attributes.get("hidden", "until-found") != "until-found"
        or (name == "dialog" and "open" not in attributes)
        or bool(_NO_DISPLAY.search(attributes.get("style") or ""))
    )


class OpenElements:
    """Pairs end tags with start tags. It mends nothing: what an outer element's end closes simply ends there."""

    def __init__(self) -> None:
        self.tags: list[Tag] = []
        self._depths: dict[str, list[int]] = {}

    def take(self, tag: Tag) -> list[Tag]:
        """Return the start tags of the elements that end at this tag, outermost first."""
        depth, ended = self._depth(tag.name), []
        if depth >= 0 and (tag.is_end or (tag.name in SELF_ENDING and depth > max(map(self._depth, NESTING)))):
            ended = self.tags[depth:]
            del self.tags[depth:]
            for start_tag in ended:
                self._depths[start_tag.name].pop()
        if not (tag.is_end or tag.is_empty):
            self._depths.setdefault(tag.name, []).append(len(self.tags))
            self.tags.append(tag)
        return ended

    def _depth(self, name: str) -> int:
        return depths[-1] if (depths := self._depths.get(name)) else -1
