"""Which paragraphs are headings: those that bookmarks name, and those that their type shows."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from fhmm._formats.pdf.lines import Line, commonest
from fhmm._formats.pdf.paragraphs import ends_sentence, is_row

_LABEL = re.compile(r"((chapter|appendix|part|section)\s+)?(\d+|[A-Z]|[IVX]+)((\.\d+)*)[.:]?(\s+|$)", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d{1,2}(\.\d+)*\.?|([A-Z]|[IVX]+)\.)\s+[^\W\d]{3}")
_LABEL_ALONE = re.compile(r"(\w+\s)?(\d{1,3}|[A-Z]|[IVX]+)")
_CAPTION = re.compile(r"(fig(ure|\.)|table|listing|example)\s*[\dIVX]", re.IGNORECASE)
_MOST_LINES, _MOST_CHARACTERS = 3, 160
# Times the size of the body's type.
_LARGER, _MUCH_LARGER = 1.12, 1.3
_DEEPEST = 6


class Bookmark(NamedTuple):
    """An entry of the PDF's outline. ``y`` is where it points on its page, as for a line, if it says so."""

    title: str
    level: int
    page: int
    y: float | None


def bookmarked_lines(pages: list[list[Line]], bookmarks: list[Bookmark]) -> dict[Line, tuple[list[Line], int]]:
    """Return the lines and the level of each heading that a bookmark names, by its first line."""
    by_page = defaultdict(list)
    for bookmark in bookmarks:
        by_page[bookmark.page].append(bookmark)
    headings: dict[Line, tuple[list[Line], int]] = {}
    for page, lines in enumerate(pages):
        runs = defaultdict(list)
        for first in range(len(lines) if page in by_page else 0):
            for end in range(first + 1, min(first + _MOST_LINES, len(lines)) + 1):
                for key in _keys(" ".join(line.text for line in lines[first:end])):
                    runs[key].append(lines[first:end])
        taken: set[Line] = set()
        for bookmark in by_page.get(page, ()):
            free = [run for key in _keys(bookmark.title) for run in runs.get(key, ()) if taken.isdisjoint(run)]
            if free:
                run = max(free, key=lambda run: _fit(run, bookmark))
                headings[run[0]] = run, bookmark.level
                taken.update(run)
    return headings


def _keys(title: str) -> set[str]:
    """A bookmark and its heading may differ in case, spacing and punctuation, and one may lack the number."""
    title = unicodedata.normalize("NFKD", title).strip()
    label = _LABEL.match(title)
    return {re.sub(r"[\W_]", "", form).casefold() for form in (title, title[label.end() if label else 0 :])} - {""}


def _fit(run: list[Line], bookmark: Bookmark) -> tuple[float, bool, float, int]:
    distance = 0.0 if bookmark.y is None else abs(run[-1].y - bookmark.y)
    return min(line.size for line in run), all(line.is_bold for line in run), -distance, len(run)


def with_labels_joined(paragraphs: list[list[Line]], levels: dict[Line, int]) -> list[list[Line]]:
    """Make one heading of "Chapter 2" and the title under it. ``levels`` is changed to match."""
    result: list[list[Line]] = []
    for lines in paragraphs:
        label = result[-1][0] if result and len(result[-1]) == 1 else None
        is_title = label in levels and lines[0] in levels and not _NUMBERED.match(lines[0].text)
        if label and is_title and lines[0].size >= label.size and _LABEL_ALONE.fullmatch(label.text):
            levels[label] = levels.pop(lines[0])
            result[-1] = [label, *lines]
        else:
            result.append(lines)
    return result


def heading_levels(paragraphs: list[list[Line]], bookmarked: dict[Line, int], body_size: float) -> dict[Line, int]:
    """Return the level of each heading, by its first line. Bookmarks set the levels of the types that they use."""
    is_bold_rare = 2 * sum(lines[0].is_bold for lines in paragraphs if len(lines) > 2) <= sum(
        len(lines) > 2 for lines in paragraphs
    )
    by_type = defaultdict(list)
    for lines, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        first = lines[0]
        is_bold = first.is_bold and is_bold_rare and not bookmarked and following is not None
        if first in bookmarked or _looks_like_heading(lines, body_size, is_bold=is_bold):
            by_type[round(first.size), first.is_bold].append(first)
    levels: dict[Line, int] = {}
    level = 0
    for kind in sorted(by_type, reverse=True):
        firsts = by_type[kind]
        is_byline = (
            any(title.page == 0 for title in levels)
            and not kind[1]
            and firsts[-1].page == 0
            and paragraphs[-1][0].page > 2
        )
        if is_byline and not any(first in bookmarked for first in firsts):
            continue
        level = commonest(((bookmarked[first], 1) for first in firsts if first in bookmarked), min(level + 1, _DEEPEST))
        # Sections and subsections may share a type, and differ only in their numbers.
        depths = {first: label[4].count(".") for first in firsts if (label := _LABEL.match(first.text))}
        least = min(depths.values(), default=0)
        for first in firsts:
            levels[first] = bookmarked.get(first) or level + depths.get(first, least) - least
    return levels


def _looks_like_heading(lines: list[Line], body_size: float, *, is_bold: bool) -> bool:
    first, text = lines[0], " ".join(line.text for line in lines)
    if len(lines) > _MOST_LINES or len(text) > _MOST_CHARACTERS or first.is_turned or any(map(is_row, lines)):
        return False
    if sum(map(str.isalpha, text)) < 2 or _CAPTION.match(text) or text.endswith((",", ";")):
        return False
    if first.size >= _MUCH_LARGER * body_size:
        return True
    if text[0].islower() or (ends_sentence(lines[-1]) and not text.endswith("?")):
        return False
    # Journals set numbered headings in bold or in capitals, at the body's size or just under it.
    is_numbered = bool(_NUMBERED.match(text)) and first.size >= 0.85 * body_size
    is_marked = (is_bold and first.size >= 0.95 * body_size) or (is_numbered and (is_bold or text.isupper()))
    return first.size >= _LARGER * body_size or is_marked
