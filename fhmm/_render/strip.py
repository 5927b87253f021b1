"""The page's overview: the mixture along the text, above the probability of a boundary at each gap."""

from itertools import pairwise

import numpy as np

from fhmm._render.escape import for_label
from fhmm._render.labels import title
from fhmm._render.palette import Palette, cut_offsets, strongest_gaps
from fhmm._results import Result

_WIDTH, _HEIGHT = 1000, 100
_MIXTURE_BINS, _GAP_BINS = 250, 300
_CROWD, _NUMBERED_WIDTH = 60, 24


def strip(result: Result, palette: Palette, anchor: str) -> str:
    """Return the overview; each segment's stretch of it links to ``#anchor-number``."""
    scale = _WIDTH / len(result.text)
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" preserveAspectRatio="none" role="img"'
    return (
        '<div class="strip"><div class="captions"><span>Topic mixture</span><span>Boundary probability</span></div>'
        f'<div class="tracks"><svg class="mixture" {frame} aria-label="Topic mixture along the text">'
        f"{_layers(result, palette, scale)}</svg>"
        f'<svg class="gaps" {frame} aria-label="Probability of a boundary along the text, from 0 to 1">'
        f"{_bars(result, scale)}</svg>{_links(result, scale, anchor)}</div></div>"
    )


def _links(result: Result, scale: float, anchor: str) -> str:
    """Link each segment; where they are crowded, link runs of them that are wide enough for a number."""
    cuts = [offset * scale for offset in cut_offsets(result)]
    least = _NUMBERED_WIDTH * 2 if len(result) > _CROWD else 0
    firsts = [0]
    for index in range(1, len(result)):
        if cuts[index] - cuts[firsts[-1]] >= least:
            firsts.append(index)
    return "".join(
        f'<a href="#{anchor}-{first + 1}" tabindex="-1" title="{for_label(title(result[first], first + 1))}" '
        f'style="left:{cuts[first] / _WIDTH:.2%};width:{(cuts[end] - cuts[first]) / _WIDTH:.2%}">'
        f"{first + 1 if cuts[end] - cuts[first] >= _NUMBERED_WIDTH else ''}</a>"
        for first, end in pairwise([*firsts, len(result)])
    )


def _layers(result: Result, palette: Palette, scale: float) -> str:
    """Paint each running total of the mixture over the next larger one."""
    if not len(palette.mixtures):
        return ""
    firsts, means = palette.profile(_MIXTURE_BINS)
    rights = [*(result.word_spans[firsts[1:], 0] * scale).tolist(), _WIDTH]
    tops = np.rint(_HEIGHT * (1 - means.cumsum(axis=1).clip(0, 1))).astype(int)
    layers = []
    for column in reversed(range(len(palette.colours))):
        steps = "".join(f"V{top}H{right:.1f}" for top, right in zip(tops[:, column].tolist(), rights, strict=True))
        layers.append(f'<path class="t{column}" fill="{palette.colours[column]}" d="M0,{_HEIGHT}{steps}V{_HEIGHT}z"/>')
    return "".join(layers)


def _bars(result: Result, scale: float) -> str:
    shown = strongest_gaps(result.gap_offsets, result.gap_probabilities, _GAP_BINS)
    bars = "".join(
        f"M{offset * scale:.1f},{_HEIGHT}v-{probability * _HEIGHT:.1f}"
        for offset, probability in zip(result.gap_offsets[shown], result.gap_probabilities[shown], strict=True)
    )
    return f'<path d="{bars}"/>'
