"""An outline as an indented list, as JSON, or as the text itself with Markdown headings."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fhmm._checks import one_of
from fhmm._render.escape import for_markdown, for_terminal, json_line
from fhmm._render.labels import clock, title, with_name_lines
from fhmm._render.tables import record
from fhmm._results import Section, SectionTree

FORMATS = ("text", "json", "markdown")
_DEEPEST_HEADING = 6
_LINE_END = re.compile(r"\r\n|\r|\n")
_LAST_LINE_ENDS = re.compile(r"(?:[ \t]*(?:\r\n?|\n)){0,2}[ \t]*\Z")


def render_outlines(outlines: Iterable[SectionTree], format: str) -> Iterator[str]:
    """Yield the output for a whole batch, a document at a time."""
    one_of("format", format, FORMATS)
    for name_line, outline in with_name_lines(outlines):
        if format == "json":
            yield json_line({"source": outline.source, "sections": list(map(_record, outline))}) + "\n"
        elif format == "text":
            yield name_line + "".join(_list_lines(outline, 0))
        elif name_line:
            raise ValueError("Markdown output is one document with its headings. Give one at a time.")
        else:
            yield _with_headings(outline)


def _list_lines(sections: Sequence[Section], depth: int) -> Iterator[str]:
    for number, section in enumerate(sections, 1):
        time = "" if section.start_time is None else f"{clock(section.start_time)} "
        yield f"{'  ' * depth}- {time}{for_terminal(title(section, number))}\n"
        yield from _list_lines(section.children, depth + 1)


def _record(section: Section) -> dict[str, object]:
    return record(section) | {"children": list(map(_record, section.children))}


def _with_headings(outline: SectionTree) -> str:
    """Characters are only ever added: each heading, and the line ends that set it apart."""
    text, pieces, written = outline.text, [], 0
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    for number, (offset, level, name) in enumerate(outline._new_headings, 1):
        pieces.append(text[written:offset])
        if offset > written:
            ends = _LAST_LINE_ENDS.search(text, max(offset - 16, 0), offset)
            pieces.append(line_end * (2 - len(_LINE_END.findall(ends[0] if ends else ""))))
        pieces.append("#" * min(level, _DEEPEST_HEADING) + " ")
        if name is not None:
            pieces.append(for_markdown(name or f"Part {number}") + line_end * 2)
        written = offset
    return "".join([*pieces, text[written:]])
