"""Headings that a text shows by their wording alone: "Chapter 3", "2.1 Method", or Markdown's in a plain string."""

import re
from bisect import bisect_right
from dataclasses import replace
from operator import itemgetter

from fhmm._patterns import lazy
from fhmm._text.fences import Fences
from fhmm._text.layout import Layout, with_line_feeds

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
NUMBER = (
    rf"(?:\d{{1,4}}|[IVXLC]{{1,8}}|(?i:{_UNITS}|ten|eleven|twelve|[a-z]{{3,5}}teen|[a-z]{{3,5}}ty(?:-(?:{_UNITS}))?))\b"
)
_DIVISION = rf"(?:(?P<part>Part|PART|Book|BOOK)|Chapter|CHAPTER|Section|SECTION|Episode|Lesson) {NUMBER}"
# A paragraph of one short line. "Chapter 3" alone needs no blank line under it.
_HEADING = lazy(
    rf"\n[ \t]*\n(?P<line>(?:(?P<hashes>#{{1,6}}) |(?P<number>\d{{1,2}}(?:\.\d{{1,2}})*)\.? (?=[A-Z])|{_DIVISION})"
    r"(?:(?P<title>[^\n]{0,80}\S)(?=[ \t]*\n[ \t]*\n)|[.:]?(?=[ \t]*\n)(?<! )))"
)
# "Chapter 3 explains the rest." and "2.5 Litres of water are enough." are sentences.
_SENTENCE = lazy(r" [a-z].*|(?:.* ){3}.*[.,;]")
# More of them than this in a row are a table of contents.
_MOST_IN_A_ROW = 3


def with_plain_headings(text: str, layout: Layout) -> Layout:
    """Return the layout with these headings too. They rank below any that it already has."""
    if "\n" not in (text := with_line_feeds(text)):
        return layout
    found = [
        line
        for line in _HEADING.finditer(f"\n\n{text}")
        if line["hashes"] or not _SENTENCE.fullmatch(line["title"] or "")
    ]
    if not (found := _without_list_items(found)):
        return layout
    fences = Fences()
    fences.add(text)
    levels = layout.heading_levels or (1,) * len(layout.headings)
    headings, deepest = dict(zip(layout.headings, levels, strict=True)), max(levels, default=0)
    taken = layout.headings, layout.blocks, layout.hidden, layout.labels, fences.blocks(0)
    for line in _outside_lists(found):
        start, end = line.start("line") - 2, line.end() - 2
        if not any(_overlaps(spans, start, end) for spans in taken):
            headings[start, end] = deepest + _level(line)
    spans = tuple(sorted(headings))
    return replace(layout, headings=spans, heading_levels=tuple(map(headings.__getitem__, spans)))


def _without_list_items(lines: list[re.Match[str]]) -> list[re.Match[str]]:
    """A line such as "2. Fees" is a heading only if it comes after a section 1.x or before a section 2.x."""
    numbers = ["", *(line["number"] or "" for line in lines), ""]
    return [
        line
        for line, before, number, after in zip(lines, numbers, numbers[1:], numbers[2:], strict=False)
        if not number.isdigit()
        or before.startswith(f"{int(number) - 1}.")
        or (after.startswith(f"{number}.") and not before.startswith(f"{number}."))
    ]


def _outside_lists(lines: list[re.Match[str]]) -> list[re.Match[str]]:
    runs: list[list[re.Match[str]]] = []
    for line in lines:
        if not runs or line.string[runs[-1][-1].end() : line.start()].strip():
            runs.append([])
        runs[-1].append(line)
    return [line for run in map(_after_contents, runs) if len(run) <= _MOST_IN_A_ROW for line in run]


def _after_contents(run: list[re.Match[str]]) -> list[re.Match[str]]:
    """The text itself may begin right under a table of contents, by repeating its first line."""
    again = [index for index, line in enumerate(run) if line["line"] == run[0]["line"]]
    return run[again[-1] :] if len(run) > _MOST_IN_A_ROW else run


def _level(line: re.Match[str]) -> int:
    if line["hashes"]:
        return len(line["hashes"])
    return 2 + line["number"].count(".") if line["number"] else 1 if line["part"] else 2


def _overlaps(spans: tuple[tuple[int, int], ...], start: int, end: int) -> bool:
    after = bisect_right(spans, start, key=itemgetter(1))
    return after < len(spans) and spans[after][0] < end
