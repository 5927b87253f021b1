"""Cuts that leave no segment of a recording shorter than a given time."""

import numpy as np
from numpy.typing import NDArray

from fhmm._decoding.decoder import Allowed, decode
from fhmm._decoding.paths import NoPathError
from fhmm._document import Document
from fhmm._errors import Option
from fhmm._text.times import end_time, start_time


def latest_starts(document: Document, edges: NDArray[np.int64], seconds: float) -> NDArray[np.int64]:
    """Return, for each edge, the last one from which a segment that ends there lasts so long; or -1.

    ``edges`` are 0, the places to cut, and the text's length. The whole text is always long enough.
    """
    cues, length = document._layout.cues, len(document.text)
    starts = np.array([start_time(cues, length, edge) for edge in edges.tolist()])
    ends = np.array([end_time(cues, length, edge) for edge in edges.tolist()])
    # Where cues overlap or are out of order, take the reading of the times that gives the shorter segment.
    ends = np.minimum.accumulate(np.minimum(ends, starts)[::-1])[::-1]
    latest = np.maximum.accumulate(starts).searchsorted(ends - seconds + 1e-9, "right") - 1
    latest[-1] = max(latest[-1], 0)
    return np.minimum(latest, np.arange(len(edges)) - 1)


def decode_with_duration(
    probabilities: NDArray[np.float64],
    latest: NDArray[np.int64],
    n_segments: int | None,
    granularity: float,
    near_misses: bool,
) -> NDArray[np.int64]:
    """Return the best gaps to cut at, given ``latest_starts`` of all the gaps."""
    n_gaps = len(probabilities)
    allowed = Allowed(np.arange(n_gaps), np.zeros(n_gaps), np.zeros_like(latest), latest, merges=True)
    count = n_segments and min(n_segments, n_gaps + 1)
    try:
        return decode(
            probabilities, n_segments=count, granularity=granularity, allowed=allowed, near_misses=near_misses
        )
    except NoPathError as error:
        asked, limit = Option("n_segments", int(n_segments or 0)), Option("min_duration")
        raise NoPathError(asked, " cannot meet ", limit, f", which allows at most {error.possible}.") from None
