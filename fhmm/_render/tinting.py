"""A text as HTML, with each word on the colour of its mixture."""

from bisect import bisect_right

import numpy as np

from fhmm._render.escape import for_html
from fhmm._render.palette import Palette
from fhmm._results import Result

# Shares are rounded to tenths, and neighbouring words that then agree share one element, which keeps long pages light.
_STEPS = 10
# How much of the colour lies on the white page.
_STRENGTH = 0.5
# A word belongs to each topic that has at least this many tenths of it.
_MEMBER_STEPS = 3


class TintedText:
    """The runs of words with like mixtures. Each run reaches to the start of the next."""

    def __init__(self, result: Result, palette: Palette) -> None:
        self._text = result.text
        steps = np.rint(palette.mixtures * _STEPS).astype(np.uint8)
        firsts = np.flatnonzero(np.append(True, (steps[1:] != steps[:-1]).any(axis=1))[: len(steps)])
        self._starts = [0, *result.word_spans[palette.run_edges[firsts[1:]], 0].tolist(), len(result.text)]
        colours = np.array([list(bytes.fromhex(colour[1:])) for colour in palette.colours])
        runs = [row.tobytes() for row in steps[firsts]]
        tags = {run: _opening_tag(run, palette, colours) for run in set(runs)}
        self._tags = [tags[run] for run in runs] or ["<span>"]

    def between(self, start: int, end: int) -> str:
        """Return the HTML of ``text[start:end]``."""
        pieces = []
        run = bisect_right(self._starts, start) - 1
        while start < end:
            stop = min(self._starts[run + 1], end)
            pieces.append(f"{self._tags[run]}{for_html(self._text[start:stop])}</span>")
            start, run = stop, run + 1
        return "".join(pieces)


def _opening_tag(steps: bytes, palette: Palette, colours: np.ndarray) -> str:
    """The colour is a blend; the tooltip and the classes say the same without colour."""
    columns = sorted((column for column, step in enumerate(steps) if step), key=lambda column: -steps[column])
    if not columns:
        return "<span>"
    blend = np.average(colours[columns], axis=0, weights=[steps[column] for column in columns])
    colour = bytes(np.rint(255 + (blend - 255) * _STRENGTH).astype(np.uint8)).hex()
    classes = [f"t{column}" for column in columns if steps[column] >= _MEMBER_STEPS]
    if pattern := palette.pattern(columns[0]):
        classes.append(f"p{pattern}")
    names = [*(f"topic {topic}" for topic in palette.topics), "other topics"]
    tooltip = ", ".join(f"{names[column]}: {steps[column] / _STEPS:.0%}" for column in columns[:3])
    return f'<span class="{" ".join(classes)}" style="background:#{colour}" title="{tooltip}">'
