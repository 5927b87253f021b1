"""Searching a long text for a rare pattern."""

import re
from collections.abc import Iterator


def matches_at(opening: str, pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Do as ``pattern.finditer``, for a pattern whose matches all begin with ``opening``.

    ``str.find`` goes to a rare character many times faster than a pattern does.
    """
    while (start := text.find(opening, start, end)) >= 0:
        if match := pattern.match(text, start, end):
            yield match
        start = match.end() if match else start + 1
