"""Markdown whose headings mark the true segments."""

import re
from itertools import pairwise

from fhmm._document import Document
from fhmm._formats.markdown import markdown_layout
from fhmm.datasets._gold import Section

_HASHES = re.compile(r"[\s>*+-]*(#{1,6})(?:\s|$)")
_ELEMENT = re.compile(r"[\s>*+-]*<h([1-6]).*>", re.IGNORECASE)
# A rule, or the fence of front matter. Writers put rules before headings, so one would give the boundary away.
_RULE = re.compile(r" {0,3}([-*_+])(?:[ \t]*\1){2,}[ \t]*")


def markdown_sections(text: str) -> list[Section]:
    """Return the text before the first heading, then the text under each heading."""
    layout = markdown_layout(text)
    heading_ends, block_ends = dict(layout.headings), dict(layout.blocks)
    sections = [Section()]
    for start, end in pairwise([*(layout.paragraph_starts or ()), len(text)]):
        if start in heading_ends:
            level, title = _heading(text[start : heading_ends[start]])
            sections.append(Section(label=title, level=level))
        elif start not in block_ends:
            _add_paragraph(sections[-1], _sentences(text[start:end]))
        elif not _RULE.fullmatch(text[start : start + 3]) or (start, block_ends[start]) not in layout.hidden[:1]:
            _add_paragraph(sections[-1], [" ".join(text[start : block_ends[start]].split())])
    return sections


def _add_paragraph(section: Section, units: list[str]) -> None:
    section.paragraph_starts.append(len(section.units))
    section.units += units


def _heading(source: str) -> tuple[int, str]:
    if hashes := _HASHES.match(source):
        words = source[hashes.end() :].split()
        return len(hashes[1]), " ".join(words[:-1] if words and not words[-1].strip("#") else words)
    if element := _ELEMENT.fullmatch(source):
        return int(element[1]), " ".join(re.sub("<[^<>]*>", "", source).split())
    *words, underline = source.split()
    return 1 if underline.endswith("=") else 2, " ".join(words)


def _sentences(paragraph: str) -> list[str]:
    # Line ends and wrapping must not change the units.
    text = " ".join(word for line in paragraph.splitlines() if not _RULE.fullmatch(line) for word in line.split())
    starts = [0, *Document(text).sentence_starts[1:], len(text)]
    return [text[start:end].strip() for start, end in pairwise(starts)]
