"""The author's own headings, as plain words."""

import html
import re
from bisect import bisect_left
from typing import NamedTuple

from fhmm._patterns import lazy
from fhmm._text.layout import Layout, visible_text
from fhmm._text.plain_headings import NUMBER

_LONGEST_MARKED = 1000  # characters of a heading that are read
_RULE = lazy(r"""(?m)^[ \t]*([-=~^"'`*+#_:.])\1+[ \t]*\r?$""")
_EDGES = lazy(r"^(?:> ?)*#{1,6}(?: |$)|(?: #+| ?\{[#:][^{}]*\}| ?¶)$")
_PICTURE = lazy(r"!\[[^\[\]]*\]")
_WORD = lazy(r"[^\W_]")
_INLINE = lazy(
    r"""\\(?P<escaped>[^\w\s])
    | :[\w:-]+:`~?(?P<role>[^`<]+?)(?:\ <[^`]*>)?`
    | (?P<ticks>``?)(?P<code>[^`]+)(?P=ticks)_{0,2}
    | \[?!\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))?
    | \[(?P<link>[^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])
    | (?<![\w*])(?P<mark>\*{1,3}|_{1,3}|~~)(?P<stressed>[^\s*_].*?)(?P=mark)(?![\w*])""",
    re.VERBOSE,
)

# In plain text, a heading is a short line between blank ones, which ends like no sentence and has prose below it.
_LINE = r"(?:\#{1,6}[ ]|(?:\*\*)?[\w¿])[^\r\n]{0,100}+(?:(?:\r\n?|\n)[-=~]{3,}+)?"
_BLANK = r"(?:[ \t]*+(?:\r\n?+|\n)){2,}+[ \t]*+"
_PLAIN_HEADING = lazy(rf"\s*+(?P<first>{_LINE}){_BLANK}(?:(?P<second>{_LINE}){_BLANK})?")
_BOLD_LINE = lazy(r"\s*+\*\*[^*\r\n]{1,100}\*\*[ \t]*[\r\n]")  # a heading even among marked ones
_NUMBER_ALONE = lazy(rf"(?i:chapter|section|part|appendix|book|episode|lesson)? ?{NUMBER}\.?")
_SENTENCE_MARK = lazy(r"""[.,;:!…。！，：]["'”’)]*$|[|={}\t]""")
_PROSE = lazy(r"[.!?:。！？।؟]|.{100}")
_MOST_WORDS = 12


class Heading(NamedTuple):
    start: int
    end: int
    wording: str


def heading_text(text: str, layout: Layout, start: int, end: int) -> str:
    """Return the wording of the heading in this span, on one line and without its markup."""
    heading = visible_text(text, layout, start, min(end, start + _LONGEST_MARKED))
    if layout.extracted:
        return " ".join(heading.split())
    heading = _EDGES.sub("", " ".join(_RULE.sub("", heading).split()))
    return " ".join(html.unescape(_INLINE.sub(_shown, heading)).split())


def _shown(markup: re.Match[str]) -> str:
    if inner := markup["link"] or markup["stressed"]:
        return _INLINE.sub(_shown, inner)
    return markup["escaped"] or markup["role"] or markup["code"] or ""


def has_words(text: str, layout: Layout, start: int, end: int) -> bool:
    """Whether this span shows more than rules, badges and other pictures."""
    return bool(_WORD.search(_PICTURE.sub("", visible_text(text, layout, start, end))))


def opening_heading(text: str, layout: Layout, start: int, end: int) -> Heading | None:
    """Return the heading with which ``text[start:end]`` opens, if there is one."""
    if not layout.headings:
        return None if layout.turns or layout.cues else _plain_heading(text, layout, start, end)
    index = bisect_left(layout.headings, (start, 0))
    first, last = layout.headings[index] if index < len(layout.headings) else (end, end)
    if first >= end or has_words(text, layout, start, first):
        return _plain_heading(text, layout, start, min(first, end)) if _BOLD_LINE.match(text, start, end) else None
    heading = Heading(first, last, heading_text(text, layout, first, last))
    if text[first].isalpha() and _NUMBER_ALONE.fullmatch(heading.wording):  # its name may stand on the next line
        following = layout.headings[index + 1][0] if index + 1 < len(layout.headings) else end
        return _plain_heading(text, layout, first, min(following, end)) or heading
    return heading


def _plain_heading(text: str, layout: Layout, start: int, end: int) -> Heading | None:
    found = _PLAIN_HEADING.match(text, start, end)
    if not found:
        return None
    first, last = found.span("first")
    if start and not text[max(start - 8, 0) : first].rstrip(" \t").endswith(("\n", "\r")):
        return None
    wording = heading_text(text, layout, first, last)
    if _NUMBER_ALONE.fullmatch(wording):
        if found["second"] and _could_head(below := heading_text(text, layout, *found.span("second"))):
            return Heading(first, found.end("second"), f"{wording.removesuffix('.')}: {below}")
        return Heading(first, last, wording) if wording[0].isalpha() else None  # or else a page's number
    has_prose = _PROSE.search(text, last, min(found.end() + 400, end))
    return Heading(first, last, wording) if has_prose and _could_head(wording) else None


def _could_head(line: str) -> bool:
    is_short = line.count(" ") < _MOST_WORDS and any(map(str.isalpha, line))
    return is_short and not line[0].islower() and not _SENTENCE_MARK.search(line)
