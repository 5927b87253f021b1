"""The wording that all formats share."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from fhmm._render.escape import for_terminal
from fhmm._results import Result, SectionTree, Segment

Sourced = TypeVar("Sourced", Result, SectionTree)


def with_name_lines(documents: Iterable[Sourced]) -> Iterator[tuple[str, Sourced]]:
    """Yield each document after the line that names it in a batch; the line is empty if there is only one."""
    documents = iter(documents)
    first_two = list(islice(documents, 2))
    for number, document in enumerate(chain(first_two, documents), 1):
        line = ("\n" if number > 1 else "") + f"# {for_terminal(document.source or f'Document {number}')}\n"
        yield line if len(first_two) > 1 else "", document


def title(segment: Segment, number: int) -> str:
    """Return the segment's title, or its number if a titler left it none. The result is not escaped."""
    return segment.title or f"Part {number}"


def topic_label(segment: Segment) -> str:
    """Return the number of the segment's topic, and any name. The result is not escaped."""
    return f"topic {segment.topic}: {segment.topic_name}" if segment.topic_name else f"topic {segment.topic}"


def clock(seconds: float) -> str:
    """Return ``MM:SS``, or ``HH:MM:SS`` from one hour on. It rounds down, so that no first word is missed."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours:02}:{minute:02}:{second:02}" if hours else f"{minute:02}:{second:02}"


def counted(count: int, noun: str) -> str:
    """Return the count with its noun, in the plural if need be."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def place(start: int, end: int, start_time: float | None, end_time: float | None) -> str:
    """Return where a passage lies: its times if it has them, or else its offsets."""
    if start_time is None or end_time is None:
        return f"characters {start:,}-{end:,}"
    return f"{clock(start_time)}-{clock(end_time)}"


def line_and_page(line: int | None, page: int | None) -> list[str]:
    """Return whichever of the two a passage has."""
    return [f"{unit} {number}" for unit, number in (("page", page), ("line", line)) if number is not None]


def trail(headings: Iterable[str]) -> str:
    """Return headings on one line, outermost first."""
    return " > ".join(headings)


def facts(segment: Segment, number: int) -> list[str]:
    """Return where the segment lies, how sure its start is, and who speaks. The result is not escaped."""
    found = line_and_page(segment.line, segment.page)
    found.append(place(segment.start, segment.end, segment.start_time, segment.end_time))
    if number > 1:
        found.append(f"confidence {segment.confidence:.2f}")
    if segment.speakers:
        found.append(", ".join(segment.speakers))
    return found
