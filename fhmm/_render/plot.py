"""The mixture along the text, drawn with matplotlib."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from fhmm._errors import missing_extra
from fhmm._render.escape import for_terminal
from fhmm._render.labels import title
from fhmm._render.palette import Palette, palette_of, strongest_gaps
from fhmm._results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_BINS = 500
_HATCHES = (None, "///", "...")
_INK = "#1f2328"
# The boundary probabilities have a band of their own below the mixture's 0 to 1.
_BAND_BOTTOM, _BAND_HEIGHT = -0.34, 0.24
_MOST_RULES = 100
_LONGEST_LABEL = 36
_LEAST_ROOM, _TITLE_LINES = 8, 3
# Dollar signs and backslashes in a user's words are not mathematics.
_LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


def plot(result: Result, ax: "Axes | None") -> "Axes":
    """Draw on ``ax``, or on a new figure, and return the axes."""
    if ax is None:
        try:
            from matplotlib import pyplot
        except ModuleNotFoundError as error:
            raise missing_extra("plot()", "matplotlib", "plot") from error
        ax = pyplot.subplots(figsize=(11, 4), layout="constrained")[1]
    word_starts = result.word_spans[:, 0]
    ax.set(xlim=(0, max(len(word_starts), 1)), ylim=(_BAND_BOTTOM, 1), xlabel="Word")
    ax.set_yticks([_BAND_BOTTOM, _BAND_BOTTOM + _BAND_HEIGHT, 0, 0.5, 1], ["0", "1", "0", "0.5", "1"])
    ax.spines[["top", "right", "left"]].set_visible(False)
    for height, caption in ((0.5, "Topic mixture"), (_BAND_BOTTOM + _BAND_HEIGHT / 2, "Boundary\nprobability")):
        ax.annotate(
            caption,
            (0, height),
            (-28, 0),
            xycoords=ax.get_yaxis_transform(),
            textcoords="offset points",
            rotation=90,
            ha="right",
            va="center",
            multialignment="center",
        )
    if len(word_starts):
        palette = palette_of(result)
        _draw_mixture(palette, ax)
        _draw_segments(result, ax, palette.first_words)
        places = word_starts.searchsorted(result.gap_offsets)
        shown = strongest_gaps(places, result.gap_probabilities, _BINS)
        ax.axhspan(_BAND_BOTTOM, _BAND_BOTTOM + _BAND_HEIGHT, color="#f3f4f6", linewidth=0, zorder=0)
        ax.vlines(places[shown], _BAND_BOTTOM, _BAND_BOTTOM + _BAND_HEIGHT * result.gap_probabilities[shown], _INK)
    return ax


def _draw_mixture(palette: Palette, ax: "Axes") -> None:
    firsts, means = palette.profile(_BINS)
    edges, heights = np.append(firsts, palette.run_edges[-1]), np.vstack([means, means[-1]]).T
    layers = ax.stackplot(edges, heights, step="post", colors=palette.colours, edgecolor="white", linewidth=0)
    for column, layer in enumerate(layers):
        if hatch := _HATCHES[palette.pattern(column)]:
            layer.set_hatch(hatch)
    labels = [_short(f"{topic}: {label}") for topic, label in zip(palette.topics, palette.labels, strict=True)]
    legend = ax.legend(
        layers,
        [*labels, "other topics"],
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        borderaxespad=0,
        frameon=False,
        fontsize="small" if len(labels) <= 14 else "x-small",
        labelspacing=0.5 if len(labels) <= 14 else 0.15,
    )
    for text in legend.get_texts():
        text.set(**_LITERAL)


def _draw_segments(result: Result, ax: "Axes", cuts: np.ndarray) -> None:
    """Rule off the segments, and name those that are wide enough."""
    if len(result) <= _MOST_RULES:
        ax.vlines(cuts[1:-1], 0, 1, _INK, linewidth=0.8)
    # The legend takes about a quarter of the width, and a small letter about a fourteenth of an inch.
    letters_a_word = 0.75 * 14 * ax.bbox.width / ax.figure.dpi / cuts[-1]
    for number, (segment, first, end) in enumerate(zip(result, cuts, cuts[1:], strict=False), 1):
        if (room := int((end - first) * letters_a_word)) >= _LEAST_ROOM:
            lines = textwrap.wrap(for_terminal(title(segment, number)), room, max_lines=_TITLE_LINES, placeholder="…")
            ax.text((first + end) / 2, 1.02, "\n".join(lines), ha="center", va="bottom", size="small", **_LITERAL)


def _short(label: str) -> str:
    label = for_terminal(label)
    return label if len(label) <= _LONGEST_LABEL else label[:_LONGEST_LABEL].rsplit(",", 1)[0]
