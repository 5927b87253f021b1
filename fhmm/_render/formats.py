"""Every output format, by name."""

from collections.abc import Iterable, Iterator

from fhmm._checks import one_of
from fhmm._render import chapters, page, tables, terminal
from fhmm._results import Result, Segment

FORMATS = ("text", "json", "csv", "chapters", "vtt", "html", "mixtures")


def check(result: Result, format: str) -> None:
    """Raise the ValueError that rendering this document would, so that a batch can leave it out and go on."""
    if format in ("chapters", "vtt"):
        chapters.require_times(result)
    elif format == "html":
        page.require_fit(result)


def render(results: Iterable[Result], format: str, *, width: int = 100, colour: bool = False) -> Iterator[str]:
    """Yield the output for a whole batch in pieces, line ends included. ``width`` and ``colour`` are for text."""
    if one_of("format", format, FORMATS) == "text":
        return terminal.readable_text(results, width, colour)
    writers = {
        "json": tables.json_lines,
        "csv": tables.csv_rows,
        "mixtures": tables.mixture_rows,
        "chapters": chapters.chapter_list,
        "vtt": chapters.chapter_track,
        "html": page.whole_page,
    }
    return writers[format](results)


def render_feed(segments: Iterable[Segment], source: str, format: str, *, width: int, colour: bool) -> Iterator[str]:
    """Yield each segment's output before asking for the next, as text, JSON or CSV."""
    if format == "text":
        return terminal.readable_segments(segments, width, colour)
    return {"json": tables.json_feed, "csv": tables.csv_feed}[format](segments, source)
