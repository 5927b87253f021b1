"""Segments of a recording as chapters: a list for a video's description, or a WebVTT track."""

from collections.abc import Iterable, Iterator

from fhmm._render.escape import for_caption, for_terminal
from fhmm._render.labels import clock, counted, title, with_name_lines
from fhmm._results import Result, Segment

# YouTube ignores a whole list that has fewer chapters than this, or one of fewer milliseconds.
_FEWEST_LISTED, _SHORTEST_LISTED = 3, 10_000
# A segment this short needs two keywords to count as having content.
_FEW_CHARACTERS = 40


def require_times(result: Result) -> None:
    """Raise ValueError unless every segment has its times."""
    if any(segment.start_time is None or segment.end_time is None for segment in result):
        name = "This text" if result.source is None else for_terminal(result.source)
        raise ValueError(
            f"{name} has no times, so it cannot be made into chapters. "
            "Give captions or a transcript with times (for a table of timed rows, add --input-format transcript), "
            "or choose the format text, json, csv or html."
        )


def _has_content(segment: Segment) -> bool:
    """A closing "Thank you." has none, nor has "Thanks for watching"."""
    return len(segment.keywords) > (len(segment.text) < _FEW_CHARACTERS)


def _chapters(result: Result, resolution: int, shortest: int) -> list[tuple[int, str]]:
    """Return each chapter's start, a multiple of ``resolution`` milliseconds, and its title. The first starts at zero.

    A chapter takes in the next segment until it has content and lasts ``shortest`` milliseconds. A segment without
    content, or too near the end, stays in the chapter before it. The longest segment names the chapter.
    """
    require_times(result)
    end = _end(result)
    starts: list[int] = []
    leads: list[Segment] = []
    for segment in result:
        start = round((segment.start_time or 0) * 1000) // resolution * resolution if starts else 0
        if not starts or (
            min(start - starts[-1], end - start) >= shortest and _has_content(leads[-1]) and _has_content(segment)
        ):
            starts.append(start)
            leads.append(segment)
        else:
            leads[-1] = max(leads[-1], segment, key=lambda part: (_has_content(part), _seconds(part)))
    return [(starts[index], title(segment, index + 1)) for index, segment in enumerate(leads)]


def _seconds(segment: Segment) -> float:
    return (segment.end_time or 0) - (segment.start_time or 0)


def _end(result: Result) -> int:
    return max((round((segment.end_time or 0) * 1000) for segment in result), default=0)


def too_few_chapters(result: Result) -> str | None:
    """Return a note if the chapter list is too short for YouTube."""
    n_chapters = len(_chapters(result, 1000, _SHORTEST_LISTED))
    if not 0 < n_chapters < _FEWEST_LISTED:
        return None
    return (
        f"The list has {counted(n_chapters, 'chapter')}, and YouTube needs three, of ten seconds or more each. "
        "Try --segments 3 --min-duration 10."
    )


def chapter_list(results: Iterable[Result]) -> Iterator[str]:
    """Yield ``00:00 title`` lines; of several documents, each list follows its document's name."""
    for name_line, result in with_name_lines(results):
        chapters = _chapters(result, 1000, _SHORTEST_LISTED)
        yield name_line + "".join(f"{clock(start / 1000)} {for_terminal(name)}\n" for start, name in chapters)


def chapter_track(results: Iterable[Result]) -> Iterator[str]:
    """Yield a WebVTT file whose cues follow each other with neither gap nor overlap."""
    for is_batch, result in with_name_lines(results):
        if is_batch:
            raise ValueError("A WebVTT file holds the chapters of one recording. Give one file at a time.")
        chapters = _chapters(result, 1, 1)
        yield "WEBVTT\n"
        for number, (start, name) in enumerate(chapters, 1):
            end = chapters[number][0] if number < len(chapters) else max(_end(result), start + 1)
            yield f"\n{number}\n{_timestamp(start)} --> {_timestamp(end)}\n{for_caption(name)}\n"


def _timestamp(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:03}"
