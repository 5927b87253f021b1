"""Segments for other programs: JSON Lines and CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from fhmm._render.escape import for_spreadsheet, json_line
from fhmm._render.labels import trail
from fhmm._results import Result, Segment

_FIELDS = (
    "start",
    "end",
    "text",
    "topic",
    "keywords",
    "confidence",
    "start_time",
    "end_time",
    "speakers",
    "title",
    "topic_name",
    "headings",
    "line",
    "page",
    "table_header",
)
_COLUMNS = (
    "source,segment,start,end,start_time,end_time,topic,confidence,keywords,speakers,text,title,topic_name"
    ",headings,line,page,table_header"
)


def json_lines(results: Iterable[Result]) -> Iterator[str]:
    """Yield one line for each document."""
    for result in results:
        segments = list(map(record, result))
        yield json_line({"source": result.source, "unknown_share": result.unknown_share, "segments": segments}) + "\n"


def json_feed(segments: Iterable[Segment], source: str) -> Iterator[str]:
    """Yield one line for each segment, shaped like a document's."""
    for segment in segments:
        yield json_line({"source": source, "segments": [record(segment)]}) + "\n"


def csv_rows(results: Iterable[Result]) -> Iterator[str]:
    """Yield the header, and then the rows of each document: one for each segment."""
    yield _COLUMNS + "\r\n"
    for result in results:
        yield _rows(enumerate(result, 1), result.source or "")


def csv_feed(segments: Iterable[Segment], source: str) -> Iterator[str]:
    """Yield the header, and then each segment's row."""
    yield _COLUMNS + "\r\n"
    for numbered in enumerate(segments, 1):
        yield _rows([numbered], source)


def mixture_rows(results: Iterable[Result]) -> Iterator[str]:
    """Yield a header, and then each document's rows: a segment's place and its share of each topic."""
    for index, result in enumerate(results):
        rows, source = io.StringIO(), for_spreadsheet(result.source or "")
        writer = csv.writer(rows, quoting=csv.QUOTE_NONNUMERIC)
        if not index:
            writer.writerow(_mixture_columns(result._detail.topic_names()))
        mixtures = result.segment_topics.astype(float).round(6).tolist()
        for number, (segment, mixture) in enumerate(zip(result, mixtures, strict=True), 1):
            writer.writerow([source, number, segment.start, segment.end, *mixture])
        yield rows.getvalue()


def _mixture_columns(names: Iterable[str]) -> list[str]:
    """A name that an earlier column has gets its topic's number, so that no reader of the table loses either."""
    columns = dict.fromkeys(["source", "segment", "start", "end"])
    for topic, name in enumerate(names):
        column = for_spreadsheet(name) or f"topic {topic}"
        while column in columns:
            column += f" ({topic})"
        columns[column] = None
    return list(columns)


def record(segment: Segment) -> dict[str, object]:
    """Return a segment's fields for JSON."""
    return {name: getattr(segment, name) for name in _FIELDS}


def _rows(numbered: Iterable[tuple[int, Segment]], source: str) -> str:
    rows, source = io.StringIO(), for_spreadsheet(source)
    csv.writer(rows, quoting=csv.QUOTE_NONNUMERIC).writerows(
        (
            source,
            number,
            segment.start,
            segment.end,
            segment.start_time,
            segment.end_time,
            segment.topic,
            round(segment.confidence, 6),
            for_spreadsheet(", ".join(segment.keywords)),
            for_spreadsheet(", ".join(segment.speakers)),
            for_spreadsheet(segment.text),
            for_spreadsheet(segment.title),
            for_spreadsheet(segment.topic_name),
            for_spreadsheet(trail(segment.headings)),
            segment.line,
            segment.page,
            for_spreadsheet(segment.table_header or ""),
        )
        for number, segment in numbered
    )
    return rows.getvalue()
