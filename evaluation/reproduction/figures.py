"""The paper's figures, drawn from our runs."""

from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from evaluation.reproduction.article import Reading
from evaluation.reproduction.lengths import Found
from evaluation.reproduction.models import KINDS, TOPIC_COUNTS, Run
from evaluation.reproduction.weights import N_BINS, Weights, tail_of

# From Okabe and Ito's scheme for colour-blind readers.
_COLOURS = ("#0072b2", "#009e73", "#e69f00", "#d55e00")
_LONGEST_SHOWN = 60
_LENGTH_BIN = 2


def _panels(figure: Figure, seed: int, x_label: str, y_label: str) -> Iterator[tuple[Run, Axes]]:
    figure.supxlabel(x_label, size="medium")
    figure.supylabel(y_label, size="medium")
    grid = figure.subplots(len(KINDS), len(TOPIC_COUNTS), sharey=True)
    for (kind, n_topics), axes in zip(product(KINDS, TOPIC_COUNTS), grid.flat, strict=True):
        axes.set_title(f"{kind}, {n_topics} topics", size="medium")
        axes.set_yscale("log")
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
        yield Run(kind, n_topics, seed), axes


def topic_weights(weights: Weights, seed: int, choose: Callable[[NDArray], NDArray]) -> Figure:
    """Figures 1 and 2: one topic's weights over the stories, with the exponential fitted to their tail."""
    figure = Figure((9, 4.6), layout="constrained")
    for run, axes in _panels(figure, seed, "The topic's weight in a story (for GaP, in words)", "Stories"):
        topic = choose(weights[run])
        counts, edges = np.histogram(topic, N_BINS, range=(0, topic.max()))
        tail = tail_of(topic)
        expected = -tail.size * np.diff(np.exp(-tail.rate * (edges[1:] - edges[1])))
        axes.bar(edges[:-1], counts, 0.9 * edges[1], align="edge", color=_COLOURS[0])
        axes.plot(edges[1:-1] + edges[1] / 2, expected, color=_COLOURS[3], label="Fitted exponential")
        axes.set_ylim(0.5, 1.5 * len(topic))
    figure.axes[0].legend(frameon=False)
    return figure


def segment_lengths(found: Found, seed: int) -> Figure:
    """Figure 4: the lengths of all topics' segments together, for each a₀."""
    figure = Figure((9, 4.6), layout="constrained")
    edges = np.arange(0, _LONGEST_SHOWN + 1, _LENGTH_BIN) + 0.5
    for run, axes in _panels(figure, seed, "Segment length in words", "Share of the segments"):
        for (exit_prob, own), colour, marker in zip(found[run].items(), _COLOURS, "os^v", strict=True):
            shares = np.histogram(own.lengths, edges)[0] / len(own.lengths)
            middles, shares = edges[:-1] + _LENGTH_BIN / 2, np.where(shares > 0, shares, np.nan)
            axes.plot(middles, shares, color=colour, marker=marker, ms=2.5, lw=1, label=f"$a_0$ = {exit_prob}")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    return figure


def article_cuts(readings: Sequence[Reading]) -> Figure:
    """The article's segments as strips: the paper's in grey, and below each our own."""
    figure = Figure((9, 3.6), layout="constrained")
    axes = figure.subplots()
    for row, reading in enumerate(readings):
        n_words = reading.segments.lengths.sum()
        strips = (
            (reading.paper_starts, ("#777777", "#cccccc"), "The paper"),
            (reading.segments.starts, ("#0072b2", "#a6d4ee"), "fhmm"),
        )
        for (starts, shades, label), top in zip(strips, (row - 0.36, row + 0.02), strict=True):
            spans = list(zip(starts, np.diff(starts, append=n_words), strict=True))
            axes.broken_barh(spans, (top, 0.34), facecolors=shades, label=None if row else label)
    axes.set_yticks(range(len(readings)), [reading.name for reading in readings])
    axes.set(xlabel="Word", xlim=(0, n_words), ylim=(len(readings) - 0.5, -0.5))
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def save(figure: Figure, path: Path) -> None:
    """Write a PNG of few colours, which is a third of the size."""
    drawn = BytesIO()
    figure.savefig(drawn, format="png", dpi=100)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.open(drawn).convert("RGB").quantize(128).save(path, optimize=True)
