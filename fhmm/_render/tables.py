"""Segments for other programs: JSON Lines and CSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from fhmm._render.escape import for_spreadsheet, json_line

if TYPE_CHECKING:
    from fhmm._segmentation import Segmentation

_FIELDS = ("start", "end", "text", "topic", "keywords", "confidence", "start_time", "end_time", "speakers")
_COLUMNS = "source,segment,start,end,start_time,end_time,topic,confidence,keywords,speakers,text"


def json_lines(results: Iterable["Segmentation"]) -> Iterator[str]:
    """Yield one line for each document."""
    for result in results:
        segments = [{name: getattr(segment, name) for name in _FIELDS} for segment in result]
        yield json_line({"source": result.source, "unknown_share": result.unknown_share, "segments": segments}) + "\n"


def csv_rows(results: Iterable["Segmentation"]) -> Iterator[str]:
    """Yield the header, and then the rows of each document: one for each segment."""
    yield _COLUMNS + "\r\n"
    for result in results:
        rows = io.StringIO()
        source = for_spreadsheet(result.source or "")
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
            )
            for number, segment in enumerate(result, 1)
        )
        yield rows.getvalue()
