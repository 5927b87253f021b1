"""Segments of a recording as chapters: a list for a video's description, or a WebVTT track."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from fhmm._render.escape import for_caption, for_terminal
from fhmm._render.labels import clock, title
from fhmm._results import Result


def require_times(result: Result) -> None:
    """Raise ValueError unless every segment has its times."""
    if any(segment.start_time is None or segment.end_time is None for segment in result):
        name = "This text" if result.source is None else for_terminal(result.source)
        raise ValueError(
            f"{name} has no times, so it cannot be made into chapters. "
            "Give captions or a transcript with times (for a table of timed rows, add --input-format transcript), "
            "or choose the format text, json, csv or html."
        )


def _chapters(result: Result, resolution: int) -> list[tuple[int, str]]:
    """Return each chapter's start in milliseconds, and its title.

    Players want the first at zero and the rest ascending, so a segment that starts no later than the one
    before it, to within ``resolution`` milliseconds, stays in that chapter.
    """
    require_times(result)
    chapters: list[tuple[int, str]] = []
    for segment in result:
        start = round((segment.start_time or 0) * 1000) // resolution * resolution if chapters else 0
        if not chapters or start > chapters[-1][0]:
            chapters.append((start, title(segment, len(chapters) + 1)))
    return chapters


def chapter_list(results: Iterable[Result]) -> Iterator[str]:
    """Yield ``00:00 title`` lines; of several documents, each list follows its document's name."""
    results = iter(results)
    first_two = list(islice(results, 2))
    for number, result in enumerate(chain(first_two, results), 1):
        lines = [f"{clock(start / 1000)} {for_terminal(name)}\n" for start, name in _chapters(result, 1000)]
        if len(first_two) > 1:
            yield ("\n" if number > 1 else "") + f"# {for_terminal(result.source or f'Document {number}')}\n"
        yield "".join(lines)


def chapter_track(results: Iterable[Result]) -> Iterator[str]:
    """Yield a WebVTT file whose cues follow each other with neither gap nor overlap."""
    first_two = list(islice(results, 2))
    if len(first_two) > 1:
        raise ValueError("A WebVTT file holds the chapters of one recording. Give one file at a time.")
    for result in first_two:
        chapters = _chapters(result, 1)
        yield "WEBVTT\n"
        last = max((round((segment.end_time or 0) * 1000) for segment in result), default=0)
        for number, (start, name) in enumerate(chapters, 1):
            end = chapters[number][0] if number < len(chapters) else max(last, start + 1)
            yield f"\n{number}\n{_timestamp(start)} --> {_timestamp(end)}\n{for_caption(name)}\n"


def _timestamp(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:03}"
