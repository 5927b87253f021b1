"""The page's overview: the mixture along the text, above the probability of a boundary at each gap."""

from typing import TYPE_CHECKING

import numpy as np

from fhmm._render.escape import for_label
from fhmm._render.labels import title
from fhmm._render.palette import Palette, cut_offsets, strongest_gaps

if TYPE_CHECKING:
    from fhmm._segmentation import Segmentation

_WIDTH, _HEIGHT = 1000, 100
_MIXTURE_BINS, _GAP_BINS = 250, 300
# Segments narrower than this get no rule and no link, and those narrower than the second no number.
_LEAST_WIDTH, _NUMBERED_WIDTH = 5, 24


def strip(result: "Segmentation", palette: Palette, anchor: str) -> str:
    """Return the overview; each segment's stretch of it links to ``#anchor-number``."""
    scale = _WIDTH / len(result.text)
    cuts = [offset * scale for offset in cut_offsets(result)]
    links = "".join(
        f'<a href="#{anchor}-{number}" tabindex="-1" title="{number}. {for_label(title(segment, number))}" '
        f'style="left:{left / 10:.2f}%;width:{(right - left) / 10:.2f}%">'
        f"{number if right - left >= _NUMBERED_WIDTH else ''}</a>"
        for number, (segment, left, right) in enumerate(zip(result, cuts, cuts[1:], strict=False), 1)
        if right - left >= _LEAST_WIDTH
    )
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" preserveAspectRatio="none" role="img"'
    return (
        '<div class="strip"><div class="captions"><span>Topic mixture</span><span>Boundary probability</span></div>'
        f'<div class="tracks"><svg class="mixture" {frame} aria-label="Topic mixture along the text">'
        f"{_layers(result, palette, scale)}</svg>"
        f'<svg class="gaps" {frame} aria-label="Probability of a boundary along the text, from 0 to 1">'
        f"{_bars(result, scale)}</svg>{links}</div></div>"
    )


def _layers(result: "Segmentation", palette: Palette, scale: float) -> str:
    """Paint each running total of the mixture over the next larger one."""
    if not len(palette.mixtures):
        return ""
    firsts, means = palette.profile(_MIXTURE_BINS)
    edges = result.word_spans[firsts, 0] * scale
    centres = [0, *((edges + np.append(edges[1:], _WIDTH)) / 2).tolist(), _WIDTH]
    tops = np.pad(_HEIGHT * (1 - means.cumsum(axis=1)), ((1, 1), (0, 0)), mode="edge").clip(0, _HEIGHT)
    layers = []
    for column in reversed(range(len(palette.colours))):
        points = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(centres, tops[:, column].tolist(), strict=True))
        layers.append(
            f'<path class="t{column}" fill="{palette.colours[column]}" d="M0,{_HEIGHT} {points} {_WIDTH},{_HEIGHT}z"/>'
        )
    return "".join(layers)


def _bars(result: "Segmentation", scale: float) -> str:
    shown = strongest_gaps(result.gap_offsets, result.gap_probabilities, _GAP_BINS)
    bars = "".join(
        f"M{offset * scale:.1f},{_HEIGHT}v-{probability * _HEIGHT:.1f}"
        for offset, probability in zip(result.gap_offsets[shown], result.gap_probabilities[shown], strict=True)
    )
    return f'<path d="{bars}"/>'
