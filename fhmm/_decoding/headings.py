"""What headings add to the probabilities that a model found in the text between them."""

import numpy as np
from numpy.typing import NDArray

from fhmm._maxent.logistic import sigmoid
from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout

# The log-odds that a heading adds: one of a document's major headings, one under those, and any deeper one. Chosen on
# Wikipedia articles and manuals: larger values find more subsections, and smaller ones keep to the main sections.
LOG_ODDS = np.array([8.0, 1.5, 0.75])
# However alike the text on its two sides, a heading starts from this probability.
LEAST_PROBABILITY = 0.005


def ranks(layout: Layout) -> NDArray[np.intp]:
    """Return how many levels outrank each heading. A level with one heading, such as a title, outranks none."""
    levels = np.array(layout.heading_levels or (1,) * len(layout.headings))
    used, counts = np.unique(levels, return_counts=True)
    return used[counts > 1].searchsorted(levels)


def raised_at_headings(probabilities: NDArray[np.float64], body: Reading, layout: Layout) -> NDArray[np.float64]:
    """Return the probabilities at the gaps of a text's body, raised where headings were taken out of it."""
    if not layout.headings or not len(body.gaps):
        return probabilities
    next_words = body.spans[:, 0].searchsorted([start for start, _ in layout.headings])
    gaps = body.gaps.searchsorted(next_words).clip(max=len(body.gaps) - 1)
    at_gap = body.gaps[gaps] == next_words  # not so for a title, or for a heading with nothing under it
    added = np.zeros(len(probabilities))
    np.maximum.at(added, gaps[at_gap], LOG_ODDS.take(ranks(layout)[at_gap], mode="clip"))
    before = probabilities.clip(LEAST_PROBABILITY, 1 - 1e-12)
    return np.where(added > 0, sigmoid(np.log(before / (1 - before)) + added), probabilities)
